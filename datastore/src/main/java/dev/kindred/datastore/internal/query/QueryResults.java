package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.LocalCatalog;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.KeyPaths;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query's results: the stored ones merged with the transaction's own writes, then distinct, offset and limit. */
public final class QueryResults implements Results {

    private Query query;
    private final QueryContext context;
    private QueryContext.OwnWrites overlay = QueryContext.OwnWrites.NONE;
    private final Runnable onClose;
    private final @Nullable QueryTrace trace;
    private final Deque<Match> written = new ArrayDeque<>(0);
    private QueryExecution execution;
    private LocalCatalog localCatalog;
    /** If there is one, it gives all results, and {@code scanned} tells whether it is at one that has yet to be taken. */
    private @Nullable ColumnScan scan;

    /** If there is one, it gives the stored results in the place of the execution. */
    private ResumedScans.@Nullable Resumed resumed;

    private boolean scanned;
    private boolean renames;
    private @Nullable Key lastScanned;
    private @Nullable Match last;
    private @Nullable Match lastWritten;
    private @Nullable TemporaryIndexes temporaryIndexes;
    private @Nullable Predicate<String> neededNames;
    private @Nullable Match nextStored;
    private boolean storedEnded;
    private @Nullable Match upcoming;
    private Cursors.Edge firstEdge = Cursors.Edge.FIRST;

    /** The latest result that was taken or skipped. */
    private @Nullable Match passed;

    private long toSkip;
    private long toGive;
    private boolean closed;
    private final boolean counts;
    private long countedUnread;

    public QueryResults(Query query, QueryContext context, Runnable onClose) {
        this(query, context, onClose, false);
    }

    private QueryResults(Query query, QueryContext context, Runnable onClose, boolean counts) {
        QueryRules.check(query);
        this.counts = counts;
        this.query = query;
        this.context = context;
        this.onClose = onClose;
        this.toGive = query.limit();
        this.localCatalog = context.localCatalog();

        try {
            this.execution = start();
        } catch (View.StaleCatalog e) {
            this.execution = start();
        }
        this.trace = !context.guards(query) || resumed != null
                ? null
                : new QueryTrace(
                        this.query, context.options(), context.expiry(), overlay.size(), execution.plan.order());
        if (trace != null) {
            trace.add(nextStored);
            context.guard(trace);
        }
    }

    /** The indexes that a query would use and lack, by its plan alone. */
    public static QueryCost foresee(Query asked, LocalCatalog localCatalog, Mode mode) {
        QueryRules.check(asked);
        if (Branch.searches(asked)) {
            return new QueryCost(0, 0, 0, List.of(), null, null);
        }
        Query query = localCatalog.resolved(asked);
        IndexPlanner planner = new IndexPlanner(query, Branch.of(query), localCatalog.forQueries(), mode);
        IndexPlan plan = planner.plan();
        return new QueryCost(
                0,
                0,
                0,
                IndexAccess.declaredIds(Objects.requireNonNullElse(plan.ordered(), List.of())),
                planner.suggestion(plan),
                planner.lacked(plan));
    }

    /** Plans and reads the first stored result, by when the view has checked its catalog. */
    private QueryExecution start() {
        if (query.kind() != null
                && Branch.searches(query)
                && context.view().catalog().features(query.kind()).search() == null) {
            // Another process may have declared it just now.
            context.view().exactCatalog();
        }
        localCatalog = context.localCatalog();
        query = localCatalog.resolved(query);
        overlay = context.overlay(query);
        context.checkSchema(query, overlay);
        QueryExecution started = new QueryExecution(
                query, context.view(), localCatalog.forQueries(), context.options(), context.expiry(), overlay.size());
        firstEdge = Objects.requireNonNullElse(started.start(), Cursors.Edge.FIRST);
        written.clear();
        countedUnread = 0;
        renames = query.kind() == null || localCatalog.renames(query.kind());
        scan = null;
        KindInfo kind = query.needed() == null || query.kind() == null
                ? null
                : localCatalog.forQueries().kind(query.kind());
        neededNames = kind == null ? null : ColumnScan.storedNames(query, kind);
        Collection<Entity> candidates = overlay.entities()
                .given(entity -> matches(entity, started).findAny().isPresent());
        if (!candidates.isEmpty()) {
            candidates.stream()
                    .flatMap(entity -> matches(entity, started))
                    .sorted(Match.ORDER)
                    .forEach(written::add);
        }
        if (!context.guards(query)) {
            started.readFromIndexes();
        }
        temporaryIndexes = started.lacksIndex() ? context.temporaryIndexes() : null;
        if (temporaryIndexes != null) {
            started.lookUpIn(temporaryIndexes, context.options().settings());
        }
        // A guarded query has to see its results, for the commit to compare them.
        if (overlay.size() == 0 && candidates.isEmpty() && !context.guards(query)) {
            scan = started.asColumnScan(counts);
            if (scan != null) {
                if (query.needed() != null) {
                    scan.onPassing(context::scanned);
                }
                scanned = toGive > 0 && scan.advance();
                return started;
            }
            if (counts && query.offset() == 0 && query.limit() == Long.MAX_VALUE) {
                countedUnread = started.countUnread().orElse(0);
            } else {
                started.skipUnread();
            }
        }
        toSkip = started.offset();
        resumed = null;
        if (overlay.size() >= ResumedScans.WORTH_RESUMING && takesFirstFew()) {
            // A scan that outlasts this query must not rest on a catalog that may turn out stale.
            started.fetcher.readPages(List.of());
            resumed = context.resumedScans().take(query, context, localCatalog.forQueries(), started.plan.order());
        }
        nextStored = resumed != null ? resumed.next(overlay.hides(), started.fetcher) : started.next();
        storedEnded = nextStored == null;
        return started;
    }

