package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.KeyFormat;
import dev.kindred.datastore.internal.table.TableNotes;
import dev.kindred.internal.fragment.FragmentCompiler;
import dev.kindred.internal.hibernate.compat.Internals;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnGroup;
import dev.kindred.internal.model.IdScheme;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Lookup;
import dev.kindred.internal.model.ReferencedColumns;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.ownership.Ownership;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;

/** Builds the model from Hibernate's run-time mapping: first every class, then their attributes, which refer to them. */
final class MappingReader {
    private final Mapping mapping;
    private final BootMapping boot;
    private final SessionFactoryImplementor factory;
    private final ColumnTable columns = new ColumnTable();
    private final Map<String, String> classesByName = new HashMap<>();

    MappingReader(Mapping mapping, BootMapping boot, SessionFactoryImplementor factory) {
        this.mapping = mapping;
        this.boot = boot;
        this.factory = factory;
    }

    void read() {
        factory.getMappingMetamodel()
                .forEachEntityDescriptor(persister -> boot.refusals.attempt(() -> bindingOf(persister)));
        for (List<String> sharing : boot.sharingTables) {
            sharing.forEach(kind -> requireNonNull(mapping.kinds.get(kind))
                    .namesakes()
                    .addAll(sharing.stream()
                            .filter(other -> !other.equals(kind))
                            .toList()));
        }
        AttributeReader attributes = new AttributeReader(mapping, boot, factory, columns);
        forEachClass(binding -> readAttributes(binding, attributes));
        forEachClass(binding -> registerCollections(binding, attributes));
        forEachClass(binding -> SoftDeletes.add(binding, columns, factory));

        forEachClass(binding -> checkNames(
                binding.model().name(),
                Stream.concat(binding.model().idAttributes().stream(), binding.model().attributes().stream())
                        .toList()));
        forEachClass(binding -> ReadOnlyColumns.add(binding, columns));
        forEachClass(binding -> ColumnNames.add(mapping, columns, binding));
        mapping.kinds.values().forEach(kind -> boot.refusals.attempt(() -> readSchema(kind)));

        readTables();
        forEachClass(this::addLookups);
        forEachClass(binding -> GeneratedColumn.read(binding, columns, boot));
        readSql();
    }

    private void readSql() {
        ColumnTypes types = new ColumnTypes(boot.metadata(), factory);
        forEachClass(new SubselectReader(mapping, columns, types)::read);
        try (FragmentCompiler compiler = new FragmentCompiler(mapping.sql().queries)) {
            SqlMappingReader sql = new SqlMappingReader(
                    mapping, boot, new RowColumns(mapping, columns), new Fragments(compiler, types, factory));
            forEachClass(sql::read);
            mapping.byRole.values().forEach(collection -> boot.refusals.attempt(() -> sql.read(collection)));
        }
    }

    /** The catalog has them too, for the tools. */
    private void readTables() {
        try {
            mapping.tables.addAll(new TableReader(mapping, columns, boot.metadata(), factory).read());
        } catch (RuntimeException e) {
            mapping.withoutTables = e;
        }
        Map<String, List<EntityTable>> byKind = mapping.tables.stream()
                .map(MappedTable::table)
                .collect(Collectors.groupingBy(table -> table.rows().kind()));
        mapping.schemas.replaceAll(schema ->
                schema.withNote(TableNotes.NAME, TableNotes.write(byKind.getOrDefault(schema.kind(), List.of()))));
    }

    private void forEachClass(Consumer<ClassBinding> step) {
        mapping.byEntityName.values().forEach(binding -> boot.refusals.attempt(() -> step.accept(binding)));
    }

    private void readSchema(KindModel kind) {
        TenantColumns.read(kind, boot, columns);
        KindSchema schema = new SchemaReader(kind, mapping, boot, columns)
                .read()
                .withFeatures(new FeatureReader(kind, mapping, boot).read());
        kind.setUniqueValues(schema.indexes().stream().anyMatch(Index::unique));
        mapping.schemas.add(schema);
    }

    private ClassBinding bindingOf(EntityPersister persister) {
        ClassBinding known = mapping.byEntityName.get(persister.getEntityName());
        if (known != null) {
            return known;
        }
        List<String> names = boot.namesOf(boot.entity(persister.getEntityName()));
        String name = names.get(names.size() - 1);
        for (String each : new LinkedHashSet<>(names)) {
            String other = classesByName.put(each, name);
            if (other != null) {
                throw new BootException(
                        "%s and %s both have, or had, the entity name %s. Give one of them another with @Entity(name)."
                                .formatted(other, name, each));
            }
        }
        EntityMappingType above = persister.getSuperMappingType();
        ClassBinding superclass = above == null ? null : bindingOf(above.getEntityPersister());
        IdShape id = superclass == null ? idShape(name, persister) : superclass.idShape();
        KindModel kind = superclass == null
                ? newKind(names.get(0), id)
                : superclass.model().kind();
        ClassModel model =
                new ClassModel(names, persister.getMappedClass(), kind, superclass == null ? null : superclass.model());
        kind.setSubselect(kind.isSubselect()
                || boot.entity(persister.getEntityName()).getTable().isSubselect());
        model.setRows(TableNames.rowsOf(boot.entity(persister.getEntityName())));
        ClassBinding binding = new ClassBinding(persister, model, id);
        mapping.byEntityName.put(persister.getEntityName(), binding);
        mapping.byModel.put(model, binding);
        return binding;
    }

