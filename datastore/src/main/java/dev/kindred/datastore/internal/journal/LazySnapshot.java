package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.ReadAhead;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A snapshot that is chosen at its first use, which may come long after it was asked for. */
public final class LazySnapshot implements Snapshot {
    private final Supplier<Snapshot> source;
    private volatile @Nullable Snapshot chosen;

    public LazySnapshot(Supplier<Snapshot> source) {
        this.source = source;
    }

    boolean isBegun() {
        return chosen != null;
    }

    Snapshot get() {
        Snapshot known = chosen;
        if (known == null) {
            known = source.get();
            chosen = known;
        }
        return known;
    }

    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) {
        return get().getAll(keys);
    }

    @Override
    public List<List<Row>> scanAll(List<Range> ranges) {
        return get().scanAll(ranges);
    }

    @Override
    public boolean countsCheaply() {
        return get().countsCheaply();
    }

    @Override
    public long count(Range range) {
        return get().count(range);
    }

    @Override
    public Counted countAndGet(Range range, byte[] key) {
        return get().countAndGet(range, key);
    }

    @Override
    public @Nullable Row rowAt(Range range, long index) {
        return get().rowAt(range, index);
    }

    @Override
    public @Nullable Object identity() {
        return get().identity();
    }

    @Override
    public @Nullable ReadAhead readAhead() {
        return get().readAhead();
    }

    @Override
    public void close() {
        Snapshot known = chosen;
        if (known != null) {
            known.close();
        }
    }
}
