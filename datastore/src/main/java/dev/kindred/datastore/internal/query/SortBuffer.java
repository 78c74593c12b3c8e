package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.spill.ExternalSorter;
import dev.kindred.datastore.internal.spill.MemoryBudget;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sorts matches, each once, and keeps the first after a position. They wait in their stored form, which is the smaller. */
final class SortBuffer implements Match.MatchStream, AutoCloseable {
    private final ExternalSorter sorter;
    private final Predicate<Position> wanted;
    private final boolean keysOnly;

    SortBuffer(Predicate<Position> wanted, long keep, boolean keysOnly, MemoryBudget budget) {
        this.wanted = wanted;
        this.keysOnly = keysOnly;
        this.sorter = new ExternalSorter(budget, SortBuffer::compare).distinct().keeping(keep);
    }

    private static int compare(Object[] a, Object[] b) {
        return Arrays.compare((Object[]) a[0], (Object[]) b[0], (x, y) -> ByteArrays.compare((byte[]) x, (byte[]) y));
    }

    void add(Match match) {
        if (wanted.test(match.position())) {
            StoredEntity stored = match.stored();
            sorter.add(new Object[] {
                match.position().parts(), match.key(), stored == null || keysOnly ? null : stored.head(), match.result()
            });
        }
    }

    /** Whether a position that starts with this part comes too late to be kept. */
    boolean isPast(byte[] firstPart) {
        Object[] cutoff = sorter.cutoff();
        return cutoff != null && ByteArrays.compare(firstPart, (byte[]) ((Object[]) cutoff[0])[0]) > 0;
    }

    @Override
    public @Nullable Match next() {
        Object[] row = sorter.next();
        if (row == null) {
            return null;
        }
        Object[] parts = (Object[]) row[0];
        Key key = (Key) row[1];
        return new Match(
                new Position(Arrays.copyOf(parts, parts.length, byte[][].class)),
                () -> key,
                row[2] == null ? null : new StoredEntity(key, (byte[]) row[2]),
                (Entity) row[3]);
    }

    @Override
    public void close() {
        sorter.close();
    }
}
