/** An ordered map of bytes to bytes, with snapshots and atomic commits. Uses only the datastore's exceptions. */
@NullMarked
package dev.kindred.datastore.spi;

import org.jspecify.annotations.NullMarked;
