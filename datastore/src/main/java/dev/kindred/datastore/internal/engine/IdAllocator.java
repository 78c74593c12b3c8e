package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.ByteReader;
import dev.kindred.datastore.internal.codec.ByteWriter;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Hands out each kind's ids from blocks that it reserves in the store, passing over those that were given by hand. */
final class IdAllocator {
    private static final long FIRST_BLOCK = 64;
    private static final long LARGEST_BLOCK = 8_192;
    private static final long LARGEST_RESERVATION = 1_000_000_000;
    /** Leaves the counter room to go on. */
    private static final long HIGHEST_RESERVABLE = Long.MAX_VALUE / 2;

    private static final int SCATTERED_BITS = 51;
    private static final int REMEMBERED = 10_000;
    private static final int ATTEMPTS = 100;

    private final Catalogs catalogs;
    private final boolean scattered;
    private final Map<String, Sequence> sequences = new ConcurrentHashMap<>();

    IdAllocator(Catalogs catalogs, boolean scattered) {
        this.scattered = scattered;
        this.catalogs = catalogs;
    }

    /** One kind's current block, from {@code next} up to {@code end}. Guarded by itself. */
    private static final class Sequence {
        final int epoch;
        long next;
        long end;
        long blockSize = FIRST_BLOCK;
        /** Whether the block has been searched for existing entities. */
        boolean searched;
        /** The starts and ends of this process's latest blocks. */
        final NavigableMap<Long, Long> blocks = new TreeMap<>();
        /** The lowest ids ahead that this process saw given by hand, perhaps in transactions still open. */
        final NavigableSet<Long> taken = new TreeSet<>();

        Sequence(int epoch) {
            this.epoch = epoch;
        }
    }

    private Sequence sequence(String kindName) {
        KindInfo kind = catalogs.latest().kind(kindName);
        int epoch = kind == null ? 0 : kind.epoch();
        Sequence known = sequences.get(kindName);
        return known != null && known.epoch >= epoch
                ? known
                : sequences.compute(
                        kindName, (unused, old) -> old != null && old.epoch >= epoch ? old : new Sequence(epoch));
    }

    Key allocate(Key incomplete) {
        if (incomplete.isComplete()) {
            throw new IllegalArgumentException(incomplete + " has an id already.");
        }
        Key key = nextInSequence(incomplete);
        while (scattered && key.id() < 1L << SCATTERED_BITS) {
            Key spread = key.withId((2L << SCATTERED_BITS) + Long.reverse(key.id() << (Long.SIZE - SCATTERED_BITS)));
            if (!exists(spread)) {
                return spread;
            }
            key = nextInSequence(incomplete);
        }
        return key;
    }

    /** Entities imported from App Engine hold the very ids that the first counts scatter to. */
    private boolean exists(Key key) {
        try (View view = catalogs.glance()) {
            return view.getAll(List.of(key)).get(0) != null
                    || view.locateAll(List.of(key.withParent(null))).get(0) != null;
        }
    }

    private Key nextInSequence(Key incomplete) {
        Sequence sequence = sequence(incomplete.kind());
        synchronized (sequence) {
            while (true) {
                if (sequence.next == sequence.end) {
                    nextBlock(incomplete.kind(), sequence);
                }
                skipExisting(incomplete, sequence);
                if (sequence.next < sequence.end) {
                    long id = sequence.next++;
                    if (!sequence.taken.remove(id)) {
                        return incomplete.withId(id);
                    }
                }
            }
        }
    }

    private void nextBlock(String kind, Sequence sequence) {
        sequence.next = reserve(kind, sequence.blockSize);
        sequence.end = sequence.next + sequence.blockSize;
        sequence.blockSize = Math.min(LARGEST_BLOCK, 2 * sequence.blockSize);
        sequence.searched = false;
        sequence.taken.headSet(sequence.next).clear();
        sequence.blocks.put(sequence.next, sequence.end);
        if (sequence.blocks.size() > REMEMBERED) {
            sequence.blocks.pollFirstEntry();
        }
    }

