/**
 * What a back end implements: an ordered map of bytes to bytes, with snapshots and atomic commits, and the provider that
 * opens it. Uses only the datastore's settings and exceptions.
 */
@NullMarked
package dev.kindred.datastore.spi;

import org.jspecify.annotations.NullMarked;
