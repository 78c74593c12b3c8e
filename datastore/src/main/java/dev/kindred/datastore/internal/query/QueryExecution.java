package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.Expiry;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.spill.MemoryBudget;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan against a snapshot: the stored results between the query's cursors, in order.
 * <p>A {@link PlanChoice} first narrows the plan down by the sizes of its ranges, where the store knows those.
 * Where indexes give the order, their entries are merged and read only as far as the caller goes. Where others would
 * read fewer entities but need a sort, an {@link AdaptiveScan} chooses as it goes. The start cursor moves past each result,
 * so a change of plan repeats none. Where one range is exactly the result, the store counts and skips by itself.
 */
final class QueryExecution implements Match.MatchStream {
    private static final int DEFAULT_PAGE = 128;

    /** Fewer results are read in less time than it takes a server to be asked where they end. */
    private static final int WORTH_SKIPPING = 50;

    /** A scan reads about so many entities in the time that it takes to fetch one by its index entry. */
    private static final int SCANNED_PER_FETCH = 10;

    /** The most entries that are held to choose a plan or to rank a search. */
    private static final int MOST_HELD =
            (int) Math.min(250_000, Runtime.getRuntime().maxMemory() >> 13);

    final Query query;
    final List<Branch> branches;
    final Catalog catalog;
    final Mode mode;
    final IndexPlan plan;
    final Matcher matcher;
    final Fetcher fetcher;
    final Cursors cursors;
    final int maxRows;
    final IndexPlanner planner;

    /** The plan that the query's shape gives, by which it is told what the query lacks. */
    final IndexPlan offered;

    private final long hidden;
    private final MemoryBudget budget;
    final boolean scansColumns;
    private @Nullable SortBuffer sortBuffer;
    private final Cursors.@Nullable Edge end;
    private Cursors.@Nullable Edge start;

    /** The latest result, if {@link #start} has yet to be moved past it. */
    private @Nullable Match passed;

    private Match.@Nullable MatchStream source;
    private @Nullable List<IndexAccess> sorted;
    private @Nullable ExactRange rest;
    private long given;
    private boolean looksUp;

    /** The caller will pass over up to {@code hidden} results without counting them towards the query's limit. */
    QueryExecution(Query query, View view, Catalog catalog, QueryOptions options, Expiry expiry, long hidden) {
        this(query, view, catalog, options, expiry, hidden, null);
    }

    /** @param earlier the order of a run that this one repeats */
    QueryExecution(
            Query query,
            View view,
            Catalog catalog,
            QueryOptions options,
            Expiry expiry,
            long hidden,
            @Nullable Order earlier) {
        this.catalog = catalog;
        this.mode = options.mode();
        this.branches = Branch.of(
                query,
                query.kind() == null ? null : catalog.features(query.kind()).search());
        this.query = query;
        this.hidden = hidden;
        this.maxRows = Math.min(MOST_HELD, options.settings().maxRowsInMemory());
        this.budget = MemoryBudget.lentOrNew(options.settings());
        this.scansColumns = query.kind() != null
                && query.ancestor() == null
                && !options.mode().seesIndexedValuesOnly()
                && !Branch.searches(query)
                && !catalog.mayExpire(query.kind());
        this.planner = new IndexPlanner(query, branches, catalog, options.mode());
        IndexPlan usual = options.plans().planFor(query, options.mode(), branches, catalog, planner::plan);
        this.offered = earlier == null || earlier.equals(usual.order()) ? usual : planner.plan(earlier);
        KindInfo kind = query.kind() == null ? null : catalog.kind(query.kind());
        this.plan = earlier != null || kind == null || branches.isEmpty()
                ? offered
                : PlanChoice.of(this, kind, view.snapshot());
        this.matcher = new Matcher(
                query, branches, plan.order(), kind, options.mode(), entity -> expiry.hasExpired(entity, view));
        this.fetcher = new Fetcher(view, catalog, query.namespace());
        this.cursors = new Cursors(query, branches, plan.order());
        QueryRules.checkDistinct(query, plan.order());
        if ((query.start() != null || query.end() != null) && query.isInAnyOrder()) {
            // The order, and with it the meaning of a cursor, rests on the catalog.
            fetcher.readPages(List.of());
        }
        this.start = query.start() == null ? null : cursors.decode(query.start());
        this.end = query.end() == null ? null : cursors.decode(query.end());
    }

