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
 * bring both in one round trip. A wrong prediction costs some rows, and never changes an answer.
 */
final class Prefetcher {
    /** More children of one kind than this are not worth a prediction. */
    private static final int MOST_CHILDREN = 64;

    private static final int MOST_KINDS = 8;

    /** A prediction is worth making if a third of them come true: each adds 3 when it does, and takes 1 when it is made. */
    private static final int REWARD = 3;

    private static final int THRESHOLD = 8;
    private static final int CEILING = 16;

    private final Map<String, KindScores> byKind = new ConcurrentHashMap<>();

    /** The scores of the kinds that lie under one kind, and last that of the group's stamp. They count only roughly. */
    private record KindScores(long catalogVersion, List<KindInfo> below, int[] scores) {}

    /** Notes a get. Null if nothing can lie below the key. */
    @Nullable
    Prediction after(Key key, Catalog catalog) {
        KindScores scored = scoresOf(key, catalog);
        if (scored.below().isEmpty() || catalog.namespaceId(key.namespace()) == 0) {
            return null;
        }
        for (int i = 0; i < scored.scores().length; i++) {
            if (scored.scores()[i] > 0) {
                scored.scores()[i]--;
            }
        }
        return new Prediction(key, catalog.namespaceId(key.namespace()), scored);
    }

    private KindScores scoresOf(Key key, Catalog catalog) {
        KindScores scored = byKind.get(key.kind());
        if (scored == null || scored.catalogVersion() < catalog.version()) {
            List<KindInfo> below =
                    catalog.kindsUnder(key.kind()).stream().limit(MOST_KINDS).toList();
            scored = new KindScores(catalog.version(), below, new int[below.size() + 1]);
            if (catalog.kind(key.kind()) != null) {
                byKind.put(key.kind(), scored);
            }
        }
        return scored;
    }

    /** All that deleting an entity with its descendants reads, as far as it is worth a prediction. */
    List<Range> wholeTree(Key key, Catalog catalog) {
        byte[] head = catalog.headRow(key);
        if (head == null) {
            return List.of();
        }
        KindScores scored = scoresOf(key, catalog);
        List<Range> ranges = new ArrayList<>(List.of(Range.only(head), Range.only(Layout.catalogVersion())));
        Prediction prediction = new Prediction(key, catalog.namespaceId(key.namespace()), scored);
        for (int i = 0; !scored.below().isEmpty() && i < scored.scores().length; i++) {
            ranges.add(prediction.range(i));
        }
        return ranges;
    }

    /** What may be read after one get. */
    static final class Prediction {
        private final Key key;
        private final int namespace;
        private final KindScores scored;
        private int rewarded;

        private Prediction(Key key, int namespace, KindScores scored) {
            this.key = key;
            this.namespace = namespace;
            this.scored = scored;
        }

        private Range range(int slot) {
            return slot == scored.below().size()
                    ? Range.only(Layout.group(namespace, key.root()))
                    : Range.prefixed(Layout.entity(
                                    namespace, scored.below().get(slot).id(), key))
                            .first(MOST_CHILDREN);
        }

        /** With the catalog's version, which every scan checks. */
        List<Range> likely() {
            List<Range> ranges = new ArrayList<>();
            for (int i = 0; i < scored.scores().length; i++) {
                if (scored.scores()[i] >= THRESHOLD) {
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
            for (int i = 0; i < scored.below().size() && rows < MOST_CHILDREN; i++) {
                reward(i, from);
            }
        }

        /** Hears of a later read of one row, which may be the stamp. */
        void noteStampRead(byte[] row) {
            // Only a read below the entity calls for the stamp.
            if (rewarded != 0) {
                reward(scored.below().size(), row);
            }
        }

        private void reward(int slot, byte[] from) {
            if ((rewarded & (1 << slot)) == 0 && range(slot).contains(from)) {
                rewarded |= 1 << slot;
                scored.scores()[slot] = Math.min(CEILING, scored.scores()[slot] + REWARD);
            }
        }
    }
}
