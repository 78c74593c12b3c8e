package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.KeyPaths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Streams results from entries that come in the query's order, reading their entities in batches. */
final class OrderedScan implements Match.MatchStream {
    static final int LARGEST_BATCH = 256;

    private static final int USUAL_BATCH = 24;

    private final Entries entries;
    private final QueryExecution execution;
    private final Order order;
    private final boolean exact;
    private final BooleanSupplier goOn;
    private final Deque<Fetcher.Candidate> candidates = new ArrayDeque<>(USUAL_BATCH);
    private final Deque<Match> ready = new ArrayDeque<>(1);
    private @Nullable SortBuffer cutGroup;
    private long unneeded;
    private int batch;

    /** Asks {@code goOn} before each batch, and ends early if told to. */
    OrderedScan(Entries entries, QueryExecution execution, BooleanSupplier goOn) {
        this.entries = entries;
        this.execution = execution;
        this.order = execution.plan.order();
        this.exact = execution.plan.exact();
        this.goOn = goOn;
        this.unneeded = !exact ? 0 : execution.query.isKeysOnly() ? Long.MAX_VALUE : execution.offset();
        this.batch = execution.firstPage();
        if (unneeded <= 1 && entries instanceof RangeReader only) {
            only.bringEntities();
        }
    }

    @Override
    public @Nullable Match next() {
        while (ready.isEmpty()) {
            Match inGroup = cutGroup == null ? null : cutGroup.next();
            if (inGroup != null) {
                return inGroup;
            }
            cutGroup = null;
            if (candidates.isEmpty() && !(goOn.getAsBoolean() && readBatch())) {
                return null;
            }
            Position group = candidates.getFirst().entry.cutGroup(order);
            if (group != null) {
                sortCutGroup(group);
            } else if (exact) {
                Fetcher.Candidate next = candidates.removeFirst();
                return new Match(next, next.stored, next.part);
            } else {
                List<Match> matches = new ArrayList<>(1);
                check(candidates.removeFirst(), matches::add);
                matches.sort(Match.ORDER);
                ready.addAll(matches);
            }
        }
        return ready.removeFirst();
    }

    @Override
    public boolean ascends() {
        return exact && entries instanceof RangeReader;
    }

    private boolean readBatch() {
        List<Fetcher.Candidate> toLoad = new ArrayList<>(USUAL_BATCH);
        Entry entry;
        while (candidates.size() < batch && (entry = entries.peek()) != null) {
            entries.pop();
            Fetcher.Candidate candidate = execution.fetcher.new Candidate(entry);
            if (execution.query.ancestor() != null && !execution.matcher.inScope(candidate.key())) {
                skipSubtree(candidate.key());
                continue;
            }
            candidates.add(candidate);
            if (unneeded-- <= 0 || entry.cutGroup(order) != null) {
                toLoad.add(candidate);
            }
        }
        execution.fetcher.load(toLoad);
        batch = Math.min(LARGEST_BATCH, 2 * batch);
        return !candidates.isEmpty();
    }

    /** In a tree of one kind, the children of a node are far apart, with their own descendants in between. */
    private void skipSubtree(Key key) {
        Key parent = execution.query.ancestor();
        if (order.equals(Order.BY_KEY) && parent != null && key.depth() > parent.depth() && key.isWithin(parent)) {
            ByteWriter child = KeyPaths.write(new ByteWriter(), key.path().get(parent.depth()));
            entries.seek(new Position(new byte[][] {child.put(0xFF).put(0).toArray()}));
        }
    }

    /** An entity with a list has several entries. It is a result at the one that is its position, and only there. */
    private void check(Fetcher.Candidate candidate, Consumer<Match> results) {
        for (Match match : execution.match(candidate)) {
            if (order.asIndexed(match.position()).isAt(candidate.entry.position())) {
                results.accept(match);
            }
        }
    }

    private void sortCutGroup(Position group) {
        SortBuffer sorted = execution.sortBuffer(execution.needed());
        while ((!candidates.isEmpty() || readBatch())
                && group.isAt(candidates.getFirst().entry.cutGroup(order))) {
            check(candidates.removeFirst(), sorted::add);
        }
        cutGroup = sorted;
    }
}
