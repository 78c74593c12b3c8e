package dev.kindred.internal.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Rows that are computed as they are asked for. A row that has been handed out is never changed. */
public interface Rows extends AutoCloseable {
    Rows NONE = () -> null;

    /** The next row, or null at the end and ever after. */
    Object @Nullable [] next();

    @Override
    default void close() {}

    static Rows of(List<Object[]> rows) {
        Iterator<Object[]> iterator = rows.iterator();
        return () -> iterator.hasNext() ? iterator.next() : null;
    }

    static Rows single(Object[] row) {
        return of(Collections.singletonList(row));
    }

    /** The rows of each part in turn. A part is opened when it is reached. */
    static Rows concat(List<Supplier<Rows>> parts) {
        Iterator<Supplier<Rows>> rest = parts.iterator();
        return of(Collections.nCopies(parts.size(), new Object[0]))
                .flatMap(unused -> rest.next().get());
    }

    /** A copy of a row with one slot filled. */
    static Object[] with(Object[] row, int slot, @Nullable Object value) {
        Object[] copy = row.clone();
        copy[slot] = value;
        return copy;
    }

    /** Rows that are all worked out from the input when the first is asked for. */
    static Rows deferred(Rows input, Supplier<List<Object[]>> compute) {
        return concat(List.of(() -> of(compute.get()))).closing(input);
    }

    /** These rows, which close the ones that they come from when they are closed. */
    default Rows closing(Rows source) {
        Rows rows = this;
        return new Rows() {
            @Override
            public Object @Nullable [] next() {
                return rows.next();
            }

            @Override
            public void close() {
                try (source) {
                    rows.close();
                }
            }
        };
    }

    default Rows filter(Predicate<Object[]> test) {
        Rows kept = () -> {
            Object[] row = next();
            while (row != null && !test.test(row)) {
                row = next();
            }
            return row;
        };
        return kept.closing(this);
    }

    default Rows map(UnaryOperator<Object[]> change) {
        Rows changed = () -> {
            Object[] row = next();
            return row == null ? null : change.apply(row);
        };
        return changed.closing(this);
    }

    default Rows slice(RowRange range) {
        long[] read = {0};
        Rows sliced = () -> {
            while (read[0] < range.end()) {
                Object[] row = next();
                if (read[0]++ >= range.offset() || row == null) {
                    return row;
                }
            }
            return null;
        };
        return range.isAll() ? this : sliced.closing(this);
    }

    default Rows flatMap(Function<Object[], Rows> expand) {
        return new FlatMapRows(this, 1, 1, batch -> expand.apply(batch.get(0)));
    }

    /** Expands many rows at a time: first as many as are wanted, then more and more. */
    default Rows flatMapBatches(long wanted, Function<List<Object[]>, Rows> expand) {
        return new FlatMapRows(this, (int) Math.max(1, Math.min(wanted, FlatMapRows.BATCH)), FlatMapRows.BATCH, expand);
    }

    /** The next rows, up to a number. */
    default List<Object[]> take(long count) {
        List<Object[]> rows = new ArrayList<>();
        while (rows.size() < count) {
            Object[] row = next();
            if (row == null) {
                break;
            }
            rows.add(row);
        }
        return rows;
    }
}
