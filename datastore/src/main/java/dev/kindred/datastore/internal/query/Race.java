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
final class Race implements Match.Source {
    private static final int LOOKAHEAD_FACTOR = 4;
    private static final int FIRST_LOOKAHEAD = 100;
    private static final long MAX_LOOKAHEAD_BYTES = 32 << 20;

    private final Execution execution;
    private final List<Contender> contenders = new ArrayList<>();
    private final Match.@Nullable Source inOrder;
    private Match.@Nullable Source winner;
    private long rowsLookedAt;
    private long bytesLookedAt;

    private record Contender(List<Access> accesses, List<RangeReader> readers) {
        int buffered() {
            return readers.stream().mapToInt(RangeReader::buffered).sum();
        }

        boolean isFullyRead() {
            return readers.stream().allMatch(RangeReader::isFullyRead);
        }
    }

    Race(Execution execution) {
        this.execution = execution;
        for (List<Access> accesses : execution.plan.selective()) {
            contenders.add(new Contender(accesses, execution.openUnordered(accesses)));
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
        if (winner == null && (contenders.size() == 1 || !lookAhead(Long.MAX_VALUE))) {
            choose(contenders.get(0));
        }
        return requireNonNull(winner).next();
    }

    /** Reads up to so many rows of each contender, and says whether one has won. */
    private boolean lookAhead(long rows) {
        Fetcher fetcher = execution.fetcher;
        long budget = Math.min(rows, execution.maxRows);
        while (true) {
            Optional<Contender> finished = contenders.stream()
                    .filter(contender -> contender.isFullyRead() && contender.buffered() <= execution.maxRows)
                    .min(Comparator.comparingInt(Contender::buffered));
            if (finished.isPresent()) {
                choose(finished.get());
                return true;
            }
            List<RangeReader> behind = contenders.stream()
                    .filter(contender -> contender.buffered() < budget)
                    .flatMap(contender -> contender.readers().stream())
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

    private void choose(Contender contender) {
        execution.sortsInMemory(contender.accesses());
        winner = new SortedScan(contender.accesses(), contender.readers(), execution);
        contenders.clear();
    }
}
