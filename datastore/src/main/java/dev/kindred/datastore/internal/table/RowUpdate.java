package dev.kindred.datastore.internal.table;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * What a statement does to a row that exists.
 *
 * @param after the new stored values, or null to delete the row
 * @param changed the positions of the columns whose values differ; the others in {@code after} are as they were read
 */
@SuppressWarnings("ArrayRecordComponent") // a row is handed on, and never compared
public record RowUpdate(TableRow before, @Nullable Object @Nullable [] after, BitSet changed) {}