    private void skipExisting(Key incomplete, Sequence sequence) {
        Catalog catalog = catalogs.latest();
        KindInfo kind = catalog.kind(incomplete.kind());
        if (kind == null || !kind.handNumbered()) {
            return;
        }
        // Under a parent or in a namespace, the same id may be free here and taken there.
        boolean oneSpace = (kind.located() || incomplete.parent() == null)
                && incomplete.namespace().isEmpty();
        BiFunction<Catalog, Key, byte @Nullable []> rowOf = kind.located() ? Catalog::locatorRow : Catalog::headRow;
        byte[] from = rowOf.apply(catalog, incomplete.withId(sequence.next));
        byte[] to = rowOf.apply(catalog, incomplete.withId(sequence.end));
        if ((oneSpace && sequence.searched) || from == null || to == null) {
            return;
        }
        sequence.searched |= oneSpace;
        try (Snapshot snapshot = catalogs.store().glance()) {
            for (Row last : snapshot.scan(Range.between(from, to).last(1))) {
                int idLength = KeyPaths.writeId(new ByteWriter(), incomplete.withId(sequence.next))
                        .size();
                sequence.next = KeyPaths.readId(new ByteReader(last.key(), from.length - idLength)) + 1;
            }
        }
    }

    /** Takes note of a key that is being written, and says whether some allocator may yet reach its id. */
    boolean noteWrite(Key key) {
        if (key.id() <= 0) {
            return false;
        }
        Sequence sequence = sequence(key.kind());
        synchronized (sequence) {
            Map.Entry<Long, Long> block = sequence.blocks.floorEntry(key.id());
            if (block != null && key.id() < block.getValue() && key.id() < sequence.next) {
                return false;
            }
            if ((sequence.taken.size() < REMEMBERED || key.id() < sequence.taken.last())
                    && sequence.taken.add(key.id())
                    && sequence.taken.size() > REMEMBERED) {
                sequence.taken.pollLast();
            }
            return true;
        }
    }

    long reserve(String kind, long count) {
        if (count < 1 || count > LARGEST_RESERVATION) {
            throw new IllegalArgumentException("Allocate 1 to " + LARGEST_RESERVATION + " ids, not " + count + ".");
        }
        return advanceCounter(kind, next -> next + count);
    }

    /** Passes over the ids up to {@code last}, and returns the lowest from which on none had been handed out. */
    long reserveThrough(String kind, long last) {
        if (last < 1 || last > HIGHEST_RESERVABLE) {
            throw new IllegalArgumentException("Reserve ids from 1 to " + HIGHEST_RESERVABLE + ", not " + last + ".");
        }
        Sequence sequence = sequence(kind);
        synchronized (sequence) {
            long unreserved = advanceCounter(kind, next -> Math.max(next, last + 1));
            long untouched = unreserved == sequence.end ? sequence.next : unreserved;
            sequence.next = Math.min(sequence.end, Math.max(sequence.next, last + 1));
            return untouched;
        }
    }

    /** Moves the stored counter, and returns where it stood. */
    private long advanceCounter(String kind, LongUnaryOperator move) {
        byte[] row = Layout.idCounter(kind);
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            byte[] stored;
            try (View view = catalogs.glance()) {
                // Another process may have numbered entities by hand.
                view.exactCatalog();
                stored = view.snapshot().get(row);
            }
            long first = stored == null ? 1 : new ByteReader(stored).bigEndian(Long.BYTES);
            try {
                if (catalogs.store()
                        .commit(new Batch().expect(row, stored).put(row, counter(move.applyAsLong(first))))) {
                    return first;
                }
            } catch (UnknownOutcomeException e) {
                throw new StoreException("No ids for " + kind + " could be reserved: " + e.getMessage(), e);
            }
            Retry.pause(attempt);
        }
        throw new StoreException("No ids for " + kind + " could be reserved in " + ATTEMPTS + " attempts. Try again.");
    }

    /** Returns the rest of each block, unless someone has reserved past it, so that a restart leaves no gap. */
    void giveBack() {
        sequences.forEach((kind, sequence) -> {
            synchronized (sequence) {
                if (sequence.next < sequence.end) {
                    byte[] row = Layout.idCounter(kind);
                    Batch batch = new Batch().expect(row, counter(sequence.end)).put(row, counter(sequence.next));
                    Catalog catalog = catalogs.latest();
                    catalog.guard(batch);
                    KindInfo info = catalog.kind(kind);
                    sequence.end = sequence.next;
                    if (info == null || info.epoch() == sequence.epoch) {
                        commitIfPossible(batch);
                    }
                }
            }
        });
    }

    private void commitIfPossible(Batch batch) {
        try {
            catalogs.store().commit(batch);
        } catch (StoreException | UnknownOutcomeException e) {
            System.getLogger(IdAllocator.class.getName()).log(System.Logger.Level.DEBUG, "Ids are left unused", e);
        }
    }

    private static byte[] counter(long next) {
        return new ByteWriter().bigEndian(next, Long.BYTES).toArray();
    }
}
