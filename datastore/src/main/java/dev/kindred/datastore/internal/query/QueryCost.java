package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Index;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a finished query read.
 *
 * @param wasted about how many of those rows a fitting index would have spared it
 * @param indexes the numbers of the declared indexes in its plan
 * @param suggestion the index that would fit it
 * @param lacked what could be built for it
 */
public record QueryCost(
        long indexEntries,
        long entities,
        long wasted,
        List<Integer> indexes,
        @Nullable Index suggestion,
        @Nullable LackedIndexes lacked) {}
