package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.datastore.internal.table.RowWriter;
import java.util.function.BooleanSupplier;

/** What one statement reads from and writes to. */
public interface StatementContext {
    EntityReader reader();

    /** Hears of each entity whose row the statement has looked at. */
    default void noteRead(Entity entity) {}

    /** @throws RuntimeException if the statement may not write */
    default RowWriter writer() {
        throw SqlErrors.readOnly();
    }

    /** Hears that the statement is about to change an entity's row or select it {@code FOR UPDATE}; false leaves the row out. */
    default boolean claim(Key entity) {
        throw SqlErrors.readOnly();
    }

    /** Reads on in a table whose rows the statement will {@link #claim}. */
    default boolean findClaimable(BooleanSupplier read) {
        return read.getAsBoolean();
    }

    /** The next number of a sequence. */
    default long nextValue(String sequence) {
        throw SqlErrors.readOnly();
    }
}
