package dev.kindred.datastore.internal.table;

import dev.kindred.datastore.DeleteRule;
import dev.kindred.datastore.Entity;
import org.jspecify.annotations.Nullable;

/**
 * One row: an entity, or the element at a position of one of its lists.
 *
 * @param removed if the element is soft-deleted; the position is then one among those that are
 */
public record TableRow(
        EntityReader reader,
        Entity entity,
        @Nullable Object element,
        int position,
        @Nullable RemovedRow removed) {
    /** The class of an entity that names none, which is the root of its hierarchy. */
    public static final String ROOT_CLASS = "";

    public TableRow(EntityReader reader, Entity entity, @Nullable Object element, int position) {
        this(reader, entity, element, position, null);
    }

    public TableRow(EntityReader reader, Entity entity) {
        this(reader, entity, null, 0);
    }

    /** The name of the entity's class, as it is stored. */
    public String className() {
        Object name = entity.get(DeleteRule.CLASS_PROPERTY);
        return name == null ? ROOT_CLASS : name.toString();
    }

    static @Nullable String classProperty(String className) {
        return className.equals(ROOT_CLASS) ? null : className;
    }

    /** The stored value in one column. */
    public @Nullable Object get(TableColumn column) {
        Object value = column.source().valueIn(this);
        return column.type().stored() == null ? value : ColumnSource.single(value);
    }
}