    private boolean takesFirstFew() {
        return (query.expected() > 0 || (query.limit() > 0 && query.limit() < Long.MAX_VALUE))
                && query.offset() == 0
                && query.start() == null
                && query.end() == null
                && query.projection().isEmpty();
    }

    private static Stream<Match> matches(Entity written, QueryExecution execution) {
        return execution.matcher.match(written, null).stream().filter(match -> execution.isWanted(match.position()));
    }

    private @Nullable Match nextMerged() {
        while (!storedEnded
                && (nextStored == null || (overlay.size() > 0 && overlay.hides().test(nextStored.key())))) {
            nextStored = resumed != null ? resumed.next(overlay.hides(), execution.fetcher) : execution.next();
            storedEnded = nextStored == null;
            if (trace != null) {
                trace.add(nextStored);
            }
        }
        if (nextStored == null || (!written.isEmpty() && Match.ORDER.compare(written.getFirst(), nextStored) < 0)) {
            lastWritten = written.pollFirst();
            return lastWritten;
        }
        Match match = nextStored;
        nextStored = null;
        return match;
    }

    @Override
    public boolean hasNext() {
        if (scan != null) {
            scanned = !closed && (scanned || (toGive > 0 && scan.advance()));
            if (!scanned) {
                close();
            }
            return scanned;
        }
        while (upcoming == null && !closed) {
            Match match = toGive == 0 && toSkip == 0 ? null : nextMerged();
            if (match == null) {
                close();
            } else if (!query.isDistinct()
                    || !edge().isAfter()
                    || !match.position().sharesFirst(query.projection().size(), edge().position())) {
                if (toSkip == 0) {
                    upcoming = match;
                } else {
                    toSkip--;
                    passed = match;
                }
            }
        }
        return upcoming != null;
    }

    private void take() {
        if (!hasNext()) {
            throw new NoSuchElementException("The query has no more results.");
        }
        toGive--;
        if (scan != null) {
            scanned = false;
            lastScanned = scan.key();
            execution.noteGiven();
        } else {
            last = requireNonNull(upcoming);
            upcoming = null;
            passed = last;
        }
    }

    private Cursors.Edge edge() {
        return passed == null ? firstEdge : Cursors.Edge.after(passed.position());
    }

    @Override
    public Entity next() {
        take();
        if (query.isKeysOnly()) {
            return Entity.builder(
                            scan != null ? scan.key() : requireNonNull(last).key())
                    .build();
        }
        return scan != null && neededNames != null ? shown(scan.part()) : load(neededNames);
    }

    @Override
    public Entity whole(Entity latest) {
        return neededNames == null ? latest : load(null);
    }

    /** The result that was taken last, with at least some of its properties, or else all. */
    @SuppressWarnings("ReferenceEquality") // the transaction's own entity is whole, and one from an index is not
    private Entity load(@Nullable Predicate<String> names) {
        Match match = scan != null ? null : requireNonNull(last);
        StoredEntity stored = match == null ? requireNonNull(scan).stored() : match.stored();
        boolean completes = names == null && neededNames != null && match != lastWritten;
        Entity entity = match == null || completes ? null : match.result();
        if (entity == null) {
            stored = stored != null
                    ? stored
                    : execution.fetcher.load(requireNonNull(match).key()).get(0);
            View view = execution.fetcher.view();
            entity = names == null ? stored.entity(view) : view.partOf(stored, names);
        }
        if (stored != null) {
            context.loaded(stored);
        }
        return shown(entity);
    }

    private Entity shown(Entity entity) {
        return renames ? localCatalog.shown(entity) : entity;
    }

    @Override
    public long rowsRead() {
        return execution.fetcher.indexEntries + execution.fetcher.entities;
    }

    /** Counts a query's results without building them. */
    public static long count(Query query, QueryContext context) {
        try (QueryResults results = new QueryResults(query, context, () -> {}, true)) {
            long count = results.countedUnread;
            for (; results.hasNext(); count++) {
                results.take();
            }
            return count;
        }
    }

    @Override
    public @Nullable Cursor cursor() {
        if (context.options().mode().limitsQueries() && StrictQueries.isSplit(execution.branches)) {
            return null;
        }
        if (toSkip > 0) {
            boolean unused = hasNext();
        }
        return execution.cursors.encode(
                lastScanned == null
                        ? edge()
                        : Cursors.Edge.after(
                                new Position(new byte[][] {Order.BY_KEY.keyPart(KeyPaths.encode(lastScanned))})));
    }

    @Override
    public Explanation explain() {
        return execution.explain();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            upcoming = null;
            execution.close();
            if (resumed != null) {
                resumed.release();
            }
            onClose.run();
            QueryCost cost = execution.cost();
            if (temporaryIndexes != null && cost.wasted() > 0) {
                temporaryIndexes.note(execution, cost.wasted());
            }
            context.finished(cost);
        }
    }
}
