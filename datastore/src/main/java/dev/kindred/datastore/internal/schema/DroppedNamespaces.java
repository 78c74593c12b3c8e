package dev.kindred.datastore.internal.schema;

import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.tasks.Scheduler;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops namespaces from the catalog, and deletes their rows in the background. No commit can reach those rows again, so
 * any process may delete them at any time, and the rows that remain are all the progress there is to keep.
 */
public final class DroppedNamespaces {

    private static final int PAGE = 500;
    private static final int PAGE_OF_CHUNKS = 16;

    private final Catalogs catalogs;
    private final Scheduler.Job background;

    /** What is left of the namespace that the background job is deleting. */
    private @Nullable Range remaining;

    public DroppedNamespaces(Catalogs catalogs, Scheduler scheduler) {
        this.catalogs = catalogs;
        this.background =
                scheduler.job(Duration.ZERO, "The space of a dropped namespace will be freed later", this::step);
    }

    public void drop(String name) {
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

    /** Starts to work in the background, if there is work. */
    public void wake() {
        if (!catalogs.latest().dropped().isEmpty()) {
            background.wake();
        }
    }

    private @Nullable Duration step() {
        Integer namespace =
                catalogs.latest().dropped().stream().min(Integer::compare).orElse(null);
        if (namespace == null) {
            return null;
        }
        long start = System.nanoTime();
        Range all = Range.prefixed(Layout.namespace(namespace));
        remaining = deletePage(namespace, remaining != null && all.contains(remaining.from()) ? remaining : all);
        // Resting as long as a step took leaves writers at least half of the store's time.
        return Duration.ofNanos(System.nanoTime() - start);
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
        try (Snapshot snapshot = catalogs.store().briefSnapshot()) {
            List<Row> first = snapshot.scan(rest.first(1));
            if (first.isEmpty()) {
                return first;
            }
            byte[] sort = Arrays.copyOf(first.get(0).key(), Layout.namespace(namespace).length + 1);
            int page = sort[sort.length - 1] == Layout.CHUNK ? PAGE_OF_CHUNKS : PAGE;
            return snapshot.scan(rest.below(ByteArrays.afterPrefix(sort)).first(page));
        }
    }
}
