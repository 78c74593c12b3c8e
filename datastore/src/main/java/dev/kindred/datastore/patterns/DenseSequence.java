package dev.kindred.datastore.patterns;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * The numbers 1, 2, 3 under a parent, with no gap: a number is taken in the transaction that uses it. Any page of what
 * they number is then a range, which is found without counting through the pages before it.
 *
 * <p>The parent must exist, and the sequence is deleted with it.
 */
public final class DenseSequence {
    private static final String KIND = "_Sequence";
    private static final String BLOCK_KIND = "_SequenceBlock";
    private static final String LAST = "last";

    /** In the sequence, how many numbers of each block were released. In a block, a bit for each that was. */
    private static final String RELEASED = "released";

    private static final int BLOCK = 1 << 15;

    private final Key parent;
    private final Key key;

    private DenseSequence(Key parent, String name) {
        this.parent = parent;
        this.key = parent.child(KIND, name);
    }

    public static DenseSequence of(Key parent, String name) {
        return new DenseSequence(parent, name);
    }

    /**
     * The numbers of one page.
     *
     * @param total how many numbers the whole sequence has in use
     */
    public record Span(long lowest, long highest, long total) {
        /** The children of {@code parent} whose ids are these numbers, lowest first. */
        public Query children(Key parent, String kind) {
            return Query.kind(kind)
                    .childrenOf(parent)
                    .where(Filter.ge(Query.KEY, parent.child(kind, lowest)))
                    .where(Filter.le(Query.KEY, parent.child(kind, highest)));
        }
    }

    private record Counter(long last, List<Long> released) {
        long size() {
            return last - released.stream().mapToLong(Long::longValue).sum();
        }
    }

    private Counter read(Edit edit) {
        return edit.get(key)
                .map(stored -> new Counter(requireNonNull(stored.getLong(LAST)), stored.getList(RELEASED, Long.class)))
                .orElse(new Counter(0, List.of()));
    }

    private void write(Edit edit, Counter state) {
        edit.put(Entity.builder(key)
                .setUnindexed(LAST, state.last())
                .setUnindexed(RELEASED, state.released())
                .build());
    }

    private Key blockKey(int block) {
        return key.child(BLOCK_KIND, block + 1L);
    }

    private BitSet releasedIn(Edit edit, Counter state, int block) {
        if (block >= state.released().size() || state.released().get(block) == 0) {
            return new BitSet();
        }
        Entity stored = edit.get(blockKey(block))
                .orElseThrow(() -> new DatastoreException(blockKey(block) + " is missing. Restore it from a backup."));
        return BitSet.valueOf(requireNonNull(stored.getBytes(RELEASED)).toArray());
    }

    /** Takes the next number. If the transaction rolls back, it is given again. */
    public long next(Datastore datastore) {
        return Edit.call(datastore, edit -> {
            Counter state = read(edit);
            if (state.last() == 0) {
                datastore.declare(List.of(Edit.owned(key), Edit.owned(blockKey(0))));
            }
            write(edit, new Counter(state.last() + 1, state.released()));
            return state.last() + 1;
        });
    }

    /** A child of the parent, with the {@linkplain #next next number} as its id. */
    public Key nextKey(Datastore datastore, String kind) {
        return parent.child(kind, next(datastore));
    }

    /**
     * Leaves a number out of pages from now on; call it in the transaction that deletes what it numbers. The number is
     * never given again.
     *
     * @return false if it had been released already
     */
    public boolean release(Datastore datastore, long number) {
        return Edit.call(datastore, edit -> {
            Counter state = read(edit);
            if (number < 1 || number > state.last()) {
                throw new IllegalArgumentException(
                        "%s has given %d numbers from 1, and %d is none of them.".formatted(key, state.last(), number));
            }
            int block = Math.toIntExact((number - 1) / BLOCK);
            int bit = (int) ((number - 1) % BLOCK);
            BitSet bits = releasedIn(edit, state, block);
            if (bits.get(bit)) {
                return false;
            }
            bits.set(bit);
            edit.put(Entity.builder(blockKey(block))
                    .setUnindexed(RELEASED, bits.toByteArray())
                    .build());
            List<Long> counts = new ArrayList<>(state.released());
            counts.addAll(Collections.nCopies(Math.max(0, block + 1 - counts.size()), 0L));
            counts.set(block, (long) bits.cardinality());
            write(edit, new Counter(state.last(), counts));
            return true;
        });
    }

    /** How many numbers have been given and not released. */
    public long size(Datastore datastore) {
        return Edit.call(datastore, edit -> read(edit).size(), Transaction.Option.SNAPSHOT);
    }

    /** The span of a page, where page 1 has the lowest numbers; empty past the last page. */
    public Optional<Span> page(Datastore datastore, long page, int size) {
        return page(datastore, page, size, false);
    }

    /** The span of a page, where page 1 has the highest numbers; empty past the last page. */
    public Optional<Span> pageFromEnd(Datastore datastore, long page, int size) {
        return page(datastore, page, size, true);
    }

    private Optional<Span> page(Datastore datastore, long page, int size, boolean fromEnd) {
        if (page < 1 || size < 1) {
            throw new IllegalArgumentException(
                    "A page's number and size must be at least 1, but are " + page + " and " + size + ".");
        }
        return Edit.call(
                datastore,
                edit -> {
                    Counter state = read(edit);
                    long total = state.size();
                    if (page > (total + size - 1) / size) {
                        return Optional.empty();
                    }
                    long near = (page - 1) * size;
                    long far = Math.min(total, near + size) - 1;
                    Map<Integer, BitSet> blocks = new HashMap<>();
                    IntFunction<BitSet> bits =
                            block -> blocks.computeIfAbsent(block, at -> releasedIn(edit, state, at));
                    return Optional.of(new Span(
                            numberAt(fromEnd ? total - 1 - far : near, state, bits),
                            numberAt(fromEnd ? total - 1 - near : far, state, bits),
                            total));
                },
                Transaction.Option.SNAPSHOT);
    }

    /** The number in use that has {@code rank} others below it. */
    private static long numberAt(long rank, Counter state, IntFunction<BitSet> releasedIn) {
        long rest = rank;
        for (int block = 0; block < state.released().size(); block++) {
            long inUse = BLOCK - state.released().get(block);
            if (rest < inUse) {
                BitSet released = releasedIn.apply(block);
                int bit = (int) rest;
                for (int gap = released.nextSetBit(0); gap >= 0 && gap <= bit; gap = released.nextSetBit(gap + 1)) {
                    bit++;
                }
                return (long) block * BLOCK + bit + 1;
            }
            rest -= inUse;
        }
        return (long) state.released().size() * BLOCK + rest + 1;
    }
}
