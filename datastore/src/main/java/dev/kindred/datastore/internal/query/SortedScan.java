package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads every entity that some accesses propose, and sorts the matches in memory. It keeps only as many as the caller
 * is expected to take, and reads again if the caller turns out to want more.
 */
final class SortedScan implements Match.Candidates {

    private final List<IndexAccess> accesses;
    private final QueryExecution execution;
    private @Nullable List<RangeReader> opened;
    private NavigableSet<Match> sorted = Collections.emptyNavigableSet();
    private boolean more = true;

    /** Uses {@code opened}, the accesses' ranges with nothing taken from them yet, for the first reading. */
    SortedScan(List<IndexAccess> accesses, List<RangeReader> opened, QueryExecution execution) {
        this.accesses = accesses;
        this.opened = opened;
        this.execution = execution;
    }

    @Override
    public @Nullable Match next() {
        if (sorted.isEmpty() && more) {
            SortBuffer buffer = execution.sortBuffer(opened == null ? execution.needed() : execution.probablyNeeded());
            read(opened == null ? execution.openUnordered(accesses) : opened, buffer);
            opened = null;
            sorted = buffer.matches();
            more = buffer.droppedAny();
        }
        return sorted.pollFirst();
    }

    private void read(List<RangeReader> readers, SortBuffer buffer) {
        execution.fetcher.fillEmpty(List.copyOf(readers));
        List<Fetcher.Candidate> batch = new ArrayList<>();
        for (RangeReader reader : readers) {
            for (Entry entry; (entry = reader.peek()) != null; reader.pop()) {
                Fetcher.Candidate candidate = execution.fetcher.new Candidate(entry);
                Key key = candidate.get();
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
            execution.match(requireNonNull(candidate.stored)).forEach(buffer::add);
            candidate.stored = null;
        }
        batch.clear();
    }
}
