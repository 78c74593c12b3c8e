package dev.kindred.internal.hibernate.sql;

import dev.kindred.internal.hibernate.session.SessionWork;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.query.results.ResultSetMapping;
import org.hibernate.sql.exec.internal.JdbcOperationQueryMutationNative;
import org.hibernate.sql.exec.internal.JdbcSelectExecutorStandardImpl;
import org.hibernate.sql.exec.internal.StandardJdbcMutationExecutor;
import org.hibernate.sql.exec.spi.Callback;
import org.hibernate.sql.exec.spi.ExecutionContext;
import org.hibernate.sql.exec.spi.JdbcMutationExecutor;
import org.hibernate.sql.exec.spi.JdbcOperationQueryMutation;
import org.hibernate.sql.exec.spi.JdbcParameterBindings;
import org.hibernate.sql.exec.spi.JdbcSelect;
import org.hibernate.sql.exec.spi.LoadedValuesCollector;
import org.hibernate.sql.results.internal.ResultsHelper;
import org.hibernate.sql.results.internal.RowProcessingStateStandardImpl;
import org.hibernate.sql.results.jdbc.internal.DeferredResultSetAccess;
import org.hibernate.sql.results.jdbc.internal.JdbcValuesResultSetImpl;
import org.hibernate.sql.results.jdbc.internal.JdbcValuesSourceProcessingStateStandardImpl;
import org.hibernate.sql.results.jdbc.spi.JdbcValues;
import org.hibernate.sql.results.jdbc.spi.JdbcValuesMapping;
import org.hibernate.sql.results.jdbc.spi.JdbcValuesSourceProcessingOptions;
import org.hibernate.sql.results.spi.ResultsConsumer;
import org.hibernate.sql.results.spi.RowReader;
import org.hibernate.sql.results.spi.RowTransformer;
import org.hibernate.stat.spi.StatisticsImplementor;
import org.jspecify.annotations.Nullable;

/**
 * Hibernate's executors of SQL, on the entities' tables. Hibernate's own take the session's connection, which is the
 * application's database or none. Binding parameters and making results from rows remain Hibernate's work.
 */
public final class SqlExecutor extends JdbcSelectExecutorStandardImpl implements JdbcMutationExecutor {

    private static final JdbcValuesSourceProcessingOptions QUERY = new JdbcValuesSourceProcessingOptions() {
        @Override
        public @Nullable Object getEffectiveOptionalObject() {
            return null;
        }

        @Override
        public @Nullable String getEffectiveOptionalEntityName() {
            return null;
        }

        @Override
        public @Nullable Object getEffectiveOptionalId() {
            return null;
        }

        @Override
        public boolean shouldReturnProxies() {
            return true;
        }
    };

    private final ResultMappings mappings = new ResultMappings();

    @Override
    public <T, R> T executeQuery(
            JdbcSelect select,
            JdbcParameterBindings bindings,
            ExecutionContext context,
            @Nullable RowTransformer<R> transformer,
            Class<R> resultType,
            int estimate,
            StatementCreator unused,
            ResultsConsumer<T, R> consumer) {
        SharedSessionContractImplementor session = context.getSession();
        PersistenceContext instances = session.getPersistenceContextInternal();
        boolean readOnly = instances.isDefaultReadOnly();
        instances.setDefaultReadOnly(
                Objects.requireNonNullElse(context.getQueryOptions().isReadOnly(), readOnly));
        long start = System.nanoTime();
        try {
            // The rows and what they lead to come from one snapshot.
            T result = SessionWork.of(session).read(work -> {
                LoadedValuesCollector locked = select.getLoadedValuesCollectorFactory() == null
                        ? null
                        : select.getLoadedValuesCollectorFactory().build();
                T consumed = consume(
                        rows(select, bindings, context, estimate), locked, context, transformer, resultType, consumer);
                // Where one statement cannot lock its rows, Hibernate locks them with further queries.
                select.performPostActions(true, null, null, context, locked);
                return consumed;
            });
            StatisticsImplementor statistics = session.getFactory().getStatistics();
            if (statistics.isStatisticsEnabled() && context.hasQueryExecutionToBeAddedToStatistics()) {
                statistics.queryExecuted(
                        context.getQueryIdentifier(select.getSqlString()),
                        result instanceof List<?> list ? list.size() : -1,
                        TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
            }
            return result;
        } finally {
            instances.setDefaultReadOnly(readOnly);
        }
    }

    private JdbcValues rows(JdbcSelect select, JdbcParameterBindings bindings, ExecutionContext context, int estimate) {
        LoadedFromRows loaded = new LoadedFromRows();
        Callback callback = context.getCallback();
        if (callback != null) {
            callback.registerAfterLoadAction(loaded);
        }
        int type = context.isScrollResult() ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY;
        DeferredResultSetAccess access = new DeferredResultSetAccess(
                select,
                bindings,
                context,
                (running, sql) -> new SessionSql(running.getSession(), loaded)
                        .prepare(sql, type, !(select.getJdbcValuesMappingProducer() instanceof ResultSetMapping)),
                estimate);
        try {
            JdbcValuesMapping mapping = mappings.resolve(
                    select.getJdbcValuesMappingProducer(),
                    select.getSqlString(),
                    access,
                    access.getResultSet(),
                    context.getSession());
            return new JdbcValuesResultSetImpl(
                    access, null, access.getFinalSql(), context.getQueryOptions(), false, mapping, null, context);
        } catch (SQLException e) {
            access.release();
            throw context.getSession()
                    .getJdbcServices()
                    .getSqlExceptionHelper()
                    .convert(e, "Unable to read the result's columns");
        } catch (RuntimeException e) {
            access.release();
            throw e;
        }
    }

    private static <T, R> T consume(
            JdbcValues values,
            @Nullable LoadedValuesCollector locked,
            ExecutionContext context,
            @Nullable RowTransformer<R> transformer,
            Class<R> resultType,
            ResultsConsumer<T, R> consumer) {
        SharedSessionContractImplementor session = context.getSession();
        JdbcValuesSourceProcessingStateStandardImpl state =
                new JdbcValuesSourceProcessingStateStandardImpl(locked, QUERY, context);
        RowReader<R> reader = ResultsHelper.createRowReader(
                session.getFactory(),
                transformer != null ? transformer : getRowTransformer(context, values),
                resultType,
                values);
        return consumer.consume(
                values,
                session,
                QUERY,
                state,
                new RowProcessingStateStandardImpl(state, context, reader, values),
                reader);
    }

    @Override
    public int execute(
            JdbcOperationQueryMutation mutation,
            JdbcParameterBindings bindings,
            Function<String, PreparedStatement> unused,
            BiConsumer<Integer, PreparedStatement> expectation,
            ExecutionContext context) {
        return StandardJdbcMutationExecutor.INSTANCE.execute(
                mutation,
                bindings,
                sql -> new SessionSql(context.getSession())
                        .prepare(
                                sql,
                                ResultSet.TYPE_FORWARD_ONLY,
                                !(mutation instanceof JdbcOperationQueryMutationNative)),
                expectation,
                context);
    }
}
