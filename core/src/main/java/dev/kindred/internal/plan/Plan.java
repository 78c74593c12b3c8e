package dev.kindred.internal.plan;

import dev.kindred.datastore.Key;
import org.jspecify.annotations.Nullable;

/** A query that is ready to run. */
public sealed interface Plan permits Pipeline, SetOperation {
    /**
     * The results, each an array that starts with the outputs.
     *
     * @param outer the outer query's row, or else an empty one
     */
    Rows open(Object[] outer, ExecutionState state, RowRange range);

    /** The same for a whole statement, whose memory and temporary files are given back when the rows are closed. */
    default Rows run(Object[] empty, ExecutionState state, RowRange range) {
        try {
            return open(empty, state, range).closing(state::release);
        } catch (RuntimeException e) {
            state.release();
            throw e;
        }
    }

    /** The offset and limit that the query itself states. */
    RowRange range(Object[] outer, ExecutionState state);

    /** The reference to the entity that its only condition names outright, as in {@code id = :id}; null for any other plan. */
    default @Nullable Key soleReference(Object[] empty, ExecutionState state) {
        return null;
    }

    /** An output whose equal values come in adjacent results, or -1. */
    default int clusteredBy() {
        return -1;
    }

    /** What it reads of the outer query's row. */
    SlotUsage outer();
}
