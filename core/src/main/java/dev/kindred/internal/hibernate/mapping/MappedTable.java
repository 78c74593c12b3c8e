package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.TableModel;
import java.util.List;
import org.hibernate.mapping.Table;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.jspecify.annotations.Nullable;

/**
 * One of a unit's tables, as Kindred and as Hibernate know it.
 *
 * @param columns in the order of the model's
 */
public record MappedTable(TableModel model, Table definition, List<MappedColumn> columns) {
    /**
     * How Hibernate binds and reads a column.
     *
     * @param selectable null if nothing maps the column
     * @param codec between the values of the selectable's Java type and stored ones; null for a document
     */
    public record MappedColumn(
            org.hibernate.mapping.Column definition,
            @Nullable SelectableMapping selectable,
            @Nullable BasicCodec codec) {}

    public EntityTable table() {
        return model.table();
    }
}
