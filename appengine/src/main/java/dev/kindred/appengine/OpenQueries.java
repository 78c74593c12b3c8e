package dev.kindred.appengine;

import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.EntityProto;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.QueryResult;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries a batch at a time. The client never says that it has lost interest, so between batches a query holds
 * only a cursor: no snapshot, and no connection.
 */
final class OpenQueries {
    private static final int REMEMBERED = 20_000;
    private static final int SMALLEST_BATCH = 20;
    private static final int LARGEST_FIRST_BATCH = 1_000;
    private static final int LARGEST_BATCH = 20_000;
    private static final int BATCH_BYTES = 8 << 20;

    private final OpenTransactions transactions;
    private final AtomicLong count = new AtomicLong();
    /** In the order of their latest batch. Guarded by itself. */
    private final Map<Long, Rest> unfinished = new LinkedHashMap<>();

    /** What is left of a query, after a batch of the given size. */
    private record Rest(long id, String application, long transaction, Query query, int lastBatch) {
        Rest after(@Nullable Cursor cursor, int given) {
            return new Rest(id, application, transaction, query.startAt(cursor).limit(query.limit() - given), given);
        }
    }

    OpenQueries(OpenTransactions transactions) {
        this.transactions = transactions;
    }

    QueryResult start(DatastoreV3Pb.Query asked) {
        DatastoreV3Pb.Query request = ProtoQueries.endsAtItsStart(asked)
                ? asked.toBuilder().setOffset(0).setLimit(0).build()
                : asked;
        Rest whole = new Rest(
                count.incrementAndGet(),
                request.getApp(),
                request.getTransaction().getHandle(),
                transactions.outside(store -> ProtoQueries.read(request, store)),
                0);
        QueryResult.Builder result = QueryResult.newBuilder().setMoreResults(false);
        return transactions.within(whole.transaction(), store -> {
            Query skipped = whole.query().limit(request.getOffset());
            if (whole.query().limit() == 0 && !request.getCompile()) {
                // This is how the client counts.
                return result.setSkippedResults((int) store.count(skipped)).build();
            }
            Rest rest = request.getOffset() == 0 ? whole : whole.after(skip(store, skipped, result), 0);
            int size =
                    request.hasCount() ? request.getCount() : request.hasLimit() ? request.getLimit() : SMALLEST_BATCH;
            return batch(store, rest, Math.min(size, LARGEST_FIRST_BATCH), request.getCompile(), result);
        });
    }

    private static @Nullable Cursor skip(Operations store, Query skipped, QueryResult.Builder result) {
        try (Results results = store.run(skipped.projection().isEmpty() ? skipped.keysOnly() : skipped)) {
            results.forEachRemaining(entity -> result.setSkippedResults(result.getSkippedResults() + 1));
            result.setSkippedResultsCompiledCursor(ProtoQueries.cursorOf(results));
            return results.cursor();
        }
    }

    QueryResult next(DatastoreV3Pb.NextRequest request) {
        Rest rest;
        synchronized (unfinished) {
            rest = unfinished.remove(request.getCursor().getCursor());
        }
        if (rest == null) {
            throw new IllegalArgumentException("The query has expired. Start it again from its last cursor.");
        }
        // Batches grow, because one that no index serves in order reads all that matches.
        int size =
                Math.min(LARGEST_BATCH, Math.max(request.getCount(), Math.max(SMALLEST_BATCH, 2 * rest.lastBatch())));
        return transactions.within(
                rest.transaction(), store -> batch(store, rest, size, request.getCompile(), QueryResult.newBuilder()));
    }

    private QueryResult batch(Operations store, Rest rest, int size, boolean withCursors, QueryResult.Builder result) {
        Query query = rest.query();
        boolean projected = !query.projection().isEmpty();
        try (Results results = store.run(query.limit(Math.min(query.limit(), size + 1L)))) {
            for (long bytes = 0; result.getResultCount() < size && bytes < BATCH_BYTES && results.hasNext(); ) {
                EntityProto entity = projected
                        ? ProtoEntities.writeProjection(results.next(), rest.application())
                        : ProtoEntities.write(results.next(), rest.application());
                bytes += entity.getSerializedSize();
                result.addResult(entity);
                if (withCursors) {
                    result.addResultCompiledCursor(ProtoQueries.cursorOf(results));
                }
            }
            if (withCursors) {
                result.setCompiledCursor(ProtoQueries.cursorOf(results));
                result.addAllIndex(ProtoQueries.write(results.explain().indexes(), rest.application()));
            }
            result.setKeysOnly(query.isKeysOnly()).setIndexOnly(projected).setMoreResults(results.hasNext());
            if (result.getMoreResults()) {
                remember(rest.after(results.cursor(), result.getResultCount()));
                result.getCursorBuilder().setApp(rest.application()).setCursor(rest.id());
            }
            return result.build();
        }
    }

    private void remember(Rest rest) {
        synchronized (unfinished) {
            unfinished.put(rest.id(), rest);
            if (unfinished.size() > REMEMBERED) {
                unfinished.remove(unfinished.keySet().iterator().next());
            }
        }
    }
}
