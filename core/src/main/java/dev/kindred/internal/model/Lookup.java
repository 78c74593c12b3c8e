package dev.kindred.internal.model;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableRow;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A read-only value on a column that it shares with a foreign key to something other than an id: the relation where a basic
 * attribute writes the column, or the basic attribute where the relation does. Only the target tells the one from the other.
 * Like a {@link ClassModel.Mirror} it is stored all the same.
 *
 * @param table the one with the columns, which it reads from whatever writes them
 */
public record Lookup(EntityTable table, ColumnGroup group) {

    /** The entity with the value that follows from its others. It throws if they name a target that does not exist. */
    public Entity fill(Entity entity, EntityReader reader) {
        TableRow row = new TableRow(reader, entity);
        @Nullable Object[] values = new Object[table.columns().size()];
        group.columns()
                .forEach(column -> values[column] = row.get(table.columns().get(column)));
        Object value = group.valueIn(values, ColumnGroup.Targets.readBy(() -> reader));
        return Objects.equals(value, PropertyPaths.held(entity, group.path()))
                ? entity
                : PropertyPaths.with(entity, group.path(), value);
    }
}
