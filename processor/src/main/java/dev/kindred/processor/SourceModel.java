package dev.kindred.processor;

import static dev.kindred.internal.rules.Annotated.HIBERNATE;
import static dev.kindred.internal.rules.Annotated.JPA;
import static java.util.Objects.requireNonNull;

import dev.kindred.internal.ownership.Ownership;
import dev.kindred.internal.ownership.Relation;
import dev.kindred.internal.rules.Annotated;
import dev.kindred.internal.rules.AnnotationRules;
import dev.kindred.internal.rules.AnnotationUse;
import dev.kindred.internal.rules.MappedAttribute;
import dev.kindred.internal.rules.MappedAttribute.AttributeForm;
import dev.kindred.internal.rules.RelationRules;
import dev.kindred.internal.rules.StoredNames;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Describes entities to the rules, as the provider does at boot, and notes each mistake for its element. */
final class SourceModel {
    private static final Map<String, AttributeForm> FORMS = Map.of(
            "OneToOne",
            AttributeForm.TO_ONE,
            "ManyToOne",
            AttributeForm.TO_ONE,
            "OneToMany",
            AttributeForm.TO_MANY,
            "ManyToMany",
            AttributeForm.TO_MANY,
            "ElementCollection",
            AttributeForm.ELEMENTS);
    private static final Set<String> REMOVING = Set.of("ALL", "REMOVE", "DELETE_ORPHAN");

    private final Types types;
    private final Members members;
    private final Map<TypeElement, SourceEntity> entities = new LinkedHashMap<>();
    private final Map<String, SourceEntity> byLabel = new HashMap<>();
    private final Queue<SourceEntity> unread = new ArrayDeque<>();
    private final Map<Relation, SourceAttribute> relations = new LinkedHashMap<>();
    private final Set<Mistake> mistakes = new LinkedHashSet<>();
    /** The classes whose values have more columns than their own fields: embeddables with subclasses, and those of composite types. */
    private final Set<Element> withOtherColumns = new HashSet<>();

    private final Ownership ownership;

    record Mistake(Element element, String message) {}

    /** Reads the entities among the classes, and those that they lead to, which may come from a library. */
    SourceModel(Types types, List<TypeElement> classes) {
        this.types = types;
        this.members = new Members(types);
        for (TypeElement type : classes) {
            if (SourceAnnotations.hasJpa(type, "Embeddable")) {
                Members.lineage(type).stream().skip(1).forEach(withOtherColumns::add);
            }
            SourceAnnotations.of(type)
                    .each(HIBERNATE + "CompositeTypeRegistration")
                    .map(use -> use.value("embeddableClass"))
                    .filter(DeclaredType.class::isInstance)
                    .forEach(given -> withOtherColumns.add(((DeclaredType) given).asElement()));
        }
        classes.stream().filter(SourceModel::isEntity).forEach(this::include);
        while (!unread.isEmpty()) {
            SourceEntity entity = unread.remove();
            if (entity.superclass == null) {
                StoredNames.checkKind(entity.kind(), at(entity.type));
            }
            read(entity, null, (DeclaredType) entity.type.asType(), Members.hasPropertyAccess(entity.type));
        }
        ownership = new Ownership(List.copyOf(relations.keySet()));
        ownership
                .problems()
                .forEach(problem ->
                        at(attribute(problem.relation()).member().element()).accept(problem.message()));
    }

    Collection<SourceEntity> entities() {
        return entities.values();
    }

    @Nullable
    SourceEntity entity(@Nullable DeclaredType type) {
        return type == null ? null : entities.get(type.asElement());
    }

    Set<Mistake> mistakes() {
        return mistakes;
    }

    /** Whether the entity's source shows all of its columns. Otherwise only boot can check what its indexes name. */
    boolean knowsColumnsOf(SourceEntity entity) {
        return entity.attributes().stream()
                .noneMatch(attribute -> attribute.annotated().has(HIBERNATE + "CompositeType")
                        || (attribute.held() != null
                                && withOtherColumns.contains(attribute.held().asElement())));
    }

    /** Takes the mistakes that stand at an element. */
    Consumer<String> at(Element element) {
        return message -> mistakes.add(new Mistake(element, message));
    }

