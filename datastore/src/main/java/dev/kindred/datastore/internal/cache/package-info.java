/**
 * The cache of entities and query results. An answer is kept with the random tokens that stood for its entity or kind
 * before it was read from the store. A commit ends those tokens before it returns, so an answer that it has
 * overtaken never fits again, however late it is stored.
 */
@NullMarked
package dev.kindred.datastore.internal.cache;

import org.jspecify.annotations.NullMarked;
