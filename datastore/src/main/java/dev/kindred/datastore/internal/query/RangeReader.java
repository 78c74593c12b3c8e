package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Lookup;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads one range a page at a time.
 *
 * <p>Ties go by key in the order's direction, which may be the opposite of the scan's. The ties that a page holds
 * whole are turned round in memory; those that the page's end cuts through are read as a range of their own.
 */
final class RangeReader implements Entries {
    static final int LARGEST_PAGE = 1_000;

    private final RangePlan plan;
    private final Fetcher fetcher;
    private final boolean backward;
    private final boolean tiesRunAgainstScan;
    private final Deque<Entry> buffer = new ArrayDeque<>();
    private @Nullable Range remaining;
    private @Nullable Range ties;
    private @Nullable Supplier<Position> lastRead;
    private int page;
    private boolean bringsEntities;

    RangeReader(RangePlan plan, Fetcher fetcher, int firstPage) {
        this.plan = plan;
        this.fetcher = fetcher;
        this.backward = plan.backward();
        this.tiesRunAgainstScan = plan.tiesRunAgainstScan();
        this.remaining = plan.range();
        this.page = firstPage;
    }

    boolean readsEntities() {
        return plan.access().source().index() == null;
    }

    /** Says that the entity of each entry will be read. */
    void bringEntities() {
        Coverage coverage = fetcher.coverage;
        bringsEntities = !readsEntities()
                && (coverage == null || coverage.by(plan.access().source()) == null);
    }

    /** How the entries of a request name their entities, if these should come along. */
    @Nullable
    Lookup lookup(Range request, int namespace) {
        if (!bringsEntities || request.limit() > OrderedScan.LARGEST_BATCH + 1) {
            return null;
        }
        IndexSource source = plan.access().source();
        return new Lookup(
                ByteArrays.concat(Layout.entities(namespace, source.kind().id()), plan.pathStart()),
                plan.prefix().length,
                plan.access().fixed().size(),
                source.columns().size());
    }

    boolean isFullyRead() {
        return ties == null && remaining == null;
    }

    int buffered() {
        return buffer.size();
    }

    /** The next page, of a range that is not fully read. */
    Range request() {
        Range range = requireNonNull(ties == null ? remaining : ties);
        // One more row shows that the last value's ties are complete.
        int rows = ties == null && tiesRunAgainstScan ? page + 1 : page;
        return (ties == null ? backward : !backward) ? range.last(rows) : range.first(rows);
    }

    void accept(Range request, List<Row> rows) {
        page = Math.min(LARGEST_PAGE, 2 * page);
        boolean more = rows.size() == request.limit();
        List<Row> whole = rows;
        boolean turnRound = ties == null && tiesRunAgainstScan;
        if (turnRound && more) {
            Row last = rows.get(rows.size() - 1);
            byte[] group = Arrays.copyOf(last.key(), plan.pathOffset(last));
            whole = new ArrayList<>(rows);
            whole.removeIf(row -> ByteArrays.startsWith(row.key(), group));
            ties = Range.prefixed(group);
            remaining = plan.past(request, group);
        } else {
            Range rest = more ? after(request, rows.get(rows.size() - 1).key()) : null;
            if (ties == null) {
                remaining = rest;
            } else {
                ties = rest;
            }
        }
        List<Entry> entries = new ArrayList<>(whole.size());
        for (Row row : whole) {
            entries.add(new Entry(plan, row, backward));
        }
        if (turnRound) {
            entries.sort(Comparator.comparing(Entry::position));
        }
        buffer.addAll(entries);
        if (!entries.isEmpty()) {
            lastRead = entries.get(entries.size() - 1)::position;
        }
    }

    private static Range after(Range request, byte[] key) {
        return request.reverse() ? request.below(key) : request.atLeast(ByteArrays.next(key));
    }

    @Override
    public @Nullable Entry peek() {
        while (buffer.isEmpty() && !isFullyRead()) {
            fetcher.readPages(List.of(this));
        }
        return buffer.peekFirst();
    }

    @Override
    public void pop() {
        buffer.removeFirst();
    }

    @Override
    public void seek(Position target) {
        while (!buffer.isEmpty() && buffer.getFirst().position().compareTo(target) < 0) {
            buffer.removeFirst();
        }
        if (buffer.isEmpty()
                && !isFullyRead()
                && (lastRead == null || lastRead.get().compareTo(target) < 0)) {
            lastRead = () -> target;
            ties = null;
            restartAt(target.parts());
        }
    }

    /** Only ever narrows the planned range, so no position can lead outside it. */
    private void restartAt(byte[][] target) {
        byte[][] constants = plan.constants();
        byte[] group = plan.prefix();
        for (int part = 0; part < Math.min(constants.length, target.length); part++) {
            if (constants[part] == null) {
                group = ByteArrays.concat(group, Order.directed(target[part], backward));
                continue;
            }
            int order = ByteArrays.compare(constants[part], target[part]);
            if (order != 0) {
                remaining = order > 0 ? plan.from(plan.range(), group) : plan.past(plan.range(), group);
                return;
            }
        }
        boolean keyDescending = plan.order().keyDescending();
        byte[] path = target.length > constants.length ? Order.directed(target[constants.length], keyDescending) : null;
        if (path == null || path.length <= plan.pathStart().length || !ByteArrays.startsWith(path, plan.pathStart())) {
            remaining = plan.from(plan.range(), group);
            return;
        }
        byte[] row = ByteArrays.concat(group, Arrays.copyOfRange(path, plan.pathStart().length, path.length - 1));
        Range within =
                tiesRunAgainstScan ? plan.range().atLeast(group).below(ByteArrays.afterPrefix(group)) : plan.range();
        within = keyDescending ? within.below(ByteArrays.next(row)) : within.atLeast(row);
        ties = tiesRunAgainstScan ? within : null;
        remaining = tiesRunAgainstScan ? plan.past(plan.range(), group) : within;
    }

    @Override
    public List<RangeReader> readers() {
        return List.of(this);
    }
}