    /** The class that owns an entity's kind, or null if it is not owned. */
    @Nullable
    SourceEntity owner(SourceEntity entity) {
        Ownership.OwnedKind ownedKind = ownership.of(entity.root().label);
        if (ownedKind == null) {
            return null;
        }
        List<String> owners = Stream.concat(
                        ownedKind.up().stream().map(Relation::target),
                        ownedKind.down().stream().map(Relation::holder))
                .distinct()
                .toList();
        return byLabel.get(owners.size() == 1 ? owners.get(0) : ownedKind.ownerKind());
    }

    /** Whether the attribute leads to its entity's owner. */
    boolean leadsUp(SourceEntity entity, SourceAttribute attribute) {
        Ownership.OwnedKind ownedKind = ownership.of(entity.root().label);
        return ownedKind != null && ownedKind.up().stream().map(this::attribute).anyMatch(attribute::equals);
    }

    /** Whether the attribute holds the target's kind as its children. */
    boolean leadsDown(SourceAttribute attribute) {
        SourceEntity target = entity(attribute.held());
        Ownership.OwnedKind ownedKind = target == null ? null : ownership.of(target.root().label);
        return ownedKind != null
                && ownedKind.down().stream().map(this::attribute).anyMatch(attribute::equals);
    }

    private SourceAttribute attribute(Relation relation) {
        return requireNonNull(relations.get(relation));
    }

    private SourceEntity include(TypeElement type) {
        SourceEntity entity = entities.get(type);
        if (entity == null) {
            SourceEntity superclass = Members.lineage(type).stream()
                    .skip(1)
                    .filter(SourceModel::isEntity)
                    .findFirst()
                    .map(this::include)
                    .orElse(null);
            String name = SourceAnnotations.of(type)
                    .text(JPA + "Entity", "name")
                    .orElse(type.getSimpleName().toString());
            entity = new SourceEntity(
                    type,
                    name,
                    byLabel.containsKey(name) ? type.getQualifiedName().toString() : name,
                    superclass);
            entities.put(type, entity);
            byLabel.put(entity.label, entity);
            unread.add(entity);
        }
        return entity;
    }

    private void read(
            SourceEntity entity, @Nullable SourceAttribute enclosing, DeclaredType holder, boolean propertyAccess) {
        for (TypeElement type : Members.lineage((TypeElement) holder.asElement())) {
            AnnotationRules.check(type.getSimpleName().toString(), SourceAnnotations.of(type), at(type));
        }
        String prefix = enclosing == null
                ? ""
                : enclosing.mapped().path() + (enclosing.form() == AttributeForm.ELEMENTS ? "[]." : ".");
        List<Member> all = members.of(holder, propertyAccess);
        Map<String, Member> persistent = new LinkedHashMap<>();
        all.stream().filter(Member::persistent).forEach(member -> persistent.putIfAbsent(member.name(), member));
        persistent.values().forEach(member -> read(entity, enclosing, prefix + member.name(), member));
        for (Member member : all) {
            Member mapped = persistent.get(member.name());
            Set<Relation.Mark> marks = marks(member);
            if (!member.persistent()
                    && !marks.isEmpty()
                    && (mapped == null || !marks(mapped).containsAll(marks))) {
                at(member.element())
                        .accept("%s.%s%s %s"
                                .formatted(
                                        entity.label,
                                        prefix,
                                        member.name(),
                                        mapped == null
                                                ? "is not persistent, so its mark would have no effect. Remove the mark."
                                                : "is mapped on its %s, so a mark here would have no effect. Move the mark there."
                                                        .formatted(isGetter(mapped) ? "getter" : "field")));
            }
        }
    }

    private static Set<Relation.Mark> marks(Member member) {
        return RelationRules.marks(SourceAnnotations.of(member.element()));
    }

