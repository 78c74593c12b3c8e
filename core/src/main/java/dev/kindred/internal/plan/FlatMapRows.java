package dev.kindred.internal.plan;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows that each batch of the input expands to, in turn. A batch is twice the size of the last, up to a maximum, so
 * a query that stops early reads little and a long one makes few round trips.
 */
final class FlatMapRows implements Rows {
    static final int BATCH = 250;

    private final Rows input;
    private final int maxSize;
    private final Function<List<Object[]>, Rows> expand;
    private int size;
    private Rows current = NONE;

    FlatMapRows(Rows input, int size, int maxSize, Function<List<Object[]>, Rows> expand) {
        this.input = input;
        this.size = size;
        this.maxSize = maxSize;
        this.expand = expand;
    }

    @Override
    public Object @Nullable [] next() {
        Object[] row = current.next();
        while (row == null) {
            current.close();
            current = NONE;
            List<Object[]> batch = input.take(size);
            if (batch.isEmpty()) {
                return null;
            }
            size = Math.min(maxSize, size * 2);
            current = expand.apply(batch);
            row = current.next();
        }
        return row;
    }

    @Override
    public void close() {
        try (input) {
            current.close();
        }
    }
}
