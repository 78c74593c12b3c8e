package dev.kindred;

import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.Page;
import dev.kindred.internal.hibernate.query.CursorHint;
import dev.kindred.internal.hibernate.query.ExecutionRequest;
import dev.kindred.internal.hibernate.query.Statements;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Query;
import jakarta.persistence.TypedQuery;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cursors and plans for JPQL and Criteria queries. */
public final class Queries {
    /** The query hint that starts a query's results after a {@link Cursor}, or after the cursor with that text. */
    public static final String CURSOR = CursorHint.NAME_FOR_ANY_QUERY;

    private Queries() {}

    /**
     * Up to {@code size} results after {@code cursor}, or from the start if that is null. Unlike an offset, a cursor
     * costs nothing to skip to, and entities that come and go before it shift no result into another page.
     *
     * @throws IllegalArgumentException if the query has its own offset or limit, if its results do not come in the
     *     order of its first entity's attributes, or if the cursor is another query's
     */
    public static <T> Page<T> page(TypedQuery<T> query, int size, @Nullable Cursor cursor) {
        if (size < 1) {
            throw new IllegalArgumentException("A page's size must be at least 1, but is " + size + ".");
        }
        ExecutionRequest request = ExecutionRequest.paging(size, cursor);
        List<T> items = request.run(query, query::getResultList);
        return new Page<>(items, request.next(), request.hasMore());
    }

    /**
     * Declares the indexes that these JPQL or Criteria queries need, as boot does for named ones. None of them is run, and
     * their parameters need no values. In strict mode it declares nothing.
     */
    public static void declareIndexes(EntityManagerFactory factory, Collection<? extends Query> queries) {
        Statements.declareIndexes(factory, queries);
    }

    /** Runs a SELECT, and says which steps it took, which indexes it used and how much it read. */
    public static Explanation explain(Query query) {
        ExecutionRequest request = ExecutionRequest.tracing();
        request.run(query, query::getResultList);
        return request.explanation();
    }
}
