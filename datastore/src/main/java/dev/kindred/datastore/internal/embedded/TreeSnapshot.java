package dev.kindred.datastore.internal.embedded;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.RootReference;
import org.jspecify.annotations.Nullable;

/** Reads one immutable root of the B-tree. */
final class TreeSnapshot implements Snapshot {
    private final MVMap<byte[], byte[]> rows;
    private final RootReference<byte[], byte[]> root;
    private final Runnable unpin;
    private boolean closed;

    TreeSnapshot(MVMap<byte[], byte[]> rows, RootReference<byte[], byte[]> root, Runnable unpin) {
        this.rows = rows;
        this.root = root;
        this.unpin = unpin;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        try {
            return rows.get(root.root, key);
        } catch (MVStoreException e) {
            throw unreadable(e);
        }
    }

    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) {
        List<byte @Nullable []> values = new ArrayList<>(keys.size());
        for (byte[] key : keys) {
            values.add(get(key));
        }
        return values;
    }

    @Override
    public List<List<Row>> scanAll(List<Range> ranges) {
        List<List<Row>> results = new ArrayList<>(ranges.size());
        for (Range range : ranges) {
            results.add(scan(range));
        }
        return results;
    }

    @Override
    public List<Row> scan(Range range) {
        List<Row> found = new ArrayList<>();
        if (range.isEmpty()) {
            return found;
        }
        try {
            Cursor<byte[], byte[]> cursor = range.reverse()
                    ? rows.cursor(root, range.to(), range.from(), true)
                    : rows.cursor(root, range.from(), range.to(), false);
            while (found.size() < range.limit() && cursor.hasNext()) {
                byte[] key = cursor.next();
                // MVStore's bounds are both inclusive.
                if (!Arrays.equals(key, range.to())) {
                    found.add(new Row(key, cursor.getValue()));
                }
            }
        } catch (MVStoreException e) {
            throw unreadable(e);
        }
        return found;
    }

    @Override
    public long count(Range range) {
        try {
            return range.isEmpty() ? 0 : TreeRanks.count(root.root, range.from(), range.to());
        } catch (MVStoreException e) {
            throw unreadable(e);
        }
    }

    @Override
    public @Nullable Row rowAt(Range range, long index) {
        try {
            return range.isEmpty()
                    ? null
                    : TreeRanks.rowAt(root.root, range.from(), range.to(), index, range.reverse());
        } catch (MVStoreException e) {
            throw unreadable(e);
        }
    }

    private static StoreException unreadable(MVStoreException cause) {
        return new StoreException("The embedded store could not be read: " + cause.getMessage(), cause);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            unpin.run();
        }
    }
}
