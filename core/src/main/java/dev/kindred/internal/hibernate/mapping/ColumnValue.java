package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.internal.model.BasicCodec;
import java.util.List;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.jspecify.annotations.Nullable;

/**
 * What one column holds for the entities of one class.
 *
 * @param codec null for a document
 * @param fields those of a document
 * @param copy for an id with a collation, the property by which it is found
 */
record ColumnValue(
        SelectableMapping selectable,
        ColumnSource source,
        @Nullable BasicCodec codec,
        List<ColumnValue> fields,
        Collation collation,
        @Nullable ColumnSource copy) {

    ColumnValue(
            SelectableMapping selectable,
            ColumnSource source,
            @Nullable BasicCodec codec,
            List<ColumnValue> fields,
            Collation collation) {
        this(selectable, source, codec, fields, collation, null);
    }

    ColumnValue(SelectableMapping selectable, ColumnSource source, @Nullable BasicCodec codec) {
        this(selectable, source, codec, List.of(), Collation.BINARY);
    }
}
