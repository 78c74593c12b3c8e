package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Placement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * MariaDB's one statement for a batch that only adds a row after another that it expects. If that one has changed, the new
 * key is NULL, which is an error in every sql_mode.
 *
 * <p>Its locks on those rows must be shared ones: an application's transaction that has lost a race keeps its own on them,
 * and may be waiting for this commit.
 */
final class LoneAppend {
    /** The tests stand outside the subquery, where they cost less. */
    private static final String AT_OWN_KEY = """
            INSERT INTO %1$s (k, v) VALUES (IF((SELECT LEFT(p.v, %3$s) FROM %1$s p WHERE p.k = ? LOCK IN SHARE MODE) = ? \
            AND %2$s, ?, NULL), ?)""";

    /**
     * Counts the expected row and those that can be passed. If some row cannot, the count leads to a key that is taken. Two
     * such statements would deadlock on the gap after the last row, were it not for the queue.
     *
     * <p>The key is made from a stored one, since MariaDB would cut a parameter by characters, even after a cast.
     */
    private static final String AT_FIRST_FREE_KEY = """
            INSERT INTO %1$s (k, v) VALUES (IF(%2$s AND (SELECT 1 FROM %1$s q WHERE q.k = ? FOR UPDATE) IS NOT FALSE, \
            (SELECT IF(MIN(r.k) = ?, INSERT(MIN(r.k), %4$s, 8, UNHEX(LPAD(HEX(\
            CAST(CONV(HEX(MID(MIN(r.k), %4$s, 8)), 16, 10) AS UNSIGNED) + COUNT(*)), 16, '0'))), NULL) \
            FROM %1$s r FORCE INDEX (PRIMARY) WHERE r.k >= ? AND r.k < ? \
            AND IF(r.k = ?, LEFT(r.v, %3$s) = ?, RIGHT(r.k, 1) = ? AND RIGHT(r.v, 1) = ?%5$s) LOCK IN SHARE MODE), NULL), ?) \
            RETURNING k""";

    private static final String AVOIDS = " AND INSTR(RIGHT(r.v, " + Placement.TAIL_BYTES + "), ?) = 0";
    private static final byte[] PASSABLE = {Placement.PASSABLE};

    /** What a text depends on. The offset is -1 for a batch that keeps its own key. */
    private record Variant(String table, int prefixBytes, int numberOffset, int avoided) {}

    private final String sessionCheck;
    final boolean hasReturning;
    private final Map<Variant, String> texts = new ConcurrentHashMap<>();

    LoneAppend(String sessionCheck, boolean hasReturning) {
        this.sessionCheck = sessionCheck;
        this.hasReturning = hasReturning;
    }

    /** Null if the batch does anything else. */
    @Nullable
    Sql of(String table, Batch batch) {
        if (batch.writes().size() != 1
                || batch.expected().size() != 2
                || !batch.deletedRanges().isEmpty()
                || !batch.emptyAfterwards().isEmpty()) {
            return null;
        }
        Map.Entry<byte[], byte @Nullable []> present = batch.expected().firstEntry();
        Map.Entry<byte[], byte @Nullable []> absent = batch.expected().lastEntry();
        byte[] before = present.getKey();
        byte[] prefix = present.getValue();
        byte[] value = batch.writes().get(absent.getKey());
        if (prefix == null || absent.getValue() != null || value == null) {
            return null;
        }
        Placement placement = placementOf(batch);
        if (placement == null) {
            return Sql.of(textOf(new Variant(table, prefix.length, -1, 0)), before, prefix, absent.getKey(), value);
        }
        List<byte[]> parameters = new ArrayList<>();
        byte[] end = Placement.keyAfter(before, Placement.PLACES);
        byte[] lastByte = {before[before.length - 1]};
        Collections.addAll(parameters, placement.queue(), before, before, end, before, prefix, lastByte, PASSABLE);
        List<byte[]> avoided = placement.avoided();
        int count = 0;
        // Repeats up to a power of two keep the texts few, so that the server prepares them.
        for (; count < avoided.size() || Integer.bitCount(count) > 1; count++) {
            parameters.add(avoided.get(count % avoided.size()));
        }
        parameters.add(value);
        return new Sql(textOf(new Variant(table, prefix.length, Placement.numberOffset(before), count)), parameters);
    }

    private String textOf(Variant wanted) {
        return texts.computeIfAbsent(
                wanted,
                variant -> (variant.numberOffset < 0 ? AT_OWN_KEY : AT_FIRST_FREE_KEY)
                        .formatted(
                                variant.table,
                                sessionCheck,
                                variant.prefixBytes,
                                variant.numberOffset + 1,
                                AVOIDS.repeat(variant.avoided)));
    }

    private @Nullable Placement placementOf(Batch batch) {
        return hasReturning ? batch.placement() : null;
    }

    /** Takes the keys that the batch's statement has returned without an error. */
    void noteReturned(Batch batch, List<byte[]> keys) {
        Placement placement = placementOf(batch);
        if (placement == null) {
            return;
        }
        if (keys.size() != 1) {
            throw JdbcStore.unknownOutcome(new SQLException("The insert did not return its key"));
        }
        long passed = Placement.numberOf(keys.get(0))
                - Placement.numberOf(batch.writes().firstKey());
        if (passed > 0) {
            placement.listener().accept((int) passed);
        }
    }
}
