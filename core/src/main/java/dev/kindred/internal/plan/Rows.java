package dev.kindred.internal.plan;

import dev.kindred.datastore.internal.spill.ExternalSorter;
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
        return new FirstRow(row);
    }

    /** The one row with which each run of a query starts. A subquery runs often, so its first step skips the batching. */
    final class FirstRow implements Rows {
        private Object @Nullable [] row;

        private FirstRow(Object[] row) {
            this.row = row;
        }

        @Override
        public Object @Nullable [] next() {
            Object[] given = row;
            row = null;
            return given;
        }

        @Override
        public Rows map(UnaryOperator<Object[]> change) {
            Object[] only = next();
            return only == null ? NONE : single(change.apply(only));
        }

        @Override
        public Rows flatMapBatches(long wanted, Function<List<Object[]>, Rows> expand) {
            Object[] only = next();
            return only == null ? NONE : expand.apply(Collections.singletonList(only));
        }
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

    /** These rows as a sorter gives them. They are all read when the first is asked for. */
    default Rows sortedBy(ExternalSorter sorter) {
        Rows input = this;
        return new Rows() {
            private boolean read;

            @Override
            public Object @Nullable [] next() {
                for (Object[] row; !read && (row = input.next()) != null; ) {
                    sorter.add(row);
                }
                read = true;
                return sorter.next();
            }

            @Override
            public void close() {
                try (input) {
                    sorter.close();
                }
            }
        };
    }

    /** These rows, which do something more when they are closed. */
    default Rows closing(Runnable action) {
        return new DerivedRows(this) {
            @Override
            public Object @Nullable [] next() {
                return source.next();
            }

            @Override
            public void close() {
                try {
                    source.close();
                } finally {
                    action.run();
                }
            }
        };
    }

    /** Rows that come from others, and close those. */
    abstract class DerivedRows implements Rows {
        final Rows source;

        DerivedRows(Rows source) {
            this.source = source;
        }

        @Override
        public void close() {
            source.close();
        }
    }

    default Rows filter(Predicate<Object[]> test) {
        return new DerivedRows(this) {
            @Override
            public Object @Nullable [] next() {
                Object[] row = source.next();
                while (row != null && !test.test(row)) {
                    row = source.next();
                }
                return row;
            }
        };
    }

    default Rows map(UnaryOperator<Object[]> change) {
        return new DerivedRows(this) {
            @Override
            public Object @Nullable [] next() {
                Object[] row = source.next();
                return row == null ? null : change.apply(row);
            }
        };
    }

    default Rows slice(RowRange range) {
        if (range.isAll()) {
            return this;
        }
        return new DerivedRows(this) {
            private long read;

            @Override
            public Object @Nullable [] next() {
                while (read < range.end()) {
                    Object[] row = source.next();
                    if (read++ >= range.offset() || row == null) {
                        return row;
                    }
                }
                return null;
            }
        };
    }

    default Rows flatMap(Function<Object[], Rows> expand) {
        return new FlatMapRows(this, () -> {
            Object[] row = next();
            return row == null ? null : expand.apply(row);
        });
    }

    /** Expands many rows at a time: first as many as are wanted, then more and more. */
    default Rows flatMapBatches(long wanted, Function<List<Object[]>, Rows> expand) {
        return FlatMapRows.ofBatches(this, wanted, expand);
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
