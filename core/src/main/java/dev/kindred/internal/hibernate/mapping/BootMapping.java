package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.annotations.FormerName;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.TableMapping;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.ownership.Ownership;
import dev.kindred.internal.ownership.Relation;
import dev.kindred.internal.rules.AnnotationRules;
import dev.kindred.internal.rules.MappedAttribute;
import dev.kindred.internal.rules.RelationRules;
import dev.kindred.internal.rules.StoredNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.engine.spi.CascadeStyle;
import org.hibernate.engine.spi.CascadingActions;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.RootClass;
import org.hibernate.models.spi.ClassDetailsRegistry;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.resource.beans.spi.ManagedBeanRegistry;
import org.hibernate.spi.NavigablePath;
import org.hibernate.usertype.CompositeUserType;
import org.jspecify.annotations.Nullable;

/** What is read from Hibernate's boot model: that every construct is supported, and who owns whom. */
public final class BootMapping {
    private final MetadataImplementor metadata;
    private final ClassDetailsRegistry classes;
    private final List<BootRelation> associations = new ArrayList<>();
    /** For an embeddable's class and attribute, the subclass or the custom type's class that declares it. */
    private final Map<Map.Entry<Class<?>, String>, Class<?>> declaring = new HashMap<>();

    private final Map<String, String> storedNames;
    private final Ownership ownership;
    final List<List<String>> sharingTables = new ArrayList<>();
    final Refusals refusals;

    /** Hibernate adds checks of its own, as for an enum, which the attributes' types keep already. */
    final Set<String> declaredChecks = new HashSet<>();

    /** An attribute that leads to an entity. */
    public record BootRelation(Property property, Relation relation) {}

    public BootMapping(MetadataImplementor metadata, BootstrapContext context, Refusals refusals) {
        this(metadata, context.getModelsContext().getClassDetailsRegistry(), refusals, Map.of());
    }

    private BootMapping(
            MetadataImplementor metadata,
            ClassDetailsRegistry classes,
            Refusals refusals,
            Map<String, String> storedNames) {
        this.refusals = refusals;
        this.metadata = metadata;
        this.classes = classes;
        this.storedNames = storedNames;
        metadata.visitRegisteredComponents(this::noteDeclaringClasses);
        metadata.getEntityBindings().stream()
                .sorted(Comparator.comparing(PersistentClass::getEntityName))
                .forEach(entity -> refusals.attempt(() -> read(entity)));
        refusals.attempt(() -> sharingTables.addAll(SharedTables.check(metadata, this::kindOf, refusals)));
        this.ownership =
                new Ownership(associations.stream().map(BootRelation::relation).toList());
        ownership.problems().forEach(problem -> refusals.accept(problem.message()));
    }

    /** @param storedNames by entity name, the older name that a class is stored under without saying so */
    public BootMapping storedAs(Map<String, String> storedNames) {
        return new BootMapping(metadata, classes, refusals, storedNames);
    }

    MetadataImplementor metadata() {
        return metadata;
    }

    /** Whether a column's SQL for writing is at most a cast to its own type. */
    public static boolean writesAsItIs(org.hibernate.mapping.Column column) {
        return column.getCustomWrite() == null || AnnotationRules.writesAsItIs(column.getCustomWrite());
    }

    public List<TableMapping> tables() {
        return TableNames.of(metadata);
    }

    public List<BootRelation> associations() {
        return associations;
    }

    Ownership ownership() {
        return ownership;
    }

    /** Every entity name that a class has had, oldest first. The first is the one that is stored. */
    List<String> namesOf(PersistentClass entity) {
        return Stream.concat(
                        Stream.ofNullable(storedNames.get(entity.getJpaEntityName())), declaredNames(entity).stream())
                .toList();
    }

    static List<String> declaredNames(PersistentClass entity) {
        FormerName former = entity.getMappedClass().getDeclaredAnnotation(FormerName.class);
        return Stream.concat(
                        Stream.of(former == null ? new String[0] : former.value()),
                        Stream.of(entity.getJpaEntityName()))
                .toList();
    }

    private String kindOf(PersistentClass entity) {
        return namesOf(entity.getRootClass()).get(0);
    }

    @Nullable
    String twinOf(String role) {
        return SharedTables.twinOf(role, metadata);
    }

    org.hibernate.mapping.Collection collection(String role) {
        return metadata.getCollectionBinding(role);
    }

    PersistentClass entity(String entityName) {
        return metadata.getEntityBinding(entityName);
    }

    List<org.hibernate.mapping.Column> columns(EntityPersister entity, String path) {
        return entity(entity.getEntityName()).getRecursiveProperty(path).getColumns();
    }

    Annotations annotations(Class<?> type) {
        return Annotations.of(classes, type);
    }

    Annotations annotations(Class<?> type, String attribute) {
        return Annotations.of(classes, declaring.getOrDefault(Map.entry(type, attribute), type), attribute);
    }

    /** Of the attribute at the end of a path through embeddables. */
    Annotations annotations(ClassModel type, List<Attribute> path) {
        Class<?> holder = path.size() > 1 && path.get(path.size() - 2).value() instanceof ValueModel.Embedded embedded
                ? embedded.javaType()
                : type.javaType();
        return annotations(holder, Attribute.last(path).name());
    }

