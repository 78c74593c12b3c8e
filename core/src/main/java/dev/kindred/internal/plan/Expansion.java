package dev.kindred.internal.plan;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows that each batch of the input expands to, in turn. */
final class Expansion implements Rows {
    static final int BATCH = 250;

    private final Rows input;
    private final int maxSize;
    private final Function<List<Object[]>, Rows> expand;
    private int size;
    private Rows current = NONE;

    Expansion(Rows input, int size, int maxSize, Function<List<Object[]>, Rows> expand) {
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
