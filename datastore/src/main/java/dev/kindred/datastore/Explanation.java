package dev.kindred.datastore;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a query ran.
 *
 * @param plan the steps, in words
 * @param indexes the indexes that were read
 * @param suggestedIndex an index that would serve the query better, if there is one
 */
public record Explanation(
        String plan,
        List<Index> indexes,
        long indexEntriesRead,
        long entitiesRead,
        @Nullable Index suggestedIndex) {
    @Override
    public String toString() {
        return plan + " [" + indexEntriesRead + " index entries, " + entitiesRead + " entities]"
                + (suggestedIndex == null ? "" : "; the index " + suggestedIndex + " would help");
    }
}
