package dev.kindred.internal.hibernate.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.hibernate.sql.SqlExecutor;
import java.lang.reflect.Array;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.hibernate.ScrollMode;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.query.spi.ScrollableResultsImplementor;
import org.hibernate.sql.exec.spi.ExecutionContext;
import org.hibernate.sql.exec.spi.JdbcParameterBindings;
import org.hibernate.sql.exec.spi.JdbcSelect;
import org.hibernate.sql.exec.spi.JdbcSelectExecutor;
import org.hibernate.sql.results.spi.ListResultsConsumer;
import org.hibernate.sql.results.spi.ResultsConsumer;
import org.hibernate.sql.results.spi.RowTransformer;
import org.hibernate.sql.results.spi.SingleResultConsumer;
import org.hibernate.stat.spi.StatisticsImplementor;
import org.jspecify.annotations.Nullable;

/** Runs plans where Hibernate would send SQL, and hands on what really is SQL. */
final class PlanExecutor implements JdbcSelectExecutor {
    private volatile @Nullable SqlExecutor sql;

    /** Made at the first use, which most units never come to. If two threads make one each, either serves. */
    SqlExecutor sql() {
        SqlExecutor known = sql;
        if (known == null) {
            known = new SqlExecutor();
            sql = known;
        }
        return known;
    }

    private static <R> SelectExecution<R> selection(
            JdbcSelect select, ExecutionContext context, RowTransformer<R> transformer) {
        return new SelectExecution<>(requireNonNull(QueryHooks.planIn(select)), context, transformer);
    }

    private static void refuseCursors(QueryOptions options) {
        if (options.getResultListTransformer() instanceof ExecutionRequest || CursorHint.in(options) != null) {
            throw new IllegalArgumentException(
                    "The query runs as SQL, so it has no cursors and no explanation. Page it with setFirstResult, and see its plan with SQL's EXPLAIN.");
        }
    }

    private static boolean isSql(JdbcSelect select) {
        return QueryHooks.planIn(select) == null;
    }

    /** Hibernate's own reader, not the transformer, gives a row the class of array that the query asks for. */
    private static <R> RowTransformer<R> typedArrays(RowTransformer<R> transformer, @Nullable Class<R> type) {
        if (type == null || !type.isArray() || type == Object[].class) {
            return transformer;
        }
        return row -> {
            R result = transformer.transformRow(row);
            if (result != row) {
                return result;
            }
            Object typed = Array.newInstance(type.getComponentType(), row.length);
            for (int i = 0; i < row.length; i++) {
                Array.set(typed, i, row[i]);
            }
            return type.cast(typed);
        };
    }

    @Override
    public <R> List<R> list(
            JdbcSelect select,
            JdbcParameterBindings bindings,
            ExecutionContext context,
            RowTransformer<R> transformer,
            Class<R> resultType,
            ListResultsConsumer.UniqueSemantic uniqueness,
            int estimate) {
        if (isSql(select)) {
            refuseCursors(context.getQueryOptions());
            return sql().list(select, bindings, context, transformer, resultType, uniqueness, estimate);
        }
        long start = System.nanoTime();
        List<R> results = selection(select, context, typedArrays(transformer, resultType))
                .list(uniqueness != ListResultsConsumer.UniqueSemantic.NONE);
        StatisticsImplementor statistics = context.getSession().getFactory().getStatistics();
        if (statistics.isStatisticsEnabled()) {
            statistics.queryExecuted(
                    context.getQueryIdentifier(""),
                    results.size(),
                    TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        }
        return results;
    }

    @Override
    public <R> ScrollableResultsImplementor<R> scroll(
            JdbcSelect select,
            ScrollMode mode,
            JdbcParameterBindings bindings,
            ExecutionContext context,
            RowTransformer<R> transformer,
            int estimate) {
        if (isSql(select)) {
            refuseCursors(context.getQueryOptions());
            return sql().scroll(select, mode, bindings, context, transformer, estimate);
        }
        return selection(select, context, transformer).scroll(mode);
    }

    /** Hibernate comes this way for the one result of a count. */
    @Override
    @SuppressWarnings("unchecked") // that consumer gives its row type
    public <T, R> T executeQuery(
            JdbcSelect select,
            JdbcParameterBindings bindings,
            ExecutionContext context,
            RowTransformer<R> transformer,
            Class<R> resultType,
            StatementCreator statements,
            ResultsConsumer<T, R> consumer) {
        if (isSql(select)) {
            return sql().executeQuery(select, bindings, context, transformer, resultType, statements, consumer);
        }
        SelectExecution<R> selection = selection(select, context, transformer);
        if (!(consumer instanceof SingleResultConsumer)) {
            throw NoSql.refusal("a consumer of JDBC results");
        }
        return (T) selection.list(false).get(0);
    }
}
