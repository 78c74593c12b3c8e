package dev.kindred.datastore.internal.commit;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.spi.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Refuses writes past the limits on an entity and a transaction as they are made, before encoding them takes the
 * memory. It never overestimates an entity; the codec and the batch apply the limits exactly.
 */
public final class TransactionSize {
    /** What the heap holds for a key until the commit ends. */
    private static final int BYTES_PER_WRITE = 400;

    private static final int BYTES_PER_VALUE = 24;

    private long total;
    private long bytes;
    private long values;

    /** Counts a write, or a delete if {@code entity} is null, in place of any earlier one to its key. */
    public void replace(@Nullable Write earlier, Key key, @Nullable Entity entity) {
        long next = total + sizeOf(key, entity) - (earlier == null ? 0 : sizeOf(key, earlier.entity()));
        Batch.checkSize(next);
        total = next;
    }

    public static long of(Entity entity) {
        return new TransactionSize().sizeOf(entity.key(), entity);
    }

    public long total() {
        return total;
    }

    public static boolean isTooMany(int keys) {
        return (long) keys * BYTES_PER_WRITE > Limits.TRANSACTION_BYTES;
    }

    /** Refuses a delete whose descendants, in so many stored bytes, are more than a transaction can hold. */
    static void checkCascade(long entities, long bytes, Key owner) {
        if (entities * BYTES_PER_WRITE + bytes > Limits.TRANSACTION_BYTES) {
            throw new IllegalArgumentException(
                    "Deleting %s takes along over %d entities, which is more than the limit of %d MB on a transaction. Delete what it owns first, in several transactions."
                            .formatted(owner, entities - 1, Limits.TRANSACTION_BYTES >> 20));
        }
    }

    private long sizeOf(Key key, @Nullable Entity entity) {
        bytes = 0;
        values = 0;
        if (entity != null) {
            entity.properties().forEach((name, value) -> add(value, key, name));
        }
        return BYTES_PER_WRITE + bytes + values * BYTES_PER_VALUE;
    }

    private void add(@Nullable Object value, Key key, String property) {
        values++;
        if (value instanceof String text) {
            bytes += text.length();
        } else if (value instanceof Bytes blob) {
            bytes += blob.length();
        } else if (value instanceof Tagged tagged) {
            add(tagged.value(), key, property);
        } else if (value instanceof EmbeddedEntity embedded) {
            embedded.properties().values().forEach(inner -> add(inner, key, property));
        } else if (value instanceof List<?> list) {
            list.forEach(element -> add(element, key, property));
        }
        Bodies.checkSize(bytes + values, key, property);
        Batch.checkSize(values * BYTES_PER_VALUE);
    }
}
