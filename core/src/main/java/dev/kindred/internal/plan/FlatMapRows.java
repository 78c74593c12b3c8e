package dev.kindred.internal.plan;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows that each row or batch of the input expands to, in turn. */
final class FlatMapRows extends Rows.DerivedRows {
    private static final int BATCH = 250;

    private final Supplier<@Nullable Rows> parts;
    private Rows current = NONE;

    /** @param parts expands the next of the input; null at its end */
    FlatMapRows(Rows input, Supplier<@Nullable Rows> parts) {
        super(input);
        this.parts = parts;
    }

    /** A batch is twice the size of the last, up to a maximum, so a query that stops early reads little and a long one makes few round trips. */
    static Rows ofBatches(Rows input, long wanted, Function<List<Object[]>, Rows> expand) {
        long[] size = {Math.max(1, Math.min(wanted, BATCH))};
        return new FlatMapRows(input, () -> {
            List<Object[]> batch = input.take(size[0]);
            size[0] = Math.min(BATCH, 2 * size[0]);
            return batch.isEmpty() ? null : expand.apply(batch);
        });
    }

    @Override
    public Object @Nullable [] next() {
        Object[] row = current.next();
        while (row == null) {
            current.close();
            current = NONE;
            Rows part = parts.get();
            if (part == null) {
                return null;
            }
            current = part;
            row = current.next();
        }
        return row;
    }

    @Override
    public void close() {
        try (source) {
            current.close();
        }
    }
}
