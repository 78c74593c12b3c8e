package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The results among the entities that a {@linkplain TemporaryIndexes temporary index} proposes. */
final class LookupScan implements Match.MatchStream {
    private final QueryExecution execution;
    private final List<Iterator<?>> paths;
    private final Deque<Match> ready = new ArrayDeque<>();
    private final KeyDecoder keys;
    private @Nullable SortBuffer sorted;
    private int batch;

    /** @param paths several lists of them, each in key order */
    LookupScan(QueryExecution execution, List<Iterator<?>> paths) {
        this.execution = execution;
        this.paths = paths;
        this.keys = new KeyDecoder(execution.query.namespace());
        this.batch = execution.firstPage();
    }

    @Override
    public @Nullable Match next() {
        if (paths.size() == 1 && execution.plan.order().equals(Order.BY_KEY)) {
            while (ready.isEmpty() && paths.get(0).hasNext()) {
                readBatch(paths.get(0), ready::add);
            }
            return ready.pollFirst();
        }
        if (sorted == null) {
            sorted = execution.sortBuffer(execution.needed());
            for (Iterator<?> some : paths) {
                while (some.hasNext()) {
                    readBatch(some, sorted::add);
                }
            }
        }
        return sorted.next();
    }

    private void readBatch(Iterator<?> some, Consumer<Match> results) {
        List<Key> next = new ArrayList<>();
        while (next.size() < batch && some.hasNext()) {
            next.add(keys.keyOf((byte[]) some.next(), 0));
        }
        batch = Math.min(OrderedScan.LARGEST_BATCH, 2 * batch);
        for (StoredEntity stored : execution.fetcher.load(next.toArray(Key[]::new))) {
            execution.match(stored).stream().sorted(Match.ORDER).forEach(results);
        }
    }
}
