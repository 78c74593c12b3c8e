package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Lookup;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.ReadAhead;
import dev.kindred.datastore.spi.ReadAheadBuffer;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One read-only database transaction. It takes a connection at its first read. Every SELECT has a LIMIT, without which
 * MySQL's sql_select_limit would silently cut it short.
 */
final class JdbcSnapshot implements Snapshot, ReadAhead {
    /** More keys than this are no lead-in to what a hint expects. */
    private static final int KEYS_WITH_HINTS = 4;

    /** A few ranges tend to be long ones of an index, and many the short ones of a batch's children. */
    private static final int MANY_RANGES = 9;

    private final Table table;
    private final Supplier<BorrowedConnection> source;

    private final AtomicReference<@Nullable BorrowedConnection> connection = new AtomicReference<>();
    private final ReadAheadBuffer known = new ReadAheadBuffer();
    private List<Range> expected = List.of();
    private RangeSelect.@Nullable Followed followed;
    private boolean ending;

    JdbcSnapshot(Table table, Supplier<BorrowedConnection> source) {
        this.table = table;
        this.source = source;
    }

    @Override
    public @Nullable ReadAhead readAhead() {
        return table.dialect().isRemote() ? this : null;
    }

    @Override
    public void expect(List<Range> ranges) {
        expected = ranges;
    }

