package dev.kindred.datastore.internal.sql;

/**
 * A statement that the engine lets through.
 *
 * @param sql as H2 spells it
 */
record CheckedStatement(String sql, boolean writes) {}
