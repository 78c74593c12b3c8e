package dev.kindred.internal.hibernate.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Explanation;
import dev.kindred.internal.plan.Trace;
import jakarta.persistence.Query;
import java.util.List;
import java.util.function.Supplier;
import org.hibernate.query.ResultListTransformer;
import org.hibernate.query.spi.MutableQueryOptions;
import org.jspecify.annotations.Nullable;

/**
 * Asks one run of a query for a page or a trace, and takes the answer. It reaches the executor as the query's result
 * list transformer, the one object of the caller's that Hibernate hands on.
 */
public final class ExecutionRequest implements ResultListTransformer<Object> {
    /** The results that a page has; 0 if no page is asked for. */
    final int size;

    final @Nullable Trace trace;
    private @Nullable Cursor cursor;
    private boolean hasMore;
    private @Nullable ResultListTransformer<Object> replaced;

    private ExecutionRequest(int size, @Nullable Cursor cursor, @Nullable Trace trace) {
        this.size = size;
        this.cursor = cursor;
        this.trace = trace;
    }

    public static ExecutionRequest paging(int size, @Nullable Cursor cursor) {
        return new ExecutionRequest(size, cursor, null);
    }

    public static ExecutionRequest tracing() {
        return new ExecutionRequest(0, null, new Trace());
    }

    @SuppressWarnings("unchecked") // a transformer is given its own query's results
    public <T> T run(Query query, Supplier<T> results) {
        MutableQueryOptions options = KindredQuery.optionsOf(query);
        if (size > 0 && options.hasLimit()) {
            throw limited();
        }
        replaced = (ResultListTransformer<Object>) options.getResultListTransformer();
        options.setResultListTransformer(this);
        try {
            return results.get();
        } finally {
            options.setResultListTransformer(replaced);
        }
    }

    static IllegalArgumentException limited() {
        return new IllegalArgumentException(
                "A page has its own start and size. Take the offset and limit off the query.");
    }

    @Override
    public List<Object> transformList(List<Object> results) {
        return replaced == null ? results : replaced.transformList(results);
    }

    void endPage(@Nullable Cursor next, boolean more) {
        cursor = next;
        hasMore = more;
    }

    /** Where the page starts, and once it has been read, where the next one does. */
    public @Nullable Cursor next() {
        return cursor;
    }

    public boolean hasMore() {
        return hasMore;
    }

    public Explanation explanation() {
        return requireNonNull(trace).explanation();
    }
}
