package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ColumnTable.TableColumn;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.EntityDiscriminatorMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** Finds the attributes that SQL would fill from a column that the id or another attribute writes. */
final class ReadOnlyColumns {
    private final ClassModel type;
    private final ColumnTable columns;
    private final ColumnWriters<Entity> writers = new ColumnWriters<>();

    private ReadOnlyColumns(ClassModel type, ColumnTable columns) {
        this.type = type;
        this.columns = columns;
    }

    static void add(ClassBinding binding, ColumnTable columns) {
        ReadOnlyColumns mirrors = new ReadOnlyColumns(binding.model(), columns);
        mirrors.addDiscriminator(binding.persister());
        mirrors.addId(binding.persister());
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
        // Each table of a hierarchy has the id's columns under its own name.
        for (EntityMappingType each = persister; each != null; each = each.getSuperMappingType()) {
            List<TableColumn> parts = ColumnTable.of(each.getIdentifierMapping());
            String table = each.getMappedTableDetails().getTableName();
            writers.add(parts, null, type, Entity::key);
            writers.add(
                    parts.stream()
                            .map(part -> new TableColumn(table, part.name()))
                            .toList(),
                    null,
                    type,
                    Entity::key);
        }
    }

    private void addDiscriminator(EntityPersister persister) {
        EntityDiscriminatorMapping discriminator = persister.getDiscriminatorMapping();
        if (discriminator != null && discriminator.hasPhysicalColumn()) {
            Object stored = ValueColumns.discriminatorOf(persister);
            writers.add(List.of(TableColumn.of(discriminator)), null, null, entity -> stored);
        }
    }

    private void addWriter(List<Attribute> path) {
        Attribute attribute = Attribute.last(path);
        if (attribute.is(Attribute.Trait.INSERTABLE) || attribute.is(Attribute.Trait.UPDATABLE)) {
            writers.add(
                    columns.of(attribute),
                    attribute,
                    attribute.target(),
                    entity -> Attribute.read(path, type.kind(), entity, entity));
        }
    }

    private void addMirror(List<Attribute> path) {
        Attribute attribute = Attribute.last(path);
        List<@Nullable Attribute> from = writers.of(columns.of(attribute));
        if (from.isEmpty() || attribute.link() instanceof Link.ById || from.contains(attribute)) {
            return;
        }
        ClassModel target = attribute.target();
        Attribute writer = from.get(0);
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
                && writer.value() instanceof ValueModel.Reference other
                && target.kind().equals(other.target().kind())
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
        if (columns.isNotById(attribute) || from.stream().anyMatch(each -> each != null && columns.isNotById(each))) {
            addLookup(path, from);
            return;
        }
        type.mirrors().add(new ClassModel.Mirror(path, writers.valueOf(columns.of(attribute), target)));
    }

    /** A stored lookup would stay as it is when a missing target arrives, so the target has to exist. */
    private void addLookup(List<Attribute> path, List<@Nullable Attribute> from) {
        Attribute attribute = Attribute.last(path);
        if (attribute.property() == null
                || attribute.is(Attribute.Trait.INSERTABLE)
                || attribute.is(Attribute.Trait.UPDATABLE)
                || type.idAttributes().contains(path.get(0))
                || Stream.concat(Stream.of(attribute), from.stream())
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
}
