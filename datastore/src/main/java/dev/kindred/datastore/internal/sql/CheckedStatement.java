package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.LockRequest;
import org.jspecify.annotations.Nullable;

/**
 * A statement that the engine lets through.
 * @param sql as H2 spells it
 * @param lock how it locks the rows that it changes or selects; null if it does not
 */
record CheckedStatement(
        String sql, boolean writes, @Nullable LockRequest lock) {}
