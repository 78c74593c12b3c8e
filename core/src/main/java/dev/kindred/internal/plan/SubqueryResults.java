package dev.kindred.internal.plan;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.internal.spill.MemoryBudget;
import dev.kindred.datastore.internal.spill.RowFormat;
import dev.kindred.internal.plan.function.ValueTuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one subquery has given in a run, by the values that it read of the outer row. It starts over when its share is full. */
final class SubqueryResults implements AutoCloseable {
    private static final Object MISSING = new Object();
    private static final int BYTES_PER_RESULT = 80;

    /** An entity seldom comes twice, so a result that goes by its key is kept only if it took more rows than this. */
    private static final int CHEAP_ROWS = 16;

    private final ExecutionState state;
    private final SlotUsage outer;
    private final int[] slots;

    /** For each of those slots, the properties that are read; null if all of it is. */
    private final String[][] properties;

    private final MemoryBudget.Share share;
    private Map<List<@Nullable Object>, @Nullable Object> results = new HashMap<>();

    SubqueryResults(SlotUsage outer, ExecutionState state) {
        this.state = state;
        this.outer = outer;
        this.slots = outer.slots.stream().toArray();
        this.properties = new String[slots.length][];
        Arrays.setAll(properties, i -> {
            Set<String> names = outer.propertiesOf(slots[i]);
            return names == null ? null : names.toArray(String[]::new);
        });
        this.share = state.budget().largeShare();
    }

    /** The result for a row. A {@link ValueList} is good until the next is asked for. */
    @Nullable
    Object of(Object[] row, Supplier<@Nullable Object> compute) {
        boolean isKnown = !results.isEmpty() && !(outer.varies && slots.length > 0);
        Object result = isKnown ? results.getOrDefault(valuesRead(row), MISSING) : MISSING;
        if (result == MISSING) {
            if (share.isFull() || outer.varies) {
                close();
            }
            long before = state.effort();
            result = compute.get();
            if (!outer.keys.isEmpty() && state.effort() - before <= CHEAP_ROWS && !(result instanceof ValueList)) {
                return result;
            }
            List<@Nullable Object> read = valuesRead(row);
            results.put(read, result);
            if (slots.length > 0) {
                share.add(BYTES_PER_RESULT
                        + RowFormat.sizeOf(read)
                        + (result instanceof ValueList many ? many.weight() : RowFormat.sizeOf(result)));
            }
        }
        return result;
    }

    /** The values as they are, since a subquery may tell 1.0 from 1.00, and a missing property from a null. */
    private List<@Nullable Object> valuesRead(Object[] row) {
        if (slots.length == 0) {
            return List.of();
        }
        List<@Nullable Object> values = new ArrayList<>(2);
        for (int i = 0; i < slots.length; i++) {
            Object held = row[slots[i]];
            if (!(held instanceof Entity entity)) {
                values.add(held instanceof Object[] items ? Arrays.asList(items) : held);
            } else if (properties[i] == null || outer.keys.get(slots[i])) {
                values.add(entity.key());
            } else {
                values.add(true);
                for (String name : properties[i]) {
                    values.add(entity.has(name) ? entity.get(name) : MISSING);
                }
            }
        }
        return new ValueTuple(values.toArray());
    }

    @Override
    public void close() {
        for (Object result : results.values()) {
            if (result instanceof ValueList many) {
                many.close();
            }
        }
        results = new HashMap<>();
        share.clear();
    }
}
