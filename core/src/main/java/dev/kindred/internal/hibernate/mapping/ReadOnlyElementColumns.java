package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ColumnTable.TableColumn;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ReadOnlyElementColumn;
import dev.kindred.internal.model.ReadOnlyElementColumn.Row;
import dev.kindred.internal.model.ValueModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.jspecify.annotations.Nullable;

/** As {@link ReadOnlyColumns} does for an entity, finds where the read-only parts of a collection's embeddables get their values. */
final class ReadOnlyElementColumns {
    private final ColumnTable columns;
    private final Map<TableColumn, Function<Row, @Nullable Object>> sources = new HashMap<>();

    private ReadOnlyElementColumns(ColumnTable columns) {
        this.columns = columns;
    }

    static List<ReadOnlyElementColumn> of(
            ClassModel owner, Attribute collection, PluralAttributeMapping mapping, ColumnTable columns) {
        Plural plural = collection.plural();
        if (plural == null || !(collection.value() instanceof ValueModel.Embedded element)) {
            return List.of();
        }
        ReadOnlyElementColumns mirrors = new ReadOnlyElementColumns(columns);
        if (mapping.getCollectionDescriptor().getCollectionType().useLHSPrimaryKey()) {
            mirrors.addSource(ColumnTable.of(mapping.getKeyDescriptor().getKeyPart()), owner, Row::owner);
        }
        if (plural.shape() == Plural.Shape.LIST
                || (plural.hasEntries() && !(plural.key() instanceof ValueModel.Embedded))) {
            mirrors.addSource(
                    ColumnTable.of(mapping.getIndexDescriptor()),
                    plural.key() instanceof ValueModel.Reference key ? key.target() : null,
                    Row::key);
        }
        List<List<Attribute>> leaves = leaves(List.of(), element).toList();
        for (List<Attribute> path : leaves) {
            Attribute part = Attribute.last(path);
            if (part.is(Trait.INSERTABLE) && !columns.isNotById(part)) {
                mirrors.addSource(columns.of(part), part.target(), row -> PropertyPaths.held(row.element(), path));
            }
        }
        return leaves.stream()
                .filter(path -> !Attribute.last(path).is(Trait.INSERTABLE))
                .map(mirrors::mirror)
                .toList();
    }

    private static Stream<List<Attribute>> leaves(List<Attribute> above, ValueModel.Embedded embedded) {
        return embedded.attributes().stream()
                .filter(part -> part.property() != null)
                .flatMap(part -> part.value() instanceof ValueModel.Embedded inner
                        ? leaves(PropertyPaths.plus(above, part), inner)
                        : Stream.of(PropertyPaths.plus(above, part)));
    }

    /** @param target the class whose id the columns hold, if the value is a reference */
    private void addSource(
            List<TableColumn> written, @Nullable ClassModel target, Function<Row, @Nullable Object> value) {
        for (int i = 0; i < written.size(); i++) {
            int part = i;
            sources.putIfAbsent(written.get(i), row -> {
                Object held = value.apply(row);
                return target != null && held instanceof Key key
                        ? target.kind().ids().partsOf(key).get(part)
                        : held;
            });
        }
    }

    private ReadOnlyElementColumn mirror(List<Attribute> path) {
        Attribute part = Attribute.last(path);
        List<Function<Row, @Nullable Object>> from =
                columns.of(part).stream().map(sources::get).toList();
        if (from.isEmpty() || from.contains(null) || columns.isNotById(part)) {
            return new ReadOnlyElementColumn(path, null);
        }
        ClassModel target = part.target();
        return new ReadOnlyElementColumn(path, row -> {
            List<@Nullable Object> values =
                    from.stream().map(source -> source.apply(row)).toList();
            return target == null
                    ? values.get(0)
                    : values.contains(null) ? null : target.kind().ids().keyOf(values);
        });
    }
}
