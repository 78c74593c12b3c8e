package dev.kindred.datastore.store.jdbc;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.store.ByteArrays;
import dev.kindred.datastore.store.Range;
import dev.kindred.datastore.store.Row;
import dev.kindred.datastore.store.Snapshot;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One read-only database transaction. It takes a connection at its first read. */
final class JdbcSnapshot implements Snapshot {
    private static final int RANGES_PER_STATEMENT = 100;
    private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Table table;
    private final List<Sql> preamble;
    private final Supplier<Lease> source;
    private final Consumer<Lease> giveBack;
    private final AtomicReference<@Nullable Lease> lease = new AtomicReference<>();
    private long lastRead;
    private boolean failed;

    JdbcSnapshot(Table table, List<Sql> preamble, Supplier<Lease> source, Consumer<Lease> giveBack) {
        this.table = table;
        this.preamble = preamble;
        this.source = source;
        this.giveBack = giveBack;
    }

    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) {
        Map<ByteBuffer, byte[]> found = new HashMap<>();
        query(
                Sql.keysIn(keys).stream()
                        .map(some -> some.within(text -> "SELECT k, v FROM " + table.name() + " WHERE " + text))
                        .toList(),
                row -> found.put(ByteBuffer.wrap(row.getBytes(1)), row.getBytes(2)));
        List<byte @Nullable []> values = new ArrayList<>(keys.size());
        for (byte[] key : keys) {
            values.add(found.get(ByteBuffer.wrap(key)));
        }
        return values;
    }

    @Override
    public List<List<Row>> scanAll(List<Range> ranges) {
        List<List<Row>> results = new ArrayList<>(ranges.size());
        List<Sql> selects = new ArrayList<>();
        for (Range range : ranges) {
            if (!range.isEmpty() && range.limit() > 0) {
                selects.add(Sql.of(
                        "(SELECT k, v, " + results.size() + " AS n FROM " + table.name()
                                + " WHERE k >= ? AND k < ? ORDER BY k" + (range.reverse() ? " DESC" : "") + " LIMIT "
                                + range.limit() + ")",
                        range.from(),
                        range.to()));
            }
            results.add(new ArrayList<>());
        }
        query(
                Sql.groups(selects, RANGES_PER_STATEMENT).stream()
                        .map(group -> Sql.join(" UNION ALL ", group))
                        .toList(),
                row -> results.get(row.getInt(3)).add(new Row(row.getBytes(1), row.getBytes(2))));
        // A union promises no order; sorting rows that are in order already is one pass.
        Comparator<Row> ascending = Comparator.comparing(Row::key, ByteArrays.ORDER);
        for (int i = 0; i < ranges.size(); i++) {
            results.get(i).sort(ranges.get(i).reverse() ? ascending.reversed() : ascending);
        }
        return results;
    }

    private void query(List<Sql> selects, Sql.RowReader reader) {
        if (selects.isEmpty()) {
            return;
        }
        if (failed) {
            // The server may have ended the transaction, and would answer from a later snapshot.
            throw new StoreException("An earlier read of this transaction failed. Begin another.");
        }
        List<Sql> statements = new ArrayList<>();
        Lease held = lease.get();
        if (held == null) {
            held = source.get();
            lease.set(held);
            statements.addAll(preamble);
        }
        statements.addAll(selects);
        try {
            for (Sql trip : table.trips(statements)) {
                trip.run(held.connection(), reader);
            }
            lastRead = System.nanoTime();
        } catch (SQLException e) {
            failed = true;
            throw new StoreException("Reading from table " + table.name() + " failed: " + e.getMessage(), e);
        }
    }

    /**
     * Ends the snapshot and passes its connection on, if that has just been seen to work. A commit on a connection that
     * died while idle would have an unknown outcome.
     */
    @Nullable
    Lease handOver() {
        return !failed && System.nanoTime() - lastRead < FRESH_NANOS ? lease.getAndSet(null) : null;
    }

    @Override
    public void close() {
        Lease held = lease.getAndSet(null);
        if (held != null) {
            giveBack.accept(held);
        }
    }
}
