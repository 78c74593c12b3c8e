/** Full-text search: the words of an entity, and what a search asks of them. Only this package uses Lucene. */
@NullMarked
package dev.kindred.datastore.internal.text;

import org.jspecify.annotations.NullMarked;
