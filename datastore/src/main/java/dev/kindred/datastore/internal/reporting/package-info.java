/**
 * SQL for tools that do not have the application's classes: the tables that the catalog describes, and a connection
 * that only reads them. Uses the SQL engine, and what {@code engine} knows of a store.
 */
@NullMarked
package dev.kindred.datastore.internal.reporting;

import org.jspecify.annotations.NullMarked;
