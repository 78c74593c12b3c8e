package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Reads a kind's entities as decoded {@link Segment}s. It asks the store for the same ranges as the last scan did, so that
 * an insert or a delete shifts no later segment. While segments need decoding it reads a few ahead, and the JVM's common
 * pool decodes those on other cores; the snapshot itself is only ever used by the query's thread.
 */
final class SegmentReader {
    private static final int FIRST_ROWS = 32;
    private static final int MOST_ROWS = 1_024;
    private static final int SEGMENT_BYTES = 512 << 10;
    private static final int AHEAD = Math.min(8, 2 * (Runtime.getRuntime().availableProcessors() - 1));

    private final Fetcher fetcher;
    private final String namespace;
    private final Range all;
    private final int[] ids;
    private final Deque<Pending> ahead = new ArrayDeque<>();
    private byte @Nullable [] from;
    private int rows = FIRST_ROWS;
    private int segments;

    private record Pending(Segment segment, @Nullable FutureTask<?> decoding) {}

    /** @param ids the numbers of the properties to decode */
    SegmentReader(Fetcher fetcher, String namespace, byte[] prefix, int[] ids) {
        this.fetcher = fetcher;
        this.namespace = namespace;
        this.all = Range.prefixed(prefix);
        this.ids = ids;
        this.from = prefix;
    }

    /** Null at the end. */
    @Nullable
    Segment next() {
        // A caller who has stayed for a few segments will probably take all.
        while (from != null
                && (ahead.isEmpty() || (segments > 4 && ahead.size() <= AHEAD && ahead.getLast().decoding != null))) {
            Segment segment = read(from);
            FutureTask<?> decoding =
                    segment.has(ids) ? null : new FutureTask<>(() -> segment.decode(ids, all.from().length), true);
            if (decoding != null && !ahead.isEmpty()) {
                ForkJoinPool.commonPool().execute(decoding);
            }
            ahead.add(new Pending(segment, decoding));
        }
        Pending first = ahead.poll();
        if (first == null) {
            return null;
        }
        if (first.decoding != null) {
            first.decoding.run();
            helpUntilDone(first.decoding);
            if (!first.segment.has(ids)) {
                // Another thread has failed or is slow, and this one must neither wait for it nor miss its error.
                first.segment.decode(ids, all.from().length);
            }
        }
        return first.segment;
    }

    private void helpUntilDone(FutureTask<?> awaited) {
        for (Iterator<Pending> later = ahead.iterator(); later.hasNext() && !awaited.isDone(); ) {
            FutureTask<?> decoding = later.next().decoding;
            if (decoding != null) {
                decoding.run();
            }
        }
    }

    private Segment read(byte[] first) {
        Segment.Start start = new Segment.Start(fetcher.view().storeIdentity(), namespace, ByteBuffer.wrap(first));
        Segment kept = Segment.keptAt(start);
        Object snapshot = fetcher.view().snapshot().identity();
        Segment segment;
        if (kept != null && kept.isIn(snapshot)) {
            segment = kept;
            fetcher.readPages(List.of());
            fetcher.entities += segment.heads.length;
        } else {
            segment = fetch(start, kept);
            segment.noteIn(snapshot);
        }
        from = segment.end;
        segments++;
        long bytesPerRow = 1 + segment.storedBytes / Math.max(1, segment.heads.length);
        rows = (int) Math.max(8, Math.min(Math.min(MOST_ROWS, 2 * rows), SEGMENT_BYTES / bytesPerRow));
        return segment;
    }

    private Segment fetch(Segment.Start start, @Nullable Segment kept) {
        byte[] first = start.from().array();
        // One that deletes have emptied out takes in what follows it.
        byte[] end = kept == null || kept.heads.length < rows / 8 ? null : kept.end;
        int limit = end == null ? rows : Math.min(2 * MOST_ROWS, 2 * requireNonNull(kept).heads.length + 1);
        List<Row> found = fetcher.readHeads(
                Range.between(first, end == null ? all.to() : end).first(limit));
        if (found.size() == limit) {
            end = ByteArrays.next(found.get(limit - 1).key());
        }
        return kept != null && Arrays.equals(kept.end, end) && kept.isMadeFrom(found)
                ? kept
                : new Segment(start, found, end);
    }
}
