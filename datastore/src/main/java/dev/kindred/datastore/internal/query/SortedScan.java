package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Sort;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads every entity that some accesses propose, and sorts the matches. It keeps only as many as the caller
 * is expected to take, and reads again if the caller turns out to want more.
 */
final class SortedScan implements Match.MatchStream {

    private final List<IndexAccess> accesses;
    private final QueryExecution execution;
    private @Nullable List<RangeReader> opened;
    private Match.MatchStream sorted = () -> null;

    /** How many more the last reading could give. If it ends short of that, there are no others. */
    private long room;

    /** Uses {@code opened}, the accesses' ranges with nothing taken from them yet, for the first reading. */
    SortedScan(List<IndexAccess> accesses, List<RangeReader> opened, QueryExecution execution) {
        this.accesses = accesses;
        this.opened = opened;
        this.execution = execution;
    }

    @Override
    public @Nullable Match next() {
        if (room == 0) {
            room = Math.max(1, opened == null ? execution.needed() : execution.probablyNeeded());
            SortBuffer buffer = execution.sortBuffer(room);
            ColumnScan all = execution.columnScan(accesses);
            if (all != null) {
                read(all, buffer);
            } else {
                read(opened == null ? execution.openUnordered(accesses) : opened, buffer);
            }
            opened = null;
            sorted = buffer;
        }
        Match match = sorted.next();
        room -= match == null ? 0 : 1;
        return match;
    }

    private void read(ColumnScan scan, SortBuffer buffer) {
        Order order = execution.plan.order();
        Sort first = order.lists().isEmpty() && !order.sorts().isEmpty()
                ? order.sorts().get(0)
                : null;
        while (scan.advance()) {
            byte[][] values = first == null ? null : scan.encoded(first.property())[scan.row()];
            if (first == null
                    || values == null
                    || values.length != 1
                    || !buffer.isPast(Order.directed(values[0], first.descending()))) {
                execution.matcher.match(scan.part(), scan.stored()).forEach(buffer::add);
            }
        }
    }

    private void read(List<RangeReader> readers, SortBuffer buffer) {
        execution.fetcher.fillEmpty(List.copyOf(readers));
        List<Fetcher.Candidate> batch = new ArrayList<>();
        for (RangeReader reader : readers) {
            for (Entry entry; (entry = reader.peek()) != null; reader.pop()) {
                Fetcher.Candidate candidate = execution.fetcher.new Candidate(entry);
                Key key = candidate.key();
                if (execution.matcher.inScope(key)) {
                    batch.add(candidate);
                }
                if (batch.size() == OrderedScan.LARGEST_BATCH) {
                    check(batch, buffer);
                }
            }
        }
        check(batch, buffer);
    }

    private void check(List<Fetcher.Candidate> batch, SortBuffer buffer) {
        execution.fetcher.load(batch);
        for (Fetcher.Candidate candidate : batch) {
            execution.match(candidate).forEach(buffer::add);
            candidate.stored = null;
        }
        batch.clear();
    }
}
