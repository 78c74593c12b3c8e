package dev.kindred.datastore.internal.embedded;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.ArrayList;
import java.util.List;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;

/** Reads one immutable root of the B-tree. */
final class TreeSnapshot implements Snapshot {
    private final TreeSearch tree;
    private final long sequence;
    private final RecentRows recent;
    private @Nullable Runnable unpin;

    /** @param sequence the last commit that the root holds */
    TreeSnapshot(TreeSearch tree, long sequence, RecentRows recent, Runnable unpin) {
        this.sequence = sequence;
        this.recent = recent;
        this.tree = tree;
        this.unpin = unpin;
    }

    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) {
        try {
            TreeSearch.Finder finder = tree.new Finder();
            List<byte @Nullable []> values = new ArrayList<>(keys.size());
            for (int i = 0; i < keys.size(); i++) {
                byte[] key = keys.get(i);
                values.add(finder.isAtHand(key) ? finder.findAtHand(key) : recent.get(key, sequence, finder));
            }
            return values;
        } catch (MVStoreException e) {
            throw unreadable(e);
        }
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
        try {
            return range.isEmpty() ? new ArrayList<>() : tree.scan(range);
        } catch (MVStoreException e) {
            throw unreadable(e);
        }
    }

    @Override
    public boolean countsCheaply() {
        return true;
    }

    @Override
    public long count(Range range) {
        try {
            return range.isEmpty() ? 0 : tree.count(range);
        } catch (MVStoreException e) {
            throw unreadable(e);
        }
    }

    @Override
    public @Nullable Row rowAt(Range range, long index) {
        try {
            return range.isEmpty() ? null : tree.rowAt(range, index);
        } catch (MVStoreException e) {
            throw unreadable(e);
        }
    }

    @Override
    public Object identity() {
        return tree.root();
    }

    private static StoreException unreadable(MVStoreException cause) {
        return new StoreException("The embedded store could not be read: " + cause.getMessage(), cause);
    }

    @Override
    public boolean mayBeAbandoned() {
        return true;
    }

    @Override
    public synchronized void close() {
        if (unpin != null) {
            unpin.run();
            unpin = null;
        }
    }
}
