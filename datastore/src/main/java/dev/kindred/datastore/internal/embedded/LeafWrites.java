package dev.kindred.datastore.internal.embedded;

import dev.kindred.datastore.spi.ByteArrays;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.h2.mvstore.CursorPos;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.Page;
import org.jspecify.annotations.Nullable;

/**
 * Writes sorted rows into the B-tree. Each change copies the pages from the root to its leaf, so the rows of one leaf go in
 * together. MVStore itself writes the last of them, and with it splits or removes the leaf. Before H2 2.5 it writes them all.
 */
final class LeafWrites extends MVMap.DecisionMaker<byte[]> {
    private final MVStore tree;
    private final List<Map.Entry<byte[], byte @Nullable []>> rows;

    /** The rows that the present change takes. */
    private int first;

    private int last;

    private LeafWrites(MVStore tree, NavigableMap<byte[], byte @Nullable []> writes) {
        this.tree = tree;
        this.rows = new ArrayList<>(writes.entrySet());
    }

    /** A null value deletes its key. */
    static void apply(MVMap<byte[], byte[]> map, NavigableMap<byte[], byte @Nullable []> writes) {
        LeafWrites all = new LeafWrites(map.getStore(), writes);
        for (; all.first < all.rows.size(); all.first = ++all.last) {
            map.operate(all.keyAt(all.first), all.valueAt(all.first), all);
        }
    }

    private byte[] keyAt(int row) {
        return rows.get(row).getKey();
    }

    private byte @Nullable [] valueAt(int row) {
        return rows.get(row).getValue();
    }

    @Override
    public MVMap.Decision decide(byte @Nullable [] existing, byte @Nullable [] provided) {
        return provided == null ? MVMap.Decision.REMOVE : MVMap.Decision.PUT;
    }

    @Override
    @SuppressWarnings("unchecked") // the map's keys are bytes
    public <K> CursorPos<K, byte[]> decide(CursorPos<K, byte[]> tip, K key, byte @Nullable [] value) {
        return (CursorPos<K, byte[]>) decideLeaf((CursorPos<byte[], byte[]>) tip);
    }

    @SuppressWarnings("ReferenceEquality") // MVStore says "no change" by giving the same position back
    private CursorPos<byte[], byte[]> decideLeaf(CursorPos<byte[], byte[]> tip) {
        Page<byte[], byte[]> leaf = tip.page;
        int at = tip.index;
        byte[] end = first + 1 < rows.size() ? endOf(tip) : null;
        for (last = first; isBelow(last + 1, end) && keepsItsShape(leaf, last); last++) {
            leaf = last == first ? leaf.copy() : leaf;
            write(leaf, at, last);
            at = TreeSearch.search(leaf, keyAt(last + 1));
        }
        CursorPos<byte[], byte[]> before = last == first ? tip : new CursorPos<>(leaf, at, tip.parent);
        CursorPos<byte[], byte[]> after = super.decide(before, keyAt(last), valueAt(last));
        return after == before && last > first ? new CursorPos<>(leaf, 0, tip.parent) : after;
    }

    /** The least key that belongs into a later leaf; null for the last leaf. */
    private static byte @Nullable [] endOf(CursorPos<byte[], byte[]> tip) {
        for (CursorPos<byte[], byte[]> above = tip.parent; above != null; above = above.parent) {
            if (above.index < above.page.getKeyCount()) {
                return above.page.getKey(above.index);
            }
        }
        return null;
    }

    private boolean isBelow(int row, byte @Nullable [] end) {
        return row < rows.size() && (end == null || ByteArrays.compare(keyAt(row), end) < 0);
    }

    /** Whether a row is sure neither to empty a leaf nor to make it split. */
    private boolean keepsItsShape(Page<byte[], byte[]> leaf, int row) {
        byte[] value = valueAt(row);
        return value == null
                ? leaf.getKeyCount() > 1
                : leaf.getKeyCount() < tree.getKeysPerPage()
                        && leaf.getMemory() + keyAt(row).length + value.length <= tree.getMaxPageSize();
    }

    /** @param at as a binary search gives it */
    private void write(Page<byte[], byte[]> leaf, int at, int row) {
        byte[] value = valueAt(row);
        if (value == null) {
            if (at >= 0) {
                leaf.remove(at);
            }
        } else if (at >= 0) {
            leaf.setValue(at, value);
        } else {
            leaf.insertLeaf(-at - 1, keyAt(row), value);
        }
    }
}
