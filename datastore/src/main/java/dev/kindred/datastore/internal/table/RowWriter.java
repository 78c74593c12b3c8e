package dev.kindred.datastore.internal.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a statement's changes to rows into changes to entities. Only who has the mapping can, since it derives values. */
public interface RowWriter {
    /** The stored value for a column that an INSERT leaves out: a new id, a default, or null. */
    @Nullable
    Object defaultOf(EntityTable table, int column);

    /** Whether {@link #insert} would only fill in a row that an insert into another table has brought about. */
    boolean isImplied(EntityTable table, TableRow row);

    void insert(EntityTable table, @Nullable Object[] values);

    /** Applies all of one statement's updates and deletes. */
    void change(EntityTable table, List<RowUpdate> changes);
}
