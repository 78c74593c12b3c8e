/** Imports CSV, TSV and plain JSON Lines as entities of one kind. Uses the native API, and the schemas of the queries. */
@NullMarked
package dev.kindred.cli.internal.rows;

import org.jspecify.annotations.NullMarked;
