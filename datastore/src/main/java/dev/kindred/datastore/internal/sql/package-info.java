/**
 * Runs SQL on the tables of entities. H2 parses, plans and computes; this package gives it the rows, takes its changes,
 * and keeps it from everything else. It uses only the public API and the description of the tables.
 */
@NullMarked
package dev.kindred.datastore.internal.sql;

import org.jspecify.annotations.NullMarked;
