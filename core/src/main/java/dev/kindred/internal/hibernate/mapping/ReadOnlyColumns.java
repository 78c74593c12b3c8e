package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ColumnTable.TableColumn;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.IdScheme;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.EntityDiscriminatorMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** Finds the attributes that SQL would fill from a column that the id or another attribute writes. */
final class ReadOnlyColumns {
    private final ClassModel type;
    private final ColumnTable columns;
    private final Map<TableColumn, SourceColumn> sources = new HashMap<>();

    /** Gives one column's stored value. */
    private record SourceColumn(@Nullable Attribute writer, Function<Entity, @Nullable Object> value) {}

    private ReadOnlyColumns(ClassModel type, ColumnTable columns) {
        this.type = type;
        this.columns = columns;
    }

    static void add(ClassBinding binding, ColumnTable columns) {
        ReadOnlyColumns mirrors = new ReadOnlyColumns(binding.model(), columns);
        mirrors.addId(binding.persister());
        mirrors.addDiscriminator(binding.persister());
        List<List<Attribute>> leaves = columns.leaves(binding.model());
        // A collection's link goes first: an attribute that writes the same column hands its value to the link.
        leaves.stream().filter(columns::isHidden).forEach(mirrors::addWriter);
        leaves.forEach(mirrors::addWriter);
        leaves.forEach(mirrors::addMirror);
        leaves.stream()
                .filter(columns::isHidden)
                .map(path -> path.get(0))
                .filter(link -> link.is(Attribute.Trait.REQUIRED))
                .forEach(binding.model().requiredLinks()::add);
    }

    private void addId(EntityPersister persister) {
        IdScheme ids = type.kind().ids();
        // Each table of a hierarchy has the id's columns under its own name.
        for (EntityMappingType each = persister; each != null; each = each.getSuperMappingType()) {
            List<TableColumn> parts = ColumnTable.of(each.getIdentifierMapping());
            for (int i = 0; i < parts.size(); i++) {
                int part = i;
                SourceColumn source = new SourceColumn(
                        null, entity -> ids.partsOf(entity.key()).get(part));
                sources.put(parts.get(i), source);
                sources.put(
                        new TableColumn(
                                each.getMappedTableDetails().getTableName(),
                                parts.get(i).name()),
                        source);
            }
        }
    }

    private void addDiscriminator(EntityPersister persister) {
        EntityDiscriminatorMapping discriminator = persister.getDiscriminatorMapping();
        if (discriminator != null && discriminator.hasPhysicalColumn()) {
            Object stored = ValueColumns.discriminatorOf(persister);
            sources.put(TableColumn.of(discriminator), new SourceColumn(null, entity -> stored));
        }
    }

    private void addWriter(List<Attribute> path) {
        Attribute attribute = Attribute.last(path);
        if (!attribute.is(Attribute.Trait.INSERTABLE) && !attribute.is(Attribute.Trait.UPDATABLE)) {
            return;
        }
        List<TableColumn> written = columns.of(attribute);
        ClassModel target = attribute.target();
        for (int i = 0; i < written.size(); i++) {
            int part = i;
            sources.putIfAbsent(written.get(i), new SourceColumn(attribute, entity -> {
                Object value = Attribute.read(path, type.kind(), entity, entity);
                return target != null && value instanceof Key key
                        ? target.kind().ids().partsOf(key).get(part)
                        : value;
            }));
        }
    }

    private void addMirror(List<Attribute> path) {
        Attribute attribute = Attribute.last(path);
        List<SourceColumn> from =
                columns.of(attribute).stream().map(sources::get).toList();
        if (from.isEmpty()
                || attribute.link() instanceof Link.ById
                || from.stream().anyMatch(source -> source == null || attribute.equals(source.writer()))) {
            return;
        }
        ClassModel target = attribute.target();
        Attribute writer = from.get(0).writer();
        if (writer != null
                && columns.isHidden(List.of(writer))
                && attribute.is(Attribute.Trait.INSERTABLE)
                && from.size() == columns.of(writer).size()) {
            ClassModel owner = writer.target();
            type.sharedColumns()
                    .put(
                            attribute,
                            new ClassModel.SharedColumn(
                                    writer,
                                    value -> value == null
                                                    || owner == null
                                                    || (target != null
                                                            && target.kind().equals(owner.kind()))
                                            ? value
                                            : owner.kind()
                                                    .ids()
                                                    .keyOf(
                                                            target == null
                                                                    ? List.of(value)
                                                                    : target.kind()
                                                                            .ids()
                                                                            .partsOf((Key) value))));
        }
        if (target != null
                && writer != null
                && target.kind().equals(kindOf(writer))
                && columns.of(writer).equals(columns.of(attribute))) {
            // Two relations over the same columns lead to the same entity, whatever those columns hold.
            List<Attribute> original = columns.leaves(type).stream()
                    .filter(leaf -> leaf.contains(writer))
                    .findFirst()
                    .orElseThrow();
            type.mirrors()
                    .add(new ClassModel.Mirror(path, entity -> Attribute.read(original, type.kind(), entity, entity)));
            return;
        }
        if (columns.isNotById(attribute)
                || from.stream().anyMatch(source -> source.writer() != null && columns.isNotById(source.writer()))) {
            addLookup(path, from);
            return;
        }
        type.mirrors().add(new ClassModel.Mirror(path, entity -> {
            List<@Nullable Object> values =
                    from.stream().map(source -> source.value().apply(entity)).toList();
            return target == null
                    ? values.get(0)
                    : values.contains(null) ? null : target.kind().ids().keyOf(values);
        }));
    }

    /** A stored lookup would stay as it is when a missing target arrives, so the target has to exist. */
    private void addLookup(List<Attribute> path, List<SourceColumn> from) {
        Attribute attribute = Attribute.last(path);
        if (attribute.property() == null
                || attribute.is(Attribute.Trait.INSERTABLE)
                || attribute.is(Attribute.Trait.UPDATABLE)
                || type.idAttributes().contains(path.get(0))
                || Stream.concat(Stream.of(attribute), from.stream().map(SourceColumn::writer))
                        .anyMatch(each -> each != null
                                && columns.isNotById(each)
                                && each.value() instanceof ValueModel.Reference relation
                                && relation.mayDangle())) {
            throw new BootException(
                    "%s.%s shares a column with a relation that is not by its target's id. That needs a foreign key, and one of the two read-only and neither an id nor an owner. Else map the column once."
                            .formatted(type, attribute));
        }
        columns.markLookedUp(attribute);
    }

    private static @Nullable KindModel kindOf(Attribute attribute) {
        ClassModel target = attribute.target();
        return target == null ? null : target.kind();
    }
}
