/**
 * The cache of entities and query results. A result is kept with the random tokens that stood for its entity or kind
 * before it was read from the store. A commit invalidates those tokens before it returns, so a result that it has
 * overtaken never fits again, however late it is stored. Uses the catalog, the codecs and the store.
 */
@NullMarked
package dev.kindred.datastore.internal.cache;

import org.jspecify.annotations.NullMarked;