    private IdShape idShape(String name, EntityPersister persister) {
        try {
            IdShape shape = IdShape.of(persister.getIdentifierMapping(), boot, factory);
            if (!shape.codecs().map(BasicCodec::storedType).allMatch(KeyFormat::allows)) {
                throw new IllegalArgumentException("its type cannot be part of a key");
            }
            return shape;
        } catch (IllegalArgumentException e) {
            throw new BootException(
                    "The id of " + name + " is not supported: " + e.getMessage()
                            + ". Use a number, String, UUID or Key.",
                    e);
        }
    }

    private KindModel newKind(String name, IdShape id) {
        Ownership.OwnedKind ownedKind = boot.ownership().of(name);
        KindModel kind = new KindModel(
                name,
                IdScheme.of(name, id.codecs().toList(), !(id instanceof IdShape.Single)),
                ownedKind == null ? null : ownedKind.ownerKind());
        mapping.kinds.put(name, kind);
        return kind;
    }

    private void readAttributes(ClassBinding binding, AttributeReader reader) {
        ClassModel model = binding.model();
        ClassModel superclass = model.superclass();
        EntityPersister persister = binding.persister();
        model.idAttributes().addAll(superclass == null ? reader.idAttributes(binding) : superclass.idAttributes());
        if (superclass == null) {
            model.kind().noteId();
        }
        persister.forEachAttributeMapping(attribute -> boot.refusals.attempt(() -> {
            if (!Internals.isSynthetic(attribute)) {
                Attribute inherited = superclass == null ? null : superclass.attribute(attribute.getAttributeName());
                Attribute read = inherited != null ? inherited : reader.attribute(model, attribute);
                model.attributes().add(read);
                binding.attributes()[attribute.getStateArrayPosition()] = read;
            }
        }));
        if (persister.isVersioned()) {
            model.setVersion(binding.attributes()[persister.getVersionPropertyIndex()]);
        }
    }

    private void registerCollections(ClassBinding owner, AttributeReader reader) {
        for (List<Attribute> path : Attribute.leaves(owner.model().attributes()).toList()) {
            Attribute attribute = Attribute.last(path);
            if (attribute.plural() != null && !mapping.byAttribute.containsKey(attribute)) {
                CollectionPersister persister = reader.collections().complete(attribute, owner.model());
                Mapping.CollectionBinding binding =
                        new Mapping.CollectionBinding(persister, owner, path, boot.twinOf(persister.getRole()));
                mapping.byAttribute.put(attribute, binding);
                mapping.byRole.put(persister.getRole(), binding);
            }
        }
    }

    private void addLookups(ClassBinding binding) {
        ClassModel type = binding.model();
        if (columns.leaves(type).stream().anyMatch(columns::isLookedUp)) {
            for (MappedTable table : mapping.tables()) {
                List<ColumnGroup> groups = table.model().valuesOf(type);
                Set<Integer> shared = new HashSet<>();
                for (ColumnGroup group : groups) {
                    if (columns.isLookedUp(group.path())) {
                        type.lookups().add(new Lookup(table.table(), group));
                        shared.addAll(group.columns());
                    }
                }
                for (ColumnGroup group : groups) {
                    EntityTable referenced = group.referenced();
                    if (referenced != null && !Collections.disjoint(shared, group.columns())) {
                        ((ValueModel.Reference) group.value())
                                .target()
                                .kind()
                                .referencedColumns()
                                .add(new ReferencedColumns(
                                        referenced, type.kind(), Attribute.dottedProperty(group.path())));
                    }
                }
            }
        }
    }

    private void checkNames(String where, List<Attribute> attributes) {
        Map<String, Attribute> seen = new HashMap<>();
        for (Attribute attribute : attributes) {
            Attribute other = attribute.property() == null ? null : seen.put(attribute.property(), attribute);
            if (other != null) {
                boot.refusals.accept(
                        "%s.%s and %s.%s would both be stored as the property '%s'. Give one another @Column name."
                                .formatted(where, other, where, attribute, attribute.property()));
            }
            if (attribute.value() instanceof ValueModel.Embedded embedded) {
                checkNames(where + "." + attribute, embedded.attributes());
            }
        }
    }
}
