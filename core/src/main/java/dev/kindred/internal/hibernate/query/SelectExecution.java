package dev.kindred.internal.hibernate.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.LockRequest;
import dev.kindred.internal.hibernate.query.compile.CompiledSelect;
import dev.kindred.internal.hibernate.session.Failures;
import dev.kindred.internal.hibernate.session.Locks;
import dev.kindred.internal.hibernate.session.ReadScope;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.plan.ExecutionState;
import dev.kindred.internal.plan.Plan;
import dev.kindred.internal.plan.Planner;
import dev.kindred.internal.plan.RowRange;
import dev.kindred.internal.plan.Rows;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.PersistenceException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.LockMode;
import org.hibernate.ScrollMode;
import org.hibernate.SessionEventListener;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.query.ResultListTransformer;
import org.hibernate.query.spi.Limit;
import org.hibernate.query.spi.QueryOptions;
import org.hibernate.sql.exec.spi.ExecutionContext;
import org.hibernate.sql.results.spi.RowTransformer;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a SELECT, as a list, a page or a scroll. It opens the plan in the session's transaction, or else on
 * a snapshot, and has a {@link ResultBuilder} turn the rows into results.
 */
final class SelectExecution<R> {

    private final PlannedSelect select;
    private final CompiledSelect compiled;
    private final ExecutionContext context;
    private final SharedSessionContractImplementor session;
    private final QueryOptions options;
    private final @Nullable ExecutionRequest request;
    private final ResultBuilder<R> builder;
    private final @Nullable LockRequest lock;

    SelectExecution(PlannedSelect select, ExecutionContext context, RowTransformer<R> transformer) {
        this.select = select;
        this.compiled = select.compiled();
        this.context = context;
        this.session = context.getSession();
        this.options = context.getQueryOptions();
        this.request = options.getResultListTransformer() instanceof ExecutionRequest given ? given : null;
        this.builder = new ResultBuilder<>(compiled, session, options, transformer);
        this.lock = session.isTransactionInProgress() ? Locks.request(options.getLockOptions()) : null;
    }

    private ExecutionState start(UnitOfWork work) {
        ExecutionState state = select.parameters().start(work, context.getQueryParameterBindings(), options, session);
        if (options.getLockOptions().getLockMode().greaterThan(LockMode.READ)) {
            work.useCache(CacheUse.BYPASS);
        } else if (Boolean.TRUE.equals(options.isResultCachingEnabled())) {
            state.cacheResults();
        }
        state.traceTo(request == null ? null : request.trace);
        state.startAt(request != null && request.next() != null ? request.next() : CursorHint.in(options));
        return state;
    }

    private Plan plan(boolean paging) {
        return lock != null ? compiled.lockingPlan(paging).plan() : paging ? compiled.pagedPlan() : compiled.plan();
    }

    private List<Object[]> locked(UnitOfWork work, Function<ExecutionState, List<Object[]>> read) {
        Cursor from = start(work).start();
        return new LockingSelect(
                        compiled.lockingPlan(false).targets(), requireNonNull(lock), work, SessionWork.mapping(session))
                .rows(
                        () -> {
                            ExecutionState state = start(work);
                            state.startAt(from);
                            return state;
                        },
                        read);
    }

    private Object[] emptyRow() {
        return new Object[compiled.layout().width()];
    }

    private RowRange range(ExecutionState state) {
        Limit limit = options.peekOriginalLimit();
        return limit == null || limit.isEmpty()
                ? compiled.plan().range(emptyRow(), state)
                : new RowRange(
                        limit.getFirstRowJpa(), limit.getMaxRows() == null ? RowRange.UNLIMITED : limit.getMaxRows());
    }

    private RowRange listedRange(ExecutionState state) {
        RowRange range = range(state);
        return range.equals(RowRange.ALL) || !select.isPagedByHibernate(options) ? range : RowRange.ALL;
    }

    private Rows open(ExecutionState state, RowRange range) {
        Plan plan = plan(state.start() != null);
        return compiled.resultKey().isEmpty()
                ? plan.run(emptyRow(), state, range)
                : new FetchJoinRows(plan, emptyRow(), compiled.resultKey(), range, state);
    }

    /** @param once whether an entity that several rows give is one result */
    @SuppressWarnings("unchecked") // a transformer is given its own query's results
    List<R> list(boolean once) {
        List<R> results = failingTransaction(() -> SessionWork.of(session).read(work -> {
            ExecutionState state = start(work);
            Function<ExecutionState, List<Object[]>> read =
                    run -> request != null && request.size > 0 ? page(request, run) : all(run, listedRange(run));
            List<Object[]> found = lock == null ? read.apply(state) : locked(work, read);
            return work.loadResults(state.isCached(), () -> builder.build(found, found, once, work));
        }));
        ResultListTransformer<R> transformer = (ResultListTransformer<R>) options.getResultListTransformer();
        return transformer == null ? results : transformer.transformList(results);
    }

