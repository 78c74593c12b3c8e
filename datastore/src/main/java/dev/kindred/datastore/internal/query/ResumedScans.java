package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.Catalog;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The scans of a transaction that asks for a query's first results again and again while it deletes or changes them. Each
 * run would pass over all that the earlier ones have written, so it goes on with the last run's scan instead, and with what
 * that had read and is still unwritten. A snapshot never changes and a write is never taken back, so the results are the same.
 */
public final class ResumedScans {
    /** Passing over fewer writes costs less than keeping a scan. */
    static final int WORTH_RESUMING = 64;

    private static final int MOST_SCANS = 4;
    private static final long MOST_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 128);

    private final Map<List<@Nullable Object>, Resumed> idle = new LinkedHashMap<>();

    /** Takes the scan for a query, until that releases it. */
    Resumed take(Query query, QueryContext context, Catalog catalog, Order order) {
        List<@Nullable Object> shape = Arrays.asList(
                context.view(),
                catalog.version(),
                context.guards(query),
                context.expiry(),
                query.kind(),
                query.namespace(),
                query.ancestor(),
                query.isChildrenOnly(),
                query.filters(),
                query.sorts(),
                query.isInAnyOrder() ? order : null,
                query.isKeysOnly());
        Resumed earlier = idle.remove(shape);
        return earlier != null ? earlier : new Resumed(shape, query, context, catalog, order);
    }

    /** Ends all scans. */
    public void clear() {
        idle.values().forEach(scan -> scan.execution.close());
        idle.clear();
    }

    /** The stored results of one query, from the first that may be unwritten. */
    final class Resumed {
        private final List<@Nullable Object> shape;
        private final QueryExecution execution;
        private final @Nullable QueryTrace trace;

        /** What has been read from the store, and has yet to be given to the present run. */
        private final Deque<Match> ahead = new ArrayDeque<>();

        private final Deque<Match> given = new ArrayDeque<>();
        private long bytes;

        private Resumed(List<@Nullable Object> shape, Query first, QueryContext context, Catalog catalog, Order order) {
            this.shape = shape;
            long expected = first.expected() > 0 ? first.expected() : first.limit();
            Query all =
                    first.offset(0).limit(Long.MAX_VALUE).expecting((int) Math.min(expected, RangeReader.LARGEST_PAGE));
            this.execution = new QueryExecution(
                    all,
                    context.view(),
                    catalog,
                    context.options(),
                    context.expiry(),
                    0,
                    first.isInAnyOrder() ? order : null);
            this.trace = context.guards(all)
                    ? new QueryTrace(all, context.options(), context.expiry(), 0, execution.plan.order())
                    : null;
            if (trace != null) {
                context.guard(trace);
            }
        }

        /** The next result that is not hidden. What that takes counts as read by the run's own fetcher. */
        @Nullable
        Match next(Predicate<Key> hides, Fetcher counted) {
            Match match;
            do {
                match = ahead.isEmpty() ? read(counted) : ahead.poll();
            } while (match != null && hides.test(match.key()));
            if (match != null && bytes <= MOST_BYTES) {
                given.add(match);
                // It may have been decoded too.
                bytes += 1_000
                        + (match.stored() == null ? 0 : 8L * match.stored().head().length);
            }
            return match;
        }

        private @Nullable Match read(Fetcher counted) {
            long entries = execution.fetcher.indexEntries;
            long entities = execution.fetcher.entities;
            Match match = execution.next();
            counted.indexEntries += execution.fetcher.indexEntries - entries;
            counted.entities += execution.fetcher.entities - entities;
            if (trace != null) {
                trace.add(match);
            }
            return match;
        }

        /** Keeps the scan for the next run, unless this one has taken more than can be remembered. */
        void release() {
            if (bytes > MOST_BYTES || idle.putIfAbsent(shape, this) != null) {
                execution.close();
                return;
            }
            while (!given.isEmpty()) {
                ahead.addFirst(given.removeLast());
            }
            bytes = 0;
            if (idle.size() > MOST_SCANS) {
                idle.remove(idle.keySet().iterator().next()).execution.close();
            }
        }
    }
}