    @Override
    public void expect(Range range, Lookup lookup) {
        followed = new RangeSelect.Followed(range, lookup);
    }

    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) {
        List<byte @Nullable []> values = new ArrayList<>(keys.size());
        if (!expected.isEmpty() && keys.size() <= KEYS_WITH_HINTS) {
            scanAll(keys.stream().map(Range::only).toList())
                    .forEach(rows ->
                            values.add(rows.isEmpty() ? null : rows.get(0).value()));
            return values;
        }
        List<byte[]> unknown = new ArrayList<>(keys);
        unknown.removeIf(known::knows);
        Map<ByteBuffer, byte[]> found = new HashMap<>();
        if (unknown.size() == 1) {
            query(
                    List.of(new Sql("SELECT v FROM " + table.name() + " WHERE k = ? LIMIT 1", unknown)),
                    row -> found.put(ByteBuffer.wrap(unknown.get(0)), row.getBytes(1)));
        } else if (!unknown.isEmpty()) {
            query(
                    Sql.keysIn(unknown).stream()
                            .map(some -> some.within(text -> "SELECT k, v FROM " + table.name() + " WHERE " + text
                                    + " LIMIT " + some.parameters().size()))
                            .toList(),
                    row -> found.put(ByteBuffer.wrap(row.getBytes(1)), row.getBytes(2)));
        }
        for (byte[] key : keys) {
            byte[] value = found.get(ByteBuffer.wrap(key));
            values.add(value != null ? value : known.get(key));
        }
        return values;
    }

    @Override
    public List<List<Row>> scanAll(List<Range> ranges) {
        List<@Nullable List<Row>> results = new ArrayList<>(ranges.size());
        ranges.forEach(range -> results.add(known.scan(range)));
        // The second round is for what a shared limit has crowded out.
        for (boolean first = true; results.contains(null); first = false) {
            List<Range> asked = new ArrayList<>();
            int lengthy = 0;
            for (int i = 0; i < ranges.size(); i++) {
                if (results.get(i) == null) {
                    asked.add(ranges.get(i));
                    lengthy += ranges.get(i).isOneKey() ? 0 : 1;
                }
            }
            Iterator<@Nullable List<Row>> found = read(asked, first && (lengthy <= 1 || lengthy >= MANY_RANGES))
                    .iterator();
            results.replaceAll(rows -> rows != null ? rows : found.next());
        }
        followed = null;
        return List.copyOf(results);
    }

    /** The snapshot's only read. Where one round of statements is sure to answer it, their trip ends the transaction too. */
    List<List<Row>> scanLast(List<Range> ranges) {
        if (ranges.size() == 1 && followed == null && endsAtAKey(ranges.get(0))) {
            return List.of(scanBetween(ranges.get(0)));
        }
        int lengthy = 0;
        for (Range range : ranges) {
            lengthy += range.isOneKey() ? 0 : 1;
        }
        if (lengthy >= MANY_RANGES) {
            return scanAll(ranges);
        }
        ending = true;
        if (lengthy == 0) {
            Iterator<byte @Nullable []> values =
                    getAll(ranges.stream().map(Range::from).toList()).iterator();
            List<List<Row>> results = new ArrayList<>(ranges.size());
            for (Range range : ranges) {
                byte[] value = values.next();
                results.add(value == null ? List.of() : List.of(new Row(range.from(), value)));
            }
            return results;
        }
        // A shared limit crowds out nothing if only the last range can have more than one row.
        Range last = ranges.get(ranges.size() - 1);
        boolean mayMerge = lengthy == 1 && !last.isOneKey() && last.limit() <= RangeSelect.MOST_SURPLUS;
        for (Range range : ranges) {
            mayMerge &= ByteArrays.compare(range.from(), last.from()) <= 0;
        }
        return List.copyOf(read(ranges, mayMerge));
    }

    private static boolean endsAtAKey(Range range) {
        return !range.reverse() && !range.isEmpty() && !range.isOneKey() && range.to()[range.to().length - 1] == 0;
    }

    /** The journal's poll is such a range, and comes with every transaction. One comparison costs the server less than two. */
    private List<Row> scanBetween(Range range) {
        ending = true;
        List<Row> rows = new ArrayList<>();
        query(
                List.of(Sql.of(
                        "SELECT k, v FROM " + table.name() + table.dialect().byKey()
                                + " WHERE k BETWEEN ? AND ? ORDER BY k LIMIT " + range.limit(),
                        range.from(),
                        Arrays.copyOf(range.to(), range.to().length - 1))),
                row -> rows.add(new Row(row.getBytes(1), row.getBytes(2))));
        return rows;
    }

    /** As {@link #scanLast}, with the hints. Null if those have crowded out a row that was asked for. */
    Store.@Nullable Answer scanLastAhead(List<Range> ranges) {
        List<@Nullable List<Row>> found;
        if (!expected.isEmpty()
                && ranges.size() <= KEYS_WITH_HINTS
                && ranges.stream().allMatch(Range::isOneKey)) {
            ending = true;
            found = read(ranges, true);
        } else {
            expected = List.of();
            found = new ArrayList<>(scanLast(ranges));
        }
        return found.contains(null) ? null : new Store.Answer(List.copyOf(found), known);
    }

    @Override
    public long count(Range range) {
        long[] count = {0};
        query(
                List.of(rowsIn(range).within(rows -> "SELECT COUNT(*)" + rows + " LIMIT 1")),
                row -> count[0] = row.getLong(1));
        return count[0];
    }

    @Override
    public Counted countAndGet(Range range, byte[] key) {
        List<Counted> found = new ArrayList<>(1);
        Sql value = Sql.of("SELECT COUNT(*), (SELECT e.v FROM " + table.name() + " e WHERE e.k = ?)", key);
        query(
                List.of(Sql.join("", List.of(value, rowsIn(range))).within(text -> text + " LIMIT 1")),
                row -> found.add(new Counted(row.getLong(1), row.getBytes(2))));
        return found.get(0);
    }

    @Override
    public @Nullable Row rowAt(Range range, long index) {
        List<Row> found = new ArrayList<>();
        // The server passes over keys alone.
        query(
                List.of(rowsIn(range)
                        .within(rows ->
                                "SELECT i.k, (SELECT e.v FROM %s e WHERE e.k = i.k) FROM (SELECT k%s ORDER BY k%s LIMIT 1 OFFSET %s) i LIMIT 1"
                                        .formatted(table.name(), rows, range.reverse() ? " DESC" : "", index))),
                row -> found.add(new Row(row.getBytes(1), row.getBytes(2))));
        return found.isEmpty() ? null : found.get(0);
    }

    private Sql rowsIn(Range range) {
        return Sql.keyIn(range)
                .within(condition -> " FROM " + table.name() + table.dialect().byKey() + " WHERE " + condition);
    }

    /** Reads the ranges, and with them what has been hinted at. */
    private List<@Nullable List<Row>> read(List<Range> asked, boolean mayMerge) {
        List<Range> ahead = expected;
        expected = List.of();
        List<Range> all = new ArrayList<>(asked);
        all.addAll(ahead);
        RangeSelect select = new RangeSelect(
                table, all, followed != null && asked.contains(followed.range()) ? followed : null, mayMerge);
        query(select.statements(), select::read);
        List<@Nullable List<Row>> found = select.results();
        if (!ahead.isEmpty()) {
            known.replaceRanges(ahead, found.subList(asked.size(), all.size()));
        }
        if (!select.lookedUp().isEmpty()) {
            known.replaceLookedUp(select.lookedUp());
        }
        return found.subList(0, asked.size());
    }

    private void query(List<Sql> selects, Sql.RowReader reader) {
        BorrowedConnection held = connection.get();
        boolean first = held == null;
        if (held == null) {
            held = source.get();
            connection.set(held);
        }
        try {
            held.read(selects, reader, ending);
        } catch (SQLException e) {
            if (first) {
                // The transaction may be half begun. Nothing has been read, so another can take its place.
                close();
            }
            throw new StoreException("Reading from table " + table.name() + " failed: " + e.getMessage(), e);
        }
    }

    /**
     * Ends the snapshot and passes its connection on, if that has just been seen to work. A commit on a connection that
     * died while idle would have an unknown outcome.
     */
    @Nullable
    BorrowedConnection handOver() {
        BorrowedConnection held = connection.get();
        return held != null && held.isFresh() ? connection.getAndSet(null) : null;
    }

    @Override
    public void close() {
        BorrowedConnection held = connection.getAndSet(null);
        if (held != null) {
            held.close();
        }
    }
}