    /** Whether some instances of an embeddable lack an attribute. */
    boolean isOfSubclass(Class<?> embeddable, String attribute) {
        Class<?> declarer = declaring.get(Map.entry(embeddable, attribute));
        return declarer != null && declarer != embeddable && embeddable.isAssignableFrom(declarer);
    }

    private void noteDeclaringClasses(Component embeddable) {
        if (embeddable.isPolymorphic() || embeddable.getTypeName() != null) {
            CompositeUserType<?> custom = embeddable.getTypeName() == null
                    ? null
                    : (CompositeUserType<?>) embeddable
                            .getServiceRegistry()
                            .requireService(ManagedBeanRegistry.class)
                            .getBean(classes.resolveClassDetails(embeddable.getTypeName())
                                    .toJavaClass())
                            .getBeanInstance();
            for (Property property : embeddable.getProperties()) {
                declaring.put(
                        Map.entry(embeddable.getComponentClass(), property.getName()),
                        custom != null
                                ? custom.embeddable()
                                : classes.resolveClassDetails(embeddable.getPropertyDeclaringClass(property))
                                        .toJavaClass());
            }
        }
    }

    private void read(PersistentClass entity) {
        Class<?> type = entity.getMappedClass();
        if (type == null || !annotations(type).has(jakarta.persistence.Entity.class)) {
            if (BootRules.isOfEnvers(entity)) {
                throw new BootException(
                        "The unit has Envers, which Kindred does not support. " + AnnotationRules.USE_HISTORY);
            }
            throw new BootException(entity.getEntityName()
                    + " is not an annotated class. Map it with annotations or orm.xml; hbm.xml is not supported.");
        }
        int refused = refusals.count();
        checkClass(type);
        if (refused == refusals.count() && BootRules.hasOwnSql(entity)) {
            refusals.accept(BootRules.ownSql(entity.getJpaEntityName()));
        }
        if (entity instanceof RootClass) {
            StoredNames.checkKind(kindOf(entity), refusals);
            if (entity.getIdentifierProperty() != null) {
                read(entity, type, "", List.of(entity.getIdentifierProperty()), true);
            } else if (entity.getIdentifierMapper() != null) {
                read(entity, type, "", entity.getIdentifierMapper().getProperties(), true);
            } else if (entity.getIdentifier() instanceof Component id) {
                read(entity, type, "", id.getProperties(), true);
            }
        }
        read(entity, type, "", entity.getProperties(), false);
    }

    private void checkClass(Class<?> type) {
        for (Class<?> each = type; each != null && each != Object.class; each = each.getSuperclass()) {
            AnnotationRules.check(each.getSimpleName(), annotations(each).annotated(), refusals);
            AnnotationRules.checks(annotations(each).annotated()).forEach(declaredChecks::add);
        }
    }

    private void read(PersistentClass entity, Class<?> holder, String prefix, List<Property> properties, boolean inId) {
        for (Property property : properties) {
            if (property.isSynthetic()
                    || property.isBackRef()
                    || property.getName().equals(NavigablePath.IDENTIFIER_MAPPER_PROPERTY)) {
                continue;
            }
            String path = prefix + property.getName();
            Annotations annotations = annotations(holder, property.getName());
            MappedAttribute attribute =
                    BootRules.describe(entity.getJpaEntityName(), path, property, inId, annotations);
            int refused = refusals.count();
            attribute.check(refusals);
            AnnotationRules.checks(attribute.annotated()).forEach(declaredChecks::add);
            if (refused == refusals.count()
                    && property.getValue() instanceof org.hibernate.mapping.Collection collection
                    && BootRules.hasOwnSql(collection)) {
                refusals.accept(BootRules.ownSql(entity.getJpaEntityName() + "." + path));
            }
            if (attribute.isRelation()) {
                associations.add(new BootRelation(property, relation(entity, attribute, property)));
            } else if (BootRules.held(property) instanceof Component embeddable) {
                readEmbeddable(
                        entity,
                        embeddable,
                        path + (attribute.form() == MappedAttribute.AttributeForm.ELEMENTS ? "[]." : "."),
                        inId);
            }
        }
    }

    private void readEmbeddable(PersistentClass entity, Component embeddable, String prefix, boolean inId) {
        checkClass(embeddable.getComponentClass());
        if (embeddable.isPolymorphic()) {
            embeddable
                    .getDiscriminatorValues()
                    .values()
                    .forEach(
                            name -> checkClass(classes.resolveClassDetails(name).toJavaClass()));
        }
        read(entity, embeddable.getComponentClass(), prefix, embeddable.getProperties(), inId);
    }

    private Relation relation(PersistentClass holder, MappedAttribute attribute, Property property) {
        PersistentClass target = entity(requireNonNull(BootRules.target(property)));
        CascadeStyle cascade = property.getCascadeStyle();
        return RelationRules.describe(
                attribute,
                kindOf(holder),
                target.getJpaEntityName(),
                kindOf(target),
                cascade.doCascade(CascadingActions.REMOVE) || cascade.hasOrphanDelete());
    }
}