    /** Lets entries stand in for the entities whose values they hold. Such a result has no version. */
    void readFromIndexes() {
        fetcher.coverage = Coverage.of(query, catalog, plan, mode);
    }

    /** Has a temporary index give the results in the place of the plan, if there is one for them. */
    void lookUpIn(TemporaryIndexes indexes, Settings settings) {
        List<Iterator<?>> paths = indexes.find(this, settings);
        if (paths != null) {
            source = new LookupScan(this, paths);
            looksUp = true;
        }
    }

    /** Whether some index could serve the query better. */
    boolean lacksIndex() {
        return !offered.covered();
    }

    @Override
    public @Nullable Match next() {
        if (source == null) {
            source = plan.selective().isEmpty() ? openOrdered(() -> true) : new AdaptiveScan(this);
        }
        for (Match match; (match = source.next()) != null; ) {
            if (end != null && isPastEnd(match.position())) {
                break;
            }
            if ((given > 0 ? source.ascends() : start == null) || isPastStart(match.position())) {
                // A change of plan, or a second reading, goes on from here.
                passed = match;
                given++;
                return match;
            }
        }
        if (given == 0) {
            // A plan that read nothing has not had its catalog checked yet.
            fetcher.readPages(List.of());
        }
        source = () -> null;
        return null;
    }

    private @Nullable ExactRange exactRange() {
        return query.ancestor() == null && start() == null && end == null ? ExactRange.of(plan) : null;
    }

    /** The number of stored results, if the store can tell it without giving them. None is left to be read then. */
    OptionalLong countUnread() {
        ExactRange whole = exactRange();
        if (whole == null) {
            return OptionalLong.empty();
        }
        source = () -> null;
        return OptionalLong.of(fetcher.count(whole.plan()));
    }

    /** Has the store pass over some of the offset. The last of it is always read, for its position. */
    void skipUnread() {
        ExactRange whole = query.offset() < WORTH_SKIPPING ? null : exactRange();
        rest = whole == null
                ? null
                : whole.skipping(query.offset() - 1, fetcher.view().snapshot());
    }

    /** What the caller has to skip. */
    long offset() {
        return query.offset() - (rest == null ? 0 : rest.skipped());
    }

    /** The start cursor, until the first result has been taken. */
    Cursors.@Nullable Edge start() {
        if (passed != null) {
            start = Cursors.Edge.after(passed.position());
            passed = null;
        }
        return start;
    }

    private boolean isPastStart(Position position) {
        Cursors.Edge edge = start();
        return edge == null || edge.precedes(position);
    }

    boolean isWanted(Position position) {
        return isPastStart(position) && !isPastEnd(position);
    }

    /** A distinct result stands for its whole combination of values, whichever entity has them first by now. */
    private boolean isPastEnd(Position position) {
        return end != null
                && end.precedes(position)
                && !(query.isDistinct()
                        && end.isAfter()
                        && position.sharesFirst(query.projection().size(), end.position()));
    }

    Collection<Match> match(Fetcher.Candidate loaded) {
        return loaded.part != null ? matcher.match(loaded.part, null) : match(requireNonNull(loaded.stored));
    }

    Collection<Match> match(StoredEntity stored) {
        return matcher.match(stored.entity(fetcher.view()), stored);
    }

    /** The most results that the caller can take. */
    long needed() {
        long sum = offset() + query.limit();
        return sum < 0 || sum + hidden < 0 || query.isDistinct() ? Long.MAX_VALUE : sum + hidden;
    }

    long probablyNeeded() {
        return query.expected() == 0 ? needed() : Math.min(needed(), Math.min(maxRows, 1_000 + 4L * query.expected()));
    }

    int firstPage() {
        long rows = query.expected() > 0 ? query.expected() : needed() == Long.MAX_VALUE ? DEFAULT_PAGE : needed();
        // A scan from a cursor meets the cursor's own row first.
        return (int) Math.max(1, Math.min(RangeReader.LARGEST_PAGE, rows)) + (query.start() == null ? 0 : 1);
    }

