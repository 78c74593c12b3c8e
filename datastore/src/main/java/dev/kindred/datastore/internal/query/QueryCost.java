package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Index;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a finished query read.
 *
 * @param indexes the numbers of the declared indexes in its plan
 * @param lacked an index that would have served it better
 */
public record QueryCost(
        long indexEntries,
        long entities,
        List<Integer> indexes,
        @Nullable Index lacked) {}
