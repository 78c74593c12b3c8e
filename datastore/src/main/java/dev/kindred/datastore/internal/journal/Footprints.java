package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.Partitions;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells the database which records commute, so that it can number them as they come.
 *
 * <p>A record's footprint names the {@linkplain Partitions partitions} that it writes. A later record, whose conditions were
 * checked without it, may follow it if they read none of those: they then hold as they did. Partitions with the same
 * number only cost a trip.
 */
final class Footprints {
    private static final int MOST_PARTITIONS = 64;

    /** Nearly every commit reads the catalog. None may pass a write to it, so that none has to name it. */
    private static final int CATALOG = 0;

    private Footprints() {}

    /** Null for changes that no record may pass. */
    static byte @Nullable [] writtenBy(Changes changes) {
        Set<Integer> partitions = new HashSet<>();
        for (int i = 0; i < changes.size() && partitions.size() <= MOST_PARTITIONS; i++) {
            partitions.add(Partitions.of(changes.get(i).key()));
        }
        if (partitions.isEmpty()
                || partitions.size() > MOST_PARTITIONS
                || partitions.contains(CATALOG)
                || !changes.deleted().isEmpty()) {
            return null;
        }
        ByteWriter out = new ByteWriter(partitions.size() * Integer.BYTES);
        partitions.forEach(partition -> out.put(bytesOf(partition)));
        return out.toArray();
    }

    /** What the conditions of some batches depend on; null if that is too much to name. */
    static @Nullable List<byte[]> readBy(List<Batch> batches) {
        Set<Integer> partitions = new HashSet<>();
        for (Batch batch : batches) {
            batch.expected().keySet().forEach(key -> partitions.add(Partitions.of(key)));
            for (Range range : batch.emptyAfterwards()) {
                Integer partition = Partitions.of(range);
                if (partition == null) {
                    return null;
                }
                partitions.add(partition);
            }
        }
        partitions.remove(CATALOG);
        List<byte[]> names = new ArrayList<>();
        partitions.forEach(partition -> names.add(bytesOf(partition)));
        return names.size() > MOST_PARTITIONS ? null : names;
    }

    private static byte[] bytesOf(int partition) {
        return new ByteWriter(Integer.BYTES).bigEndian(partition, Integer.BYTES).toArray();
    }
}
