/** The rows of indexes, and the work that fills and empties them. Uses the catalog, the codecs and the store. */
@NullMarked
package dev.kindred.datastore.internal.index;

import org.jspecify.annotations.NullMarked;
