package dev.kindred.internal.plan;

import dev.kindred.datastore.internal.spill.ExternalSorter;
import dev.kindred.datastore.internal.spill.MemoryBudget;
import dev.kindred.datastore.internal.spill.RowFormat;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps or drops each row by a counter that the rows of its key share, as DISTINCT, INTERSECT and EXCEPT do. Once the
 * counters fill their share of memory, the rows of any further key wait in a sorter, and are decided at the end, key by key.
 */
final class KeyedFilter implements Rows {
    private static final int BYTES_PER_KEY = 72;

    private final Rows input;
    private final Function<Object[], @Nullable Object> keyOf;
    private final BiPredicate<Object[], long[]> keeps;
    private final MemoryBudget budget;
    private final MemoryBudget.Share share;
    private int clusteredBy = -1;
    private boolean ordered;

    private Map<@Nullable Object, long[]> counters = new HashMap<>();
    private @Nullable Object cluster;
    private @Nullable ExternalSorter waiting;
    private long waited;
    private @Nullable Rows rest;

    /** @param keeps sees the rows of each key in their order, with a counter that starts at 0 and that it may change */
    KeyedFilter(
            Rows input,
            Function<Object[], @Nullable Object> keyOf,
            BiPredicate<Object[], long[]> keeps,
            ExecutionState state) {
        this.input = input;
        this.keyOf = keyOf;
        this.keeps = keeps;
        this.budget = state.budget();
        this.share = budget.share();
    }

    /**
     * The first row of each key.
     *
     * @param clusteredBy a part of the key whose equal values come in adjacent rows, or -1
     * @param ordered whether the rows have to stay in their order
     */
    static Rows distinct(
            Rows input,
            Function<Object[], @Nullable Object> keyOf,
            int clusteredBy,
            boolean ordered,
            ExecutionState state) {
        KeyedFilter filter = new KeyedFilter(input, keyOf, (row, earlier) -> earlier[0]++ == 0, state);
        filter.clusteredBy = clusteredBy;
        filter.ordered = ordered;
        return filter;
    }

    @Override
    public Object @Nullable [] next() {
        for (Object[] row; rest == null && (row = input.next()) != null; ) {
            if (clusteredBy >= 0
                    && waiting == null
                    && !Objects.equals(cluster, SqlComparator.identity(row[clusteredBy]))) {
                cluster = SqlComparator.identity(row[clusteredBy]);
                forget();
            }
            Object key = keyOf.apply(row);
            long[] counter = counters.get(key);
            if (counter == null && waiting == null && !share.isFull()) {
                counter = new long[1];
                counters.put(key, counter);
                share.add(BYTES_PER_KEY + RowFormat.sizeOf(key));
            }
            if (counter == null) {
                waiting = waiting != null ? waiting : new ExternalSorter(budget, RowFormat::compareKeys);
                waiting.add(new Object[] {RowFormat.keyOf(key), waited++, row});
            } else if (keeps.test(row, counter)) {
                return row;
            }
        }
        if (rest == null) {
            forget();
            rest = waiting == null ? NONE : decide(waiting);
        }
        return rest.next();
    }

    private Rows decide(ExternalSorter byKey) {
        long[] counter = new long[1];
        byte[][] key = {null};
        Rows all = byKey::next;
        Rows kept = all.filter(entry -> {
            if (!Arrays.equals(key[0], (byte[]) entry[0])) {
                key[0] = (byte[]) entry[0];
                counter[0] = 0;
            }
            return keeps.test((Object[]) entry[2], counter);
        });
        return (ordered
                        ? kept.sortedBy(new ExternalSorter(budget, Comparator.comparing(entry -> (Long) entry[1])))
                        : kept)
                .map(entry -> (Object[]) entry[2]);
    }

    private void forget() {
        counters = new HashMap<>();
        share.clear();
    }

    @Override
    public void close() {
        forget();
        try (input) {
            if (rest != null) {
                rest.close();
            }
            if (waiting != null) {
                waiting.close();
            }
        }
    }
}