    private List<Object[]> all(ExecutionState state, RowRange range) {
        try (Rows rows = open(state, range)) {
            return rows.take(RowRange.UNLIMITED);
        }
    }

    /** As JPA asks, any failure but a timeout marks the transaction for rollback. */
    private List<R> failingTransaction(Supplier<List<R>> read) {
        try {
            return Parameters.timed(options, read);
        } catch (PersistenceException e) {
            if (!(e instanceof jakarta.persistence.QueryTimeoutException) && !Failures.isLockTimeout(e)) {
                session.markForRollbackOnly();
            }
            throw NoSql.asFromDatabase(e);
        }
    }

    /** A page ends between two of the first entities, since a cursor cannot point among the rows of one. */
    private List<Object[]> page(ExecutionRequest asked, ExecutionState state) {
        if (!range(state).equals(RowRange.ALL)) {
            throw ExecutionRequest.limited();
        }
        List<Object[]> found = new ArrayList<>();
        Cursor position = null;
        int count = 0;
        try (Rows rows = plan(true).run(emptyRow(), state, new RowRange(0, RowRange.UNLIMITED, asked.size + 1L))) {
            Object[] row = rows.next();
            for (; row != null; row = rows.next()) {
                if (!(row[row.length - 1] instanceof Cursor after)) {
                    throw Planner.noCursor("has OR, IN or <>, which get no cursor in strict mode");
                }
                if (!after.equals(position) && count++ == asked.size) {
                    break;
                }
                position = after;
                found.add(row);
            }
            asked.endPage(position != null ? position : state.start(), row != null);
        }
        return found;
    }

    /** Each result is made when it is reached, since the caller may clear the session at any time. */
    ResultScroll<R> scroll(ScrollMode mode) {
        if (lock != null) {
            return lockedScroll(mode);
        }
        ReadScope scope = SessionWork.of(session).readScope();
        Rows rows;
        try {
            rows = Parameters.timed(
                    options,
                    () -> scope.read(work -> {
                        ExecutionState state = start(work);
                        return open(state, range(state));
                    }));
        } catch (RuntimeException e) {
            scope.close();
            throw e;
        }

        ResultScroll<R> scroll = new ResultScroll<>(mode, new ResultScroll.ResultSource<>() {
            @Override
            public List<R> more() {
                session.checkOpen();
                return failingTransaction(() -> scope.read(work -> nextResults(rows, work)));
            }

            @Override
            public void close() {
                try (scope) {
                    rows.close();
                }
            }
        });
        if (!session.isTransactionInProgress()) {
            session.getEventListenerManager().addListener(new Closer(scroll));
        }
        return scroll;
    }

    /** All results are locked before the first is given, as a database server does. */
    private ResultScroll<R> lockedScroll(ScrollMode mode) {
        ReadScope scope = SessionWork.of(session).readScope();
        Deque<Object[]> rows;
        try {
            rows = new ArrayDeque<>(Parameters.timed(
                    options, () -> scope.read(work -> locked(work, state -> all(state, range(state))))));
        } catch (PersistenceException e) {
            throw session.getExceptionConverter().convert(e);
        }
        return new ResultScroll<>(mode, new ResultScroll.ResultSource<>() {
            @Override
            public List<R> more() {
                session.checkOpen();
                // The rows of one result of a fetch join may lie anywhere.
                boolean joined = !compiled.resultKey().isEmpty();
                List<Object[]> next = Stream.generate(rows::remove)
                        .limit(joined ? rows.size() : Math.min(1, rows.size()))
                        .toList();
                return failingTransaction(
                        () -> scope.read(work -> builder.build(next, joined ? next : List.of(), joined, work)));
            }

            @Override
            public void close() {
                scope.close();
            }
        });
    }

    private List<R> nextResults(Rows rows, UnitOfWork work) {
        if (rows instanceof FetchJoinRows joined) {
            List<Object[]> cluster = joined.nextCluster();
            return builder.build(joined.firstOfEach(cluster), cluster, false, work);
        }
        return builder.build(rows.take(1), List.of(), false, work);
    }

    /** Gives back the snapshot of results that are left open, when their session ends. */
    private record Closer(ResultScroll<?> scroll) implements SessionEventListener {
        @Override
        public void end() {
            scroll.cutOff();
        }
    }
}
