/**
 * Writes and reads numbers and text as bytes. Uses nothing else of the datastore.
 */
@NullMarked
package dev.kindred.datastore.internal.collect;

import org.jspecify.annotations.NullMarked;
