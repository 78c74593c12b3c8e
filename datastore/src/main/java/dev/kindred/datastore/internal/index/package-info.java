/**
 * One maintainer for each sort of index, and the work that fills and empties indexes. Uses text, the catalog, the
 * codecs and the store.
 */
@NullMarked
package dev.kindred.datastore.internal.index;

import org.jspecify.annotations.NullMarked;
