package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Learns what a process reads below an entity after it has got that entity by key, so that a store across a network can
 * bring both in one round trip. A wrong guess costs some rows, and never changes an answer.
 */
final class Habits {
    /** More children of one kind than this are not worth a guess. */
    private static final int MOST_CHILDREN = 64;

    private static final int MOST_KINDS = 8;

    /** A guess is worth making if a third of them come true: each adds 3 when it does, and takes 1 when it is made. */
    private static final int REWARD = 3;

    private static final int THRESHOLD = 8;
    private static final int CEILING = 16;

    private final Map<String, OfKind> byKind = new ConcurrentHashMap<>();

    /** The scores of the kinds that lie under one kind, and last that of the group's stamp. They count only roughly. */
    private record OfKind(long catalogVersion, List<KindInfo> below, int[] scores) {}

    /** Notes a get. Null if nothing can lie below the key. */
    @Nullable
    Guess after(Key key, Catalog catalog) {
        OfKind habits = habitsOf(key, catalog);
        if (habits.below().isEmpty() || catalog.namespaceId(key.namespace()) == 0) {
            return null;
        }
        for (int i = 0; i < habits.scores().length; i++) {
            if (habits.scores()[i] > 0) {
                habits.scores()[i]--;
            }
        }
        return new Guess(key, catalog.namespaceId(key.namespace()), habits);
    }

    private OfKind habitsOf(Key key, Catalog catalog) {
        OfKind habits = byKind.get(key.kind());
        if (habits == null || habits.catalogVersion() < catalog.version()) {
            List<KindInfo> below =
                    catalog.kindsUnder(key.kind()).stream().limit(MOST_KINDS).toList();
            habits = new OfKind(catalog.version(), below, new int[below.size() + 1]);
            if (catalog.kind(key.kind()) != null) {
                byKind.put(key.kind(), habits);
            }
        }
        return habits;
    }

    /** All that deleting an entity with its descendants reads, as far as it is worth a guess. */
    List<Range> wholeTree(Key key, Catalog catalog) {
        byte[] head = catalog.headRow(key);
        if (head == null) {
            return List.of();
        }
        OfKind habits = habitsOf(key, catalog);
        List<Range> ranges = new ArrayList<>(List.of(Range.only(head), Range.only(Layout.catalogVersion())));
        Guess guess = new Guess(key, catalog.namespaceId(key.namespace()), habits);
        for (int i = 0; !habits.below().isEmpty() && i < habits.scores().length; i++) {
            ranges.add(guess.range(i));
        }
        return ranges;
    }

    /** What may be read after one get. */
    static final class Guess {
        private final Key key;
        private final int namespace;
        private final OfKind habits;
        private int rewarded;

        private Guess(Key key, int namespace, OfKind habits) {
            this.key = key;
            this.namespace = namespace;
            this.habits = habits;
        }

        private Range range(int habit) {
            return habit == habits.below().size()
                    ? Range.only(Layout.group(namespace, key.root()))
                    : Range.prefixed(Layout.entity(
                                    namespace, habits.below().get(habit).id(), key))
                            .first(MOST_CHILDREN);
        }

        /** With the catalog's version, which every scan checks. */
        List<Range> likely() {
            List<Range> ranges = new ArrayList<>();
            for (int i = 0; i < habits.scores().length; i++) {
                if (habits.scores()[i] >= THRESHOLD) {
                    ranges.add(range(i));
                }
            }
            if (!ranges.isEmpty()) {
                ranges.add(Range.only(Layout.catalogVersion()));
            }
            return ranges;
        }

        /** Hears of a later scan that started at a key, and found all that there was in so many rows. */
        void noteRead(byte[] from, int rows) {
            for (int i = 0; i < habits.below().size() && rows < MOST_CHILDREN; i++) {
                reward(i, from);
            }
        }

        /** Hears of a later read of one row, which may be the stamp. */
        void noteStampRead(byte[] row) {
            // Only a read below the entity calls for the stamp.
            if (rewarded != 0) {
                reward(habits.below().size(), row);
            }
        }

        private void reward(int habit, byte[] from) {
            if ((rewarded & (1 << habit)) == 0 && range(habit).contains(from)) {
                rewarded |= 1 << habit;
                habits.scores()[habit] = Math.min(CEILING, habits.scores()[habit] + REWARD);
            }
        }
    }
}
