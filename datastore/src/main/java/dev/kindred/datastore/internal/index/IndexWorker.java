package dev.kindred.datastore.internal.index;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.CatalogEditor;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.Declarations;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.tasks.Scheduler;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.OversizedBatchException;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Fills the indexes that are building and empties those that are dropping, a page at a time. Its progress is stored
 * and every step is conditional, so any process can take over. One that sees another at work only watches.
 *
 * <p>Beside writers the pages are small, and it rests between them. While nobody writes to a store that this process has
 * to itself, they grow and follow each other at once. A large page's entries reach the store in order, as an import's
 * do, so that each part of the index is rewritten once for many of them.
 */
public final class IndexWorker {
    private static final System.Logger LOG = System.getLogger(IndexWorker.class.getName());
    private static final int BUSY_PAGE = 500;
    private static final int IDLE_PAGE = 256 * BUSY_PAGE;
    private static final int BUSY_BYTES = 4 << 20;
    private static final long IDLE_BYTES =
            Math.max(BUSY_BYTES, Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 16));
    private static final int REPORTED_DUPLICATES = 10;
    private static final Duration WATCH = Duration.ofSeconds(1);

    private final Catalogs catalogs;
    private final ReentrantLock stepLock = new ReentrantLock(true);
    private final Scheduler scheduler;
    private final Scheduler.Job background;

    /** The indexes that the background job has given up on, so that they do not hold up the others. */
    private final Map<Integer, String> failed = new ConcurrentHashMap<>();

    /** The index that the background job worked on last, and how far that had come then. */
    private @Nullable IndexInfo watched;

    private long watchedProgress;
    private int page = BUSY_PAGE;

    /** Lowered for the present jobs when the store finds a page too large. */
    private int largestPage = IDLE_PAGE;

    private final LongSupplier commits;
    private long commitsSeen = -1;
    private volatile boolean idle;

    /** @param commits counts the transactions that this process has committed */
    public IndexWorker(Catalogs catalogs, Scheduler scheduler, LongSupplier commits) {
        this.commits = commits;
        this.catalogs = catalogs;
        this.scheduler = scheduler;
        this.background =
                scheduler.job(Duration.ZERO, "An index will be worked on again shortly", this::stepInBackground);
    }

    /** Starts to work in the background, if there is work. */
    public void wake() {
        if (nextInBackground() != null) {
            background.wake();
        }
    }

    private @Nullable IndexInfo nextInBackground() {
        return nextJob(catalogs.latest(), index -> !failed.containsKey(index.id()));
    }

    private @Nullable Duration stepInBackground() {
        IndexInfo index = nextInBackground();
        if (index == null) {
            return null;
        }
        long start = System.nanoTime();
        boolean othersWork = index.equals(watched) && progressOf(index) != watchedProgress;
        try {
            if (!othersWork) {
                step(index::equals);
            }
        } catch (DatastoreException | IllegalArgumentException e) {
            if (isPassing(e)) {
                throw e;
            }
            failed.put(index.id(), String.valueOf(e.getMessage()));
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The index " + index.definition()
                            + " stays unused until its entities are mended and awaitIndexes is called",
                    e);
        }
        watched = index;
        watchedProgress = progressOf(index);
        // Resting twice as long as a step took leaves writers most of the store's time.
        return othersWork ? WATCH : idle ? Duration.ZERO : Duration.ofNanos(2 * (System.nanoTime() - start));
    }

    private long progressOf(IndexInfo index) {
        if (!index.isMaintained()) {
            return 0;
        }
        try (View view = catalogs.briefView()) {
            return entitiesDone(view, index);
        }
    }

    /** Whether the store failed, rather than an entity: one that cannot be decoded has a bad argument as its cause. */
    private static boolean isPassing(RuntimeException e) {
        return e instanceof UnknownOutcomeException
                || (e instanceof StoreException && !(e.getCause() instanceof IllegalArgumentException));
    }

    /** Why the background job has given up on an index, or null if it has not. */
    public @Nullable String problemOf(IndexInfo index) {
        return index.state() == IndexStatus.State.BUILDING ? failed.get(index.id()) : null;
    }

    public static long entitiesDone(View view, IndexInfo index) {
        return countIn(view.snapshot().get(Layout.indexProgress(index.id())));
    }

    private static long countIn(byte @Nullable [] progress) {
        return progress == null ? 0 : new ByteReader(progress).bigEndian(Long.BYTES);
    }

    /** Does the work on some indexes in the caller's thread. */
    public void finish(Predicate<IndexInfo> which) {
        boolean more = true;
        while (more) {
            more = step(which);
        }
    }

    private static @Nullable IndexInfo nextJob(Catalog catalog, Predicate<IndexInfo> which) {
        return catalog.kinds().values().stream()
                .flatMap(kind -> kind.indexes().stream())
                .filter(index -> index.state() != IndexStatus.State.READY && which.test(index))
                .min(Comparator.comparing(IndexInfo::state).thenComparing(IndexInfo::id))
                .orElse(null);
    }

    private boolean step(Predicate<IndexInfo> which) {
        stepLock.lock();
        try {
            if (scheduler.isClosed()) {
                return false;
            }
            Batch batch = new Batch();
            Catalog after;
            try (View view = catalogs.briefView()) {
                IndexInfo index = nextJob(view.exactCatalog(), which);
                if (index == null) {
                    largestPage = IDLE_PAGE;
                    return false;
                }
                CatalogEditor editor = new CatalogEditor(view.catalog());
                if (index.isMaintained() ? !fillPage(view, index, batch) : !emptyPage(view, index, batch)) {
                    batch.delete(Layout.indexProgress(index.id()));
                    if (index.isMaintained()) {
                        new Declarations(editor).markReady(index);
                    } else {
                        new Declarations(editor).markGone(index);
                    }
                }
                after = editor.finish(batch);
            }
            boolean accepted = commit(batch);
            if (accepted) {
                catalogs.offer(after);
            }
            long seen = commits.getAsLong();
            idle = seen == commitsSeen && !catalogs.store().isShared();
            commitsSeen = seen;
            page = Math.min(
                    Math.min(largestPage, idle ? IDLE_PAGE : BUSY_PAGE), accepted ? 2 * page : Math.max(1, page / 4));
            return true;
        } finally {
            stepLock.unlock();
        }
    }

    private boolean commit(Batch batch) {
        try {
            return catalogs.store().commit(batch);
        } catch (OversizedBatchException e) {
            if (page == 1) {
                throw e;
            }
            largestPage = Math.max(1, page / 4);
            return false;
        }
    }

    /** Adds the entries of the next entities to the batch, and says whether there were any. */
    private boolean fillPage(View view, IndexInfo index, Batch batch) {
        KindInfo kind = requireNonNull(view.catalog().kind(index.definition().kind()));
        byte[] progressRow = Layout.indexProgress(index.id());
        byte[] progress = view.snapshot().get(progressRow);
        batch.expect(progressRow, progress);
        byte[] lastDone = progress == null ? null : Arrays.copyOfRange(progress, Long.BYTES, progress.length);
        long done = countIn(progress);
        Map<Key, Key> duplicates = new LinkedHashMap<>();
        NavigableMap<byte[], String> namespaces = new TreeMap<>(ByteArrays.ORDER);
        view.catalog().namespaces().forEach((name, id) -> namespaces.put(Layout.entities(id, kind.id()), name));
        for (Map.Entry<byte[], String> namespace : namespaces.entrySet()) {
            byte[] last = null;
            Range rest = Range.prefixed(namespace.getKey());
            Iterator<Row> heads = view.rows(
                    lastDone == null ? rest : rest.atLeast(ByteArrays.next(lastDone)), Math.min(page, BUSY_PAGE));
            long mostBytes = page > BUSY_PAGE ? IDLE_BYTES : BUSY_BYTES;
            for (int i = 0; i < page && batch.size() <= mostBytes && heads.hasNext(); i++, done++) {
                Row head = heads.next();
                Key key = KeyPaths.decode(namespace.getValue(), head.key(), namespace.getKey().length);
                batch.expect(head.key(), Bodies.versionPrefix(Bodies.version(head.value())));
                fill(view, new StoredEntity(key, head.value()).entity(view), kind, index, batch, duplicates);
                last = head.key();
            }
            if (!duplicates.isEmpty()) {
                throw broken(index, duplicates);
            }
            if (last != null) {
                batch.put(
                        progressRow,
                        new ByteWriter().bigEndian(done, Long.BYTES).put(last).toArray());
                return true;
            }
        }
        return false;
    }

    private static ConstraintException broken(IndexInfo index, Map<Key, Key> duplicates) {
        String pairs = duplicates.entrySet().stream()
                .limit(REPORTED_DUPLICATES)
                .map(pair -> pair.getValue() + " and " + pair.getKey())
                .collect(joining(", "));
        return new ConstraintException(
                ConstraintException.Rule.UNIQUE,
                duplicates.keySet().iterator().next(),
                "The index %s cannot be built: %s have the same values, and others may. Change or delete one of each pair."
                        .formatted(index.definition(), pairs));
    }

    /** @param duplicates takes each entity that another is in the way of, with that other */
    private static void fill(
            View view, Entity entity, KindInfo kind, IndexInfo index, Batch batch, Map<Key, Key> duplicates) {
        String namespace = entity.key().namespace();
        for (Row row : new IndexedEntity(entity, kind, view.catalog().namespaceId(namespace)).rowsOf(index)) {
            byte[] holder = IndexMaintainer.of(index).fill(row, view.snapshot(), batch);
            if (holder != null) {
                duplicates.put(entity.key(), KeyPaths.decode(namespace, holder, 0));
            }
        }
    }

    /** Adds the deletion of the next entries to the batch, and says whether there were any. */
    private boolean emptyPage(View view, IndexInfo index, Batch batch) {
        for (int namespace : view.catalog().namespaces().values()) {
            List<Row> rows = view.snapshot()
                    .scan(Range.prefixed(IndexMaintainer.prefixOf(index, namespace))
                            .first(Math.min(largestPage, BUSY_PAGE)));
            rows.forEach(row -> batch.delete(row.key()));
            if (!rows.isEmpty()) {
                return true;
            }
        }
        return false;
    }
}
