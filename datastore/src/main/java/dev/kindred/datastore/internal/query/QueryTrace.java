package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.catalog.Expiry;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import org.jspecify.annotations.Nullable;

/** A digest of the stored results that a guarded query has read so far. */
final class QueryTrace implements RepeatableRead {

    private final Query query;
    private final QueryOptions options;
    private final Expiry expiry;
    private final long hidden;

    /** A query in any order has to be repeated in the same one, whatever indexes have come since. */
    private final Order order;

    /** As the positions of an owner's children do, which are most of what is guarded. */
    private final boolean differsByIdOnly;

    private long count;
    private long digest;
    private boolean reachedEnd;

    QueryTrace(Query query, QueryOptions options, Expiry expiry, long hidden, Order order) {
        this.order = order;
        this.query = query;
        this.options = options;
        this.expiry = expiry;
        this.hidden = hidden;
        this.differsByIdOnly = query.isChildrenOnly() && query.kind() != null && Order.isPlainScan(query);
    }

    /** Adds a result, or the end of the results. */
    void add(@Nullable Match match) {
        if (match == null) {
            reachedEnd = true;
            return;
        }
        if (differsByIdOnly && match.key().name() == null) {
            mix(match.key().id());
        } else {
            mix(match.position());
        }
        // The caller never sees the properties of skipped or keys-only results, nor more of a projection.
        if (count++ >= query.offset()
                && !query.isKeysOnly()
                && query.projection().isEmpty()) {
            mix(StoredEntity.versionOf(match.stored()));
        }
    }

    private void mix(Position position) {
        for (byte[] part : position.parts()) {
            ByteReader in = new ByteReader(part);
            for (int left = part.length; left > 0; left -= Long.BYTES) {
                mix(in.bigEndian(Math.min(left, Long.BYTES)));
            }
        }
    }

    private void mix(long value) {
        digest = Long.rotateLeft((digest + value + 1) * 0x9E3779B97F4A7C15L, 29);
    }

    @Override
    public @Nullable Key ancestor() {
        return query.ancestor();
    }

    @Override
    public Query query() {
        return query;
    }

    @Override
    public boolean includesAncestor() {
        return !query.isChildrenOnly()
                && (query.kind() == null || requireNonNull(ancestor()).kind().equals(query.kind()));
    }

    @Override
    public boolean isSameIn(View later) {
        QueryTrace again = new QueryTrace(query, options, expiry, hidden, order);
        QueryExecution execution =
                new QueryExecution(query, later, later.catalog(), options, expiry.anew(), hidden, order);
        while (!again.reachedEnd && (again.count < count || (reachedEnd && again.count == count))) {
            again.add(execution.next());
        }
        execution.close();
        return again.count == count && again.digest == digest;
    }
}