    private Entries openMerged() {
        if (rest != null) {
            return new RangeReader(rest.plan(), fetcher, firstPage());
        }
        List<Entries> byBranch = new ArrayList<>();
        for (List<IndexAccess> accesses : requireNonNull(plan.ordered())) {
            List<Entries> inputs = new ArrayList<>(accesses.size());
            accesses.forEach(access -> inputs.add(fetcher.open(access, plan.order(), firstPage())));
            byBranch.add(inputs.size() == 1 ? inputs.get(0) : new ZigzagJoin(inputs, fetcher));
        }
        return Union.of(byBranch, fetcher);
    }

    Match.MatchStream openOrdered(BooleanSupplier goOn) {
        Entries entries = plan.order().isByRank() ? new RankedEntries(this) : openMerged();
        Cursors.Edge from = start();
        if (from != null && from.position().parts().length > 0) {
            Position cutGroup = plan.order().cutGroup(from.position());
            entries.seek(cutGroup != null ? cutGroup : plan.order().asIndexed(from.position()));
        }
        return new OrderedScan(entries, this, goOn);
    }

    List<RangeReader> openUnordered(List<IndexAccess> accesses) {
        return accesses.stream()
                .flatMap(access -> fetcher.open(access, null, DEFAULT_PAGE).readers().stream())
                .toList();
    }

    /** A scan that serves in the place of some accesses, if each of those would read the whole kind. */
    @Nullable
    ColumnScan columnScan(List<IndexAccess> accesses) {
        return scansColumns
                        && !accesses.isEmpty()
                        && accesses.stream()
                                .allMatch(access -> access.source().index() == null
                                        && access.ensures().isEmpty())
                ? new ColumnScan(this, accesses.get(0).source())
                : null;
    }

    /** A scan that gives the stored results in the place of {@link #next}, if that would decode much for nothing. */
    @Nullable
    ColumnScan asColumnScan(boolean counts) {
        boolean pays = !plan.covered()
                || (!counts && (query.needed() != null || query.isKeysOnly()) && probablyNeeded() == Long.MAX_VALUE);
        return scansColumns
                        && pays
                        && !looksUp
                        && plan.ordered() != null
                        && plan.selective().isEmpty()
                        && plan.order().equals(Order.BY_KEY)
                        && query.projection().isEmpty()
                        && query.offset() == 0
                        && start() == null
                        && end == null
                ? columnScan(plan.ordered().stream().flatMap(List::stream).toList())
                : null;
    }

    /** Counts a result that such a scan has given. */
    void noteGiven() {
        given++;
    }

    /** A buffer in the place of the last. */
    SortBuffer sortBuffer(long keep) {
        close();
        sortBuffer = new SortBuffer(this::isWanted, keep, query.isKeysOnly(), budget);
        return sortBuffer;
    }

    /** Gives back the memory and the temporary file of any sort. */
    void close() {
        if (sortBuffer != null) {
            sortBuffer.close();
        }
    }

    void sortsInMemory(List<IndexAccess> accesses) {
        sorted = accesses;
    }

    @Nullable
    Index suggestion() {
        return planner.suggestion(offered);
    }

    QueryCost cost() {
        long withIndex = query.isKeysOnly() ? given / 2 : given * SCANNED_PER_FETCH;
        return new QueryCost(
                fetcher.indexEntries,
                fetcher.entities,
                fetcher.entities + fetcher.indexEntries / SCANNED_PER_FETCH - withIndex,
                IndexAccess.declaredIds(accessesRead()),
                suggestion(),
                planner.lacked(offered));
    }

    private List<List<IndexAccess>> accessesRead() {
        return sorted != null
                ? sorted.stream().map(List::of).toList()
                : plan.ordered() != null
                        ? plan.ordered()
                        : plan.selective().get(0).stream().map(List::of).toList();
    }

    Explanation explain() {
        if (looksUp) {
            return new Explanation("temporary index, filter", List.of(), 0, fetcher.entities, suggestion());
        }
        List<List<IndexAccess>> read = accessesRead();
        String steps = read.stream()
                .map(accesses -> accesses.stream().map(IndexAccess::toString).collect(joining(" zigzag ")))
                .distinct()
                .collect(joining(" merged with "));
        return new Explanation(
                (steps.isEmpty() ? "nothing to read" : steps)
                        + (plan.covered() ? "" : ", filter")
                        + (sorted == null && plan.ordered() != null ? "" : ", sort in memory"),
                read.stream()
                        .flatMap(List::stream)
                        .map(access -> access.source().index())
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList(),
                fetcher.indexEntries,
                fetcher.entities,
                suggestion());
    }
}
