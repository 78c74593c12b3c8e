package dev.kindred.internal.hibernate.query;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.Cursor;
import dev.kindred.internal.hibernate.query.compile.CompiledSelect;
import dev.kindred.internal.hibernate.session.Locks;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Plan;
import dev.kindred.internal.plan.Planner;
import dev.kindred.internal.plan.Rows;
import dev.kindred.internal.plan.Run;
import dev.kindred.internal.plan.Window;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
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

/** One execution of a SELECT, as a list, a page or a scroll. */
final class Selection<R> {

    private final PlannedSelect select;
    private final CompiledSelect compiled;
    private final ExecutionContext context;
    private final SharedSessionContractImplementor session;
    private final QueryOptions options;
    private final @Nullable Probe probe;
    private final ResultBuilder<R> builder;

    Selection(PlannedSelect select, ExecutionContext context, RowTransformer<R> transformer) {
        this.select = select;
        this.compiled = select.compiled();
        this.context = context;
        this.session = context.getSession();
        this.options = context.getQueryOptions();
        this.probe = options.getResultListTransformer() instanceof Probe given ? given : null;
        this.builder = new ResultBuilder<>(compiled, session, options, transformer);
    }

    private Run start(UnitOfWork work) {
        Run run = select.parameters().start(work, context.getQueryParameterBindings(), options, session);
        if (options.getLockOptions().getLockMode().greaterThan(LockMode.READ)) {
            work.useCache(CacheUse.BYPASS);
        } else if (Boolean.TRUE.equals(options.isResultCachingEnabled())) {
            run.cacheResults();
        }
        run.traceTo(probe == null ? null : probe.trace);
        run.startAt(probe != null && probe.next() != null ? probe.next() : CursorHint.in(options));
        if (options.getLockOptions().getLockMode().isPessimistic()
                && compiled.outputs().stream().noneMatch(output -> output.model() instanceof ValueModel.Reference)) {
            run.lockWhatIsRead(Locks.isExclusive(options.getLockOptions().getLockMode()));
        }
        return run;
    }

    private Object[] emptyRow() {
        return new Object[compiled.frame().width()];
    }

    private Window window(Run run) {
        Limit limit = options.peekOriginalLimit();
        return limit == null || limit.isEmpty()
                ? compiled.plan().window(emptyRow(), run)
                : new Window(
                        limit.getFirstRowJpa(), limit.getMaxRows() == null ? Window.UNLIMITED : limit.getMaxRows());
    }

    private Window listedWindow(Run run) {
        Window window = window(run);
        return window.equals(Window.ALL) || !select.isPagedByHibernate(options) ? window : Window.ALL;
    }

    private Rows open(Run run, Window window) {
        Plan plan = run.start() == null ? compiled.plan() : compiled.pagedPlan();
        return compiled.resultKey().isEmpty()
                ? plan.open(emptyRow(), run, window)
                : new FetchJoinRows(plan, emptyRow(), compiled.resultKey(), window, run);
    }

    /** @param once whether an entity that several rows give is one result */
    @SuppressWarnings("unchecked") // a transformer is given its own query's results
    List<R> list(boolean once) {
        List<R> results = failingTransaction(() -> SessionWork.of(session).read(work -> {
            Run run = start(work);
            List<Object[]> found = probe != null && probe.size > 0 ? page(probe, run) : all(run);
            return work.loadResults(run.isCached(), () -> builder.build(found, found, once, work));
        }));
        ResultListTransformer<R> transformer = (ResultListTransformer<R>) options.getResultListTransformer();
        return transformer == null ? results : transformer.transformList(results);
    }

    private List<Object[]> all(Run run) {
        try (Rows rows = open(run, listedWindow(run))) {
            return rows.take(Window.UNLIMITED);
        }
    }

    /** As JPA asks, any failure but a timeout marks the transaction for rollback. */
    private List<R> failingTransaction(Supplier<List<R>> read) {
        try {
            return SessionWork.timed(options, read);
        } catch (PersistenceException e) {
            if (!(e instanceof jakarta.persistence.QueryTimeoutException)) {
                session.markForRollbackOnly();
            }
            throw NoSql.asFromDatabase(e);
        }
    }

    /** A page ends between two of the first entities, since a cursor cannot point among the rows of one. */
    private List<Object[]> page(Probe asked, Run run) {
        if (!window(run).equals(Window.ALL)) {
            throw Probe.limited();
        }
        List<Object[]> found = new ArrayList<>();
        Cursor position = null;
        int count = 0;
        try (Rows rows = compiled.pagedPlan().open(emptyRow(), run, new Window(0, Window.UNLIMITED, asked.size + 1L))) {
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
            asked.endPage(position != null ? position : run.start(), row != null);
        }
        return found;
    }

    /** Each result is made when it is reached, since the caller may clear the session at any time. */
    ResultScroll<R> scroll(ScrollMode mode) {
        SessionWork.Lease lease = SessionWork.of(session).lease();
        Rows rows;
        try {
            rows = SessionWork.timed(
                    options,
                    () -> lease.read(work -> {
                        Run run = start(work);
                        return open(run, window(run));
                    }));
        } catch (RuntimeException e) {
            lease.close();
            throw e;
        }

        ResultScroll<R> scroll = new ResultScroll<>(mode, new ResultScroll.Feed<>() {
            @Override
            public List<R> more() {
                session.checkOpen();
                return failingTransaction(() -> lease.read(work -> nextResults(rows, work)));
            }

            @Override
            public void close() {
                try (lease) {
                    rows.close();
                }
            }
        });
        if (!session.isTransactionInProgress()) {
            session.getEventListenerManager().addListener(new Closer(scroll));
        }
        return scroll;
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
