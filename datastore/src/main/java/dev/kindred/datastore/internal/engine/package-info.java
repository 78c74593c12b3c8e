/** Implements the API: transactions, commits, ids and declarations. Uses every other package of the datastore. */
@NullMarked
package dev.kindred.datastore.internal.engine;

import org.jspecify.annotations.NullMarked;
