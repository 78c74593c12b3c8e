package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.codec.OrderedValues;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a search, best first. Postings hold their weights, so it ranks them without reading an entity. It keeps
 * only as many as the caller is likely to take, and reads the postings again if that was too few.
 */
final class RankedEntries implements Entries {
    private static final int PAGE = 256;
    private static final int GROWTH = 8;

    private final QueryExecution execution;
    private final NavigableSet<Entry> best = new TreeSet<>(Comparator.comparing(Entry::position));
    private long keep;
    private Cursors.Edge from = Cursors.Edge.FIRST;
    private boolean more = true;

    RankedEntries(QueryExecution execution) {
        this.execution = execution;
        this.keep = 4 * Math.min(execution.maxRows, Math.max(PAGE, execution.probablyNeeded()));
    }

    @Override
    public @Nullable Entry peek() {
        if (best.isEmpty() && more) {
            more = false;
            keep = Math.min(keep, execution.maxRows);
            requireNonNull(execution.plan.ordered()).forEach(this::read);
            keep *= GROWTH;
        }
        return best.isEmpty() ? null : best.first();
    }

    private void read(List<IndexAccess> accesses) {
        // The postings of a prefix come word by word, and are never intersected.
        Order order = accesses.get(0).gives(Order.BY_KEY) ? Order.BY_KEY : null;
        List<Entries> inputs = accesses.stream()
                .map(access -> execution.fetcher.open(access, order, PAGE))
                .toList();
        Entries common = new ZigzagJoin(inputs, execution.fetcher);
        for (Entry entry; (entry = common.peek()) != null; common.pop()) {
            long rank = 0;
            for (Entries input : inputs) {
                rank += requireNonNull(input.peek()).weight();
            }
            offer(entry, rank);
        }
    }

    private void offer(Entry entry, long rank) {
        Position position = new Position(new byte[][] {
            Order.directed(OrderedValues.encode(rank), true),
            execution.plan.order().keyPart(entry.path())
        });
        if (from.precedes(position) && best.add(entry.at(position)) && best.size() > keep) {
            best.pollLast();
            more = true;
        }
    }

    @Override
    public void pop() {
        from = Cursors.Edge.after(requireNonNull(best.pollFirst()).position());
    }

    @Override
    public void seek(Position target) {
        if (from.precedes(target)) {
            from = new Cursors.Edge(target, false);
            best.removeIf(entry -> !from.precedes(entry.position()));
        }
    }

    @Override
    public List<RangeReader> readers() {
        return List.of();
    }
}
