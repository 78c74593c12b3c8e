/**
 * A query's memory, and the temporary files that take what does not fit. Every sort, group, join and set of values, here
 * and in the provider, overflows through {@link dev.kindred.datastore.internal.spill.ExternalSorter}.
 */
@NullMarked
package dev.kindred.datastore.internal.spill;

import org.jspecify.annotations.NullMarked;
