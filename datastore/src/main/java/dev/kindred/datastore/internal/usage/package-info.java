/**
 * Counts commits, conflicts and the use of indexes, and keeps that in the store as advice. Uses queries and the layers
 * below them.
 */
@NullMarked
package dev.kindred.datastore.internal.usage;

import org.jspecify.annotations.NullMarked;
