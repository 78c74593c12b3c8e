package dev.kindred.datastore.internal.ids;

import dev.kindred.datastore.IdRangeState;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Hands out each kind's ids from blocks that it reserves by moving a counter in the store. No id is handed out twice.
 *
 * <p>Ids that were given by hand do not move the counter, so they are passed over: those in this process's open
 * transactions are remembered, and stored ones are looked for if the catalog says that the kind has any. {@link
 * #generate} looks once for each block, which is enough for a write that fails on a taken key. A caller who may go on
 * to overwrite gets an id that was looked for just now.
 */
public final class IdAllocator {
    private static final long FIRST_BLOCK = 64;
    private static final long LARGEST_BLOCK = 8_192;
    private static final long LARGEST_RESERVATION = 1_000_000_000;
    /** Leaves the counter room to go on. */
    private static final long HIGHEST_RESERVABLE = Long.MAX_VALUE / 2;

    private static final int SCATTERED_BITS = 51;
    private static final int GROWTH = 256;
    private static final int REMEMBERED = 10_000;
    private static final int ATTEMPTS = 100;

    private final Catalogs catalogs;
    private final boolean scattered;
    private final Map<String, IdBlock> sequences = new ConcurrentHashMap<>();

    public IdAllocator(Catalogs catalogs, boolean scattered) {
        this.scattered = scattered;
        this.catalogs = catalogs;
    }

    /** One kind's current block, from {@code next} up to {@code end}. Changed only under its own lock. */
    private static final class IdBlock {
        final int epoch;
        long next;
        long end;
        long blockSize = FIRST_BLOCK;
        /** Whether the block has been searched for existing entities. */
        boolean searched;
        /** The starts and ends of this process's latest blocks. */
        final NavigableMap<Long, Long> blocks = new TreeMap<>();
        /** The lowest ids ahead that this process saw given by hand, perhaps in transactions still open. */
        final NavigableSet<Long> taken = new ConcurrentSkipListSet<>();

        IdBlock(int epoch) {
            this.epoch = epoch;
        }

        void remember(long from, long to) {
            blocks.put(from, to);
            if (blocks.size() > REMEMBERED) {
                blocks.pollFirstEntry();
            }
        }
    }

    private IdBlock sequence(String kindName) {
        KindInfo kind = catalogs.latest().kind(kindName);
        int epoch = kind == null ? 0 : kind.epoch();
        IdBlock known = sequences.get(kindName);
        return known != null && known.epoch >= epoch
                ? known
                : sequences.compute(
                        kindName, (unused, old) -> old != null && old.epoch >= epoch ? old : new IdBlock(epoch));
    }

    /** An id that no entity has at this moment. */
    public Key allocate(Key incomplete) {
        Key key = generate(incomplete);
        while (!scattered && exists(key)) {
            IdBlock sequence = sequence(key.kind());
            synchronized (sequence) {
                sequence.searched = false;
            }
            key = generate(incomplete);
        }
        return key;
    }

    /** An id that another process may have given by hand since its block was reserved. */
    public Key generate(Key incomplete) {
        if (incomplete.isComplete()) {
            throw new IllegalArgumentException(incomplete + " has an id already.");
        }
        while (true) {
            Key key = nextInSequence(incomplete);
            if (!scattered) {
                return key;
            }
            Key spread = key.id() >= 1L << SCATTERED_BITS
                    ? key
                    : key.withId((2L << SCATTERED_BITS) + Long.reverse(key.id() << (Long.SIZE - SCATTERED_BITS)));
            // Entities imported from App Engine hold the very ids that the first counts scatter to.
            if (!exists(spread)) {
                return spread;
            }
        }
    }

    /** The count at which an id would be generated, in sequence or scattered; not positive if none would reach it. */
    public static long countThatGives(long id) {
        long spread = id - (2L << SCATTERED_BITS);
        return spread < 0
                ? id
                : spread < 1L << SCATTERED_BITS ? Long.reverse(spread) >>> (Long.SIZE - SCATTERED_BITS) : 0;
    }

    private boolean exists(Key key) {
        try (View view = catalogs.briefView()) {
            return highestTaken(key.kind(), key, key.id(), key.id() + 1, view) != 0;
        }
    }

    /**
     * The highest id of a range that was given by hand, or 0.
     *
     * @param beside has the only parent and namespace that matter; null if all do
     */
    private long highestTaken(String kindName, @Nullable Key beside, long from, long to, View view) {
        KindInfo kind = view.exactCatalog().kind(kindName);
        long stored = kind == null || !kind.handNumbered()
                ? 0
                : beside != null
                        ? StoredIds.highestBeside(beside, from, to, view)
                        : StoredIds.highestAnywhere(kind, from, to, view);
        Long pending = sequence(kindName).taken.lower(to);
        return pending != null && pending >= from ? Math.max(pending, stored) : stored;
    }

    private Key nextInSequence(Key incomplete) {
        IdBlock sequence = sequence(incomplete.kind());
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

    private void nextBlock(String kind, IdBlock sequence) {
        sequence.next = advanceCounter(kind, (next, view) -> next + sequence.blockSize).from;
        sequence.end = sequence.next + sequence.blockSize;
        sequence.blockSize = Math.min(LARGEST_BLOCK, 2 * sequence.blockSize);
        sequence.searched = false;
        sequence.taken.headSet(sequence.next).clear();
        sequence.remember(sequence.next, sequence.end);
    }

    private void skipExisting(Key incomplete, IdBlock sequence) {
        KindInfo kind = catalogs.latest().kind(incomplete.kind());
        if (kind == null || !kind.handNumbered()) {
            return;
        }
        // Under a parent or in a namespace, the same id may be free here and taken there.
        boolean oneSpace = (kind.located() || incomplete.parent() == null)
                && incomplete.namespace().isEmpty();
        if (!oneSpace || !sequence.searched) {
            try (View view = catalogs.briefView()) {
                sequence.next = Math.max(
                        sequence.next, StoredIds.highestBeside(incomplete, sequence.next, sequence.end, view) + 1);
            }
            sequence.searched |= oneSpace;
        }
    }

    /** Takes note of a key that is being written, and says whether some allocator may yet reach its id. */
    public boolean noteWrite(Key key) {
        if (key.id() <= 0) {
            return false;
        }
        IdBlock sequence = sequence(key.kind());
        synchronized (sequence) {
            Map.Entry<Long, Long> block = sequence.blocks.floorEntry(key.id());
            if (block != null
                    && key.id() < block.getValue()
                    && (key.id() < sequence.next || key.id() >= sequence.end)) {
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

    /**
     * Reserves consecutive ids that no entity has, and returns the first.
     *
     * @param beside has the parent and namespace that they are for; null for any
     */
    public long reserve(String kind, @Nullable Key beside, long count) {
        if (count < 1 || count > LARGEST_RESERVATION) {
            throw new IllegalArgumentException("Allocate 1 to " + LARGEST_RESERVATION + " ids, not " + count + ".");
        }
        IdBlock sequence = sequence(kind);
        long first =
                advanceCounter(kind, (next, view) -> firstFree(kind, beside, next, count, view) + count).to - count;
        synchronized (sequence) {
            sequence.remember(first, first + count);
        }
        return first;
    }

    /** Looks further ahead each time, so that a long run of taken ids costs few reads. */
    private long firstFree(String kind, @Nullable Key beside, long from, long count, View view) {
        long first = from;
        for (long window = count; highestTaken(kind, beside, first, first + count, view) != 0; ) {
            window = Math.min(GROWTH * window, GROWTH * LARGEST_RESERVATION);
            first = Math.max(first, highestTaken(kind, beside, first, first + window, view)) + 1;
        }
        return first;
    }

    /** Reserves a range for entities that are imported, and says whether it is free. */
    public IdRangeState reserveRange(Key first, long last) {
        if (first.id() < 1 || last < first.id()) {
            throw new IllegalArgumentException(
                    "A range of ids runs upward from a positive one, not from " + first + " to " + last + ".");
        }
        long untouched = reserveThrough(first.kind(), last);
        try (View view = catalogs.briefView()) {
            view.exactCatalog();
            if (StoredIds.highestBeside(first, first.id(), last + 1, view) != 0) {
                return IdRangeState.COLLISION;
            }
        }
        return first.id() < untouched ? IdRangeState.CONTENTION : IdRangeState.EMPTY;
    }

    /** Passes over the ids up to {@code last}, and returns the lowest from which on none had been handed out. */
    public long reserveThrough(String kind, long last) {
        if (last < 1 || last > HIGHEST_RESERVABLE) {
            throw new IllegalArgumentException("Reserve ids from 1 to " + HIGHEST_RESERVABLE + ", not " + last + ".");
        }
        IdBlock sequence = sequence(kind);
        synchronized (sequence) {
            long unreserved = advanceCounter(kind, (next, view) -> Math.max(next, last + 1)).from;
            long untouched = unreserved == sequence.end ? sequence.next : unreserved;
            sequence.next = Math.min(sequence.end, Math.max(sequence.next, last + 1));
            return untouched;
        }
    }

    /** Where the stored counter stood, and where it was moved. */
    private record Advance(long from, long to) {}

    private Advance advanceCounter(String kind, BiFunction<Long, View, Long> move) {
        byte[] row = Layout.idCounter(kind);
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            byte[] stored;
            Advance advance;
            try (View view = catalogs.briefView()) {
                // Another process may have numbered entities by hand.
                view.exactCatalog();
                stored = view.snapshot().get(row);
                long first = stored == null ? 1 : new ByteReader(stored).bigEndian(Long.BYTES);
                advance = new Advance(first, move.apply(first, view));
            }
            try {
                if (catalogs.store()
                        .commit(new Batch().asHousekeeping().expect(row, stored).put(row, counter(advance.to)))) {
                    return advance;
                }
            } catch (UnknownOutcomeException e) {
                throw new StoreException("No ids for " + kind + " could be reserved: " + e.getMessage(), e);
            }
            Retry.pause(attempt);
        }
        throw new StoreException("No ids for " + kind + " could be reserved in " + ATTEMPTS + " attempts. Try again.");
    }

    /** Returns the rest of each block, unless someone has reserved past it, so that a restart leaves no gap. */
    public void giveBack() {
        sequences.forEach((kind, sequence) -> {
            synchronized (sequence) {
                if (sequence.next < sequence.end) {
                    byte[] row = Layout.idCounter(kind);
                    Batch batch = new Batch()
                            .asHousekeeping()
                            .expect(row, counter(sequence.end))
                            .put(row, counter(sequence.next));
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
