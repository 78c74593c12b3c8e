package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Drops namespaces from the catalog, and deletes their rows in the background. No commit can reach those rows again, so
 * any process may delete them at any time, and the rows that remain are all the progress there is to keep.
 */
final class DroppedNamespaces implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());
    private static final int PAGE = 500;
    private static final int PAGE_OF_CHUNKS = 16;
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Catalogs catalogs;
    private final ReentrantLock stepLock = new ReentrantLock(true);
    private final AtomicBoolean running = new AtomicBoolean();
    private volatile boolean closed;

    DroppedNamespaces(Catalogs catalogs) {
        this.catalogs = catalogs;
    }

    void drop(String name) {
        if (name.isEmpty()) {
            throw new IllegalArgumentException("The default namespace cannot be dropped. Truncate its kinds instead.");
        }
        catalogs.change((before, declarations, batch) -> {
            if (before.namespaceId(name) != 0) {
                declarations.dropNamespace(before.namespaceId(name));
            }
        });
        wake();
    }

    /** Starts a background thread, if there is work and none is running. */
    void wake() {
        if (!closed && !catalogs.latest().dropped().isEmpty() && running.compareAndSet(false, true)) {
            Thread thread = new Thread(this::workInBackground, "kindred-namespaces");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void workInBackground() {
        try {
            catalogs.latest().dropped().forEach(this::reclaim);
        } catch (DatastoreException e) {
            LOG.log(System.Logger.Level.WARNING, "The space of a dropped namespace will be freed later", e);
            LockSupport.parkNanos(RETRY_NANOS);
        } finally {
            running.set(false);
        }
        wake();
    }

    private void reclaim(int namespace) {
        for (Range rest = Range.prefixed(Layout.namespace(namespace)); rest != null; ) {
            long start = System.nanoTime();
            stepLock.lock();
            try {
                rest = closed ? null : deletePage(namespace, rest);
            } finally {
                stepLock.unlock();
            }
            // Resting as long as a step took leaves writers at least half of the store's time.
            LockSupport.parkNanos(System.nanoTime() - start);
        }
    }

    /** Deletes the first rows of the range, and returns what is left of it; null once the namespace is forgotten. */
    private @Nullable Range deletePage(int namespace, Range rest) {
        List<Row> rows = nextPage(namespace, rest);
        if (rows.isEmpty()) {
            catalogs.change((before, declarations, batch) -> declarations.markReclaimed(namespace));
            return null;
        }
        Batch batch = new Batch();
        rows.forEach(row -> batch.delete(row.key()));
        return catalogs.store().commit(batch)
                ? rest.atLeast(ByteArrays.next(rows.get(rows.size() - 1).key()))
                : rest;
    }

    /** Rows of one sort, since their size decides how many fit in memory. */
    private List<Row> nextPage(int namespace, Range rest) {
        try (Snapshot snapshot = catalogs.store().glance()) {
            List<Row> first = snapshot.scan(rest.first(1));
            if (first.isEmpty()) {
                return first;
            }
            byte[] sort = Arrays.copyOf(first.get(0).key(), Layout.namespace(namespace).length + 1);
            int page = sort[sort.length - 1] == Layout.CHUNK ? PAGE_OF_CHUNKS : PAGE;
            return snapshot.scan(rest.below(ByteArrays.afterPrefix(sort)).first(page));
        }
    }

    /** Waits for the step under way, and starts no other. */
    @Override
    public void close() {
        stepLock.lock();
        try {
            closed = true;
        } finally {
            stepLock.unlock();
        }
    }
}
