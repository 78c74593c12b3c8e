package dev.kindred.datastore.store.jdbc;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.store.ByteArrays;
import dev.kindred.datastore.store.Range;
import dev.kindred.datastore.store.Row;
import dev.kindred.datastore.store.Snapshot;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One read-only database transaction. It takes a connection at its first read. */
final class JdbcSnapshot implements Snapshot {
    private static final int RANGES_PER_STATEMENT = 100;

    private final String table;
    private final Supplier<Connections.Lease> source;
    private Connections.@Nullable Lease lease;

    JdbcSnapshot(String table, Supplier<Connections.Lease> source) {
        this.table = table;
        this.source = source;
    }

    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) {
        Map<ByteBuffer, byte[]> found = new HashMap<>();
        for (List<Sql> group :
                Sql.groups(keys.stream().map(key -> Sql.of("?", key)).toList())) {
            query(
                    Sql.join(", ", group).within(list -> "SELECT k, v FROM " + table + " WHERE k IN (" + list + ")"),
                    row -> found.put(ByteBuffer.wrap(row.getBytes(1)), row.getBytes(2)));
        }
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
                        "(SELECT k, v, " + results.size() + " AS n FROM " + table + " WHERE k >= ? AND k < ? ORDER BY k"
                                + (range.reverse() ? " DESC" : "") + " LIMIT " + range.limit() + ")",
                        range.from(),
                        range.to()));
            }
            results.add(new ArrayList<>());
        }
        for (int i = 0; i < selects.size(); i += RANGES_PER_STATEMENT) {
            query(
                    Sql.join(" UNION ALL ", selects.subList(i, Math.min(selects.size(), i + RANGES_PER_STATEMENT))),
                    row -> results.get(row.getInt(3)).add(new Row(row.getBytes(1), row.getBytes(2))));
        }
        // A union promises no order; sorting rows that are in order already is one pass.
        Comparator<Row> ascending = Comparator.comparing(Row::key, ByteArrays.ORDER);
        for (int i = 0; i < ranges.size(); i++) {
            results.get(i).sort(ranges.get(i).reverse() ? ascending.reversed() : ascending);
        }
        return results;
    }

    private interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    private void query(Sql sql, RowReader reader) {
        if (lease == null) {
            lease = source.get();
        }
        try (PreparedStatement statement = lease.connection().prepareStatement(sql.text())) {
            sql.bind(statement);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    reader.read(rows);
                }
            }
        } catch (SQLException e) {
            throw new StoreException("Reading from table " + table + " failed: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        if (lease != null) {
            lease.close();
            lease = null;
        }
    }
}
