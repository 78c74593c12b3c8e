package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.datastore.internal.table.RowWriter;
import org.jspecify.annotations.Nullable;

/** What one statement reads from and writes to. */
public interface StatementContext {
    EntityReader reader();

    /** Hears of each entity whose row the statement has looked at. */
    default void noteRead(Entity entity) {}

    /** @throws RuntimeException if the statement may not write */
    default RowWriter writer() {
        throw SqlErrors.readOnly();
    }

    /**
     * Locks an entity for a change or for {@code FOR UPDATE}.
     *
     * @param timeoutMillis -1 for the default, 0 not to wait, or -2 to skip what is locked
     * @return the entity as it is now; null if it is gone or skipped
     */
    default @Nullable Entity lock(Entity entity, int timeoutMillis) {
        throw SqlErrors.readOnly();
    }

    /** The next number of a sequence. */
    default long nextValue(String sequence) {
        throw SqlErrors.readOnly();
    }
}
