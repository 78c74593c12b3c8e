package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ReadOnlyElementColumn;
import dev.kindred.internal.model.ReadOnlyElementColumn.Row;
import dev.kindred.internal.model.ValueModel;
import java.util.List;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;

/** As {@link ReadOnlyColumns} does for an entity, finds where the read-only parts of a collection's embeddables get their values. */
final class ReadOnlyElementColumns {

    private ReadOnlyElementColumns() {}

    static List<ReadOnlyElementColumn> of(
            ClassModel owner, Attribute collection, PluralAttributeMapping mapping, ColumnTable columns) {
        Plural plural = collection.plural();
        if (plural == null || !(collection.value() instanceof ValueModel.Embedded element)) {
            return List.of();
        }
        ColumnWriters<Row> writers = new ColumnWriters<>();
        if (mapping.getCollectionDescriptor().getCollectionType().useLHSPrimaryKey()) {
            writers.add(ColumnTable.of(mapping.getKeyDescriptor().getKeyPart()), null, owner, Row::owner);
        }
        if (plural.shape() == Plural.Shape.LIST
                || (plural.hasEntries() && !(plural.key() instanceof ValueModel.Embedded))) {
            writers.add(
                    ColumnTable.of(mapping.getIndexDescriptor()),
                    null,
                    plural.key() instanceof ValueModel.Reference key ? key.target() : null,
                    Row::key);
        }
        List<List<Attribute>> leaves = Attribute.leaves(element.attributes())
                .filter(path -> Attribute.dottedProperty(path) != null)
                .toList();
        for (List<Attribute> path : leaves) {
            Attribute part = Attribute.last(path);
            if (part.is(Trait.INSERTABLE) && !columns.isNotById(part)) {
                writers.add(columns.of(part), part, part.target(), row -> PropertyPaths.held(row.element(), path));
            }
        }
        return leaves.stream()
                .filter(path -> !Attribute.last(path).is(Trait.INSERTABLE))
                .map(path -> {
                    Attribute part = Attribute.last(path);
                    boolean filled = !writers.of(columns.of(part)).isEmpty() && !columns.isNotById(part);
                    return new ReadOnlyElementColumn(
                            path, filled ? writers.valueOf(columns.of(part), part.target()) : null);
                })
                .toList();
    }
}