    private void read(SourceEntity entity, @Nullable SourceAttribute enclosing, String path, Member member) {
        Annotated annotated = SourceAnnotations.of(member.element());
        Optional<String> mapping = FORMS.keySet().stream()
                .filter(name -> annotated.has(JPA + name))
                .findFirst();
        AttributeForm given = mapping.map(FORMS::get).orElse(AttributeForm.BASIC);
        Optional<AnnotationUse> use = mapping.flatMap(name -> annotated.find(JPA + name));
        DeclaredType held =
                use.map(each -> each.value(given == AttributeForm.ELEMENTS ? "targetClass" : "targetEntity"))
                                        .filter(DeclaredType.class::isInstance)
                                        .or(() -> targetEmbeddable(member, given))
                                        .orElse(null)
                                instanceof DeclaredType named
                        ? named
                        : member.held(given == AttributeForm.TO_MANY || given == AttributeForm.ELEMENTS);
        boolean embeds = held != null
                && !annotated.has(HIBERNATE + "CompositeType")
                && (given == AttributeForm.BASIC || given == AttributeForm.ELEMENTS)
                && (SourceAnnotations.hasJpa(held.asElement(), "Embeddable")
                        || SourceAnnotations.hasJpa(member.element(), "Embedded", "EmbeddedId"));
        AttributeForm form = embeds && given == AttributeForm.BASIC ? AttributeForm.EMBEDDED : given;
        boolean inId = enclosing == null
                ? SourceAnnotations.hasJpa(member.element(), "Id", "EmbeddedId")
                : enclosing.mapped().inId();
        SourceAttribute attribute = new SourceAttribute(
                new MappedAttribute(
                        entity.label,
                        path,
                        form,
                        form == AttributeForm.BASIC ? nameOf(member.type()) : "",
                        constantsOf(held),
                        inId,
                        annotated),
                member,
                held,
                enclosing);
        attribute.mapped().check(at(member.element()));
        // An expando has no property of its own to query or index.
        if (annotated.has(Annotated.KINDRED + "Expando")) {
            return;
        }
        entity.declared.add(attribute);
        if (held == null) {
            return;
        }
        // A target that is missing is the compiler's to report, and one that is no entity is the provider's.
        if (attribute.mapped().isRelation() && held.asElement() instanceof TypeElement type && isEntity(type)) {
            SourceEntity target = include(type);
            relations.put(
                    RelationRules.describe(
                            attribute.mapped(),
                            entity.root().label,
                            target.label,
                            target.root().label,
                            removes(use.orElseThrow(), annotated)),
                    attribute);
        } else if (embeds && !isWithin(enclosing, held.asElement())) {
            read(entity, attribute, held, isGetter(member));
        }
    }

    /** An attribute of an interface's type has its embeddable named on itself, or on the interface. */
    private static Optional<Object> targetEmbeddable(Member member, AttributeForm form) {
        return Stream.concat(
                        Stream.of(member.element()),
                        Stream.ofNullable(member.held(form == AttributeForm.ELEMENTS))
                                .map(DeclaredType::asElement))
                .flatMap(element -> SourceAnnotations.of(element).find(HIBERNATE + "TargetEmbeddable").stream())
                .map(use -> use.value("value"))
                .findFirst();
    }

    private static boolean isWithin(@Nullable SourceAttribute enclosing, Element embeddable) {
        return enclosing != null
                && (requireNonNull(enclosing.held()).asElement().equals(embeddable)
                        || isWithin(enclosing.enclosing(), embeddable));
    }

    private static boolean removes(AnnotationUse relation, Annotated annotated) {
        return relation.flag("orphanRemoval")
                || Stream.concat(
                                relation.values("cascade").stream(),
                                annotated.find(HIBERNATE + "Cascade").stream()
                                        .flatMap(cascade -> cascade.values("value").stream()))
                        .map(Object::toString)
                        .anyMatch(REMOVING::contains);
    }

    private static @Nullable List<String> constantsOf(@Nullable DeclaredType type) {
        return type == null || type.asElement().getKind() != ElementKind.ENUM
                ? null
                : type.asElement().getEnclosedElements().stream()
                        .filter(member -> member.getKind() == ElementKind.ENUM_CONSTANT)
                        .map(constant -> constant.getSimpleName().toString())
                        .toList();
    }

    /** Leaves out type arguments and annotations. Only a subclass can say what a type variable stands for. */
    private String nameOf(TypeMirror type) {
        if (type instanceof ArrayType array) {
            return nameOf(array.getComponentType()) + "[]";
        }
        if (type.getKind().isPrimitive()) {
            return type.getKind().name().toLowerCase(Locale.ROOT);
        }
        return types.asElement(type) instanceof TypeElement element
                ? element.getQualifiedName().toString()
                : "";
    }

    private static boolean isGetter(Member member) {
        return member.element().getKind() == ElementKind.METHOD;
    }

    static boolean isEntity(TypeElement type) {
        return SourceAnnotations.hasJpa(type, "Entity");
    }
}
