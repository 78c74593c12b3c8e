package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query that no index covers. Reading in order wins when matches are common, and sorting a filter's few entries
 * wins when they are rare. So it reads in order while it looks a few times further into each filter's range, and turns
 * to the first range whose end it sees. That costs a small multiple of the better choice, without statistics.
 */
final class AdaptiveScan implements Match.MatchStream {
    private static final int LOOKAHEAD_FACTOR = 4;
    private static final int FIRST_LOOKAHEAD = 100;
    private static final long MAX_LOOKAHEAD_BYTES = 32 << 20;

    private final QueryExecution execution;
    private final List<Alternative> alternatives = new ArrayList<>();
    private final Match.@Nullable MatchStream inOrder;
    private Match.@Nullable MatchStream winner;
    private long rowsLookedAt;
    private long bytesLookedAt;

    private record Alternative(List<IndexAccess> accesses, List<RangeReader> readers) {
        int buffered() {
            return readers.stream().mapToInt(RangeReader::buffered).sum();
        }

        boolean isFullyRead() {
            return readers.stream().allMatch(RangeReader::isFullyRead);
        }
    }

    AdaptiveScan(QueryExecution execution) {
        this.execution = execution;
        for (List<IndexAccess> accesses : execution.plan.selective()) {
            alternatives.add(new Alternative(accesses, execution.openUnordered(accesses)));
        }
        this.inOrder = execution.plan.ordered() == null
                ? null
                : execution.openOrdered(() -> !lookAhead(FIRST_LOOKAHEAD + LOOKAHEAD_FACTOR * rowsReadInOrder()));
    }

    private long rowsReadInOrder() {
        return execution.fetcher.indexEntries + execution.fetcher.entities - rowsLookedAt;
    }

    @Override
    public @Nullable Match next() {
        if (winner == null && inOrder != null) {
            Match match = inOrder.next();
            if (winner == null) {
                return match;
            }
        }
        if (winner == null && (alternatives.size() == 1 || !lookAhead(Long.MAX_VALUE))) {
            choose(alternatives.get(0));
        }
        return requireNonNull(winner).next();
    }

    /** Reads up to so many rows of each contender, and says whether one has won. */
    private boolean lookAhead(long rows) {
        Fetcher fetcher = execution.fetcher;
        long budget = Math.min(rows, execution.maxRows);
        while (true) {
            Optional<Alternative> finished = alternatives.stream()
                    .filter(alternative -> alternative.isFullyRead() && alternative.buffered() <= execution.maxRows)
                    .min(Comparator.comparingInt(Alternative::buffered));
            if (finished.isPresent()) {
                choose(finished.get());
                return true;
            }
            List<RangeReader> behind = alternatives.stream()
                    .filter(alternative -> alternative.buffered() < budget)
                    .flatMap(alternative -> alternative.readers().stream())
                    .filter(reader -> !reader.isFullyRead())
                    .toList();
            if (behind.isEmpty() || bytesLookedAt > MAX_LOOKAHEAD_BYTES) {
                return false;
            }
            long rowsBefore = fetcher.indexEntries + fetcher.entities;
            long bytesBefore = fetcher.bytes;
            fetcher.readPages(behind);
            rowsLookedAt += fetcher.indexEntries + fetcher.entities - rowsBefore;
            bytesLookedAt += fetcher.bytes - bytesBefore;
        }
    }

    private void choose(Alternative alternative) {
        execution.sortsInMemory(alternative.accesses());
        winner = new SortedScan(alternative.accesses(), alternative.readers(), execution);
        alternatives.clear();
    }
}
