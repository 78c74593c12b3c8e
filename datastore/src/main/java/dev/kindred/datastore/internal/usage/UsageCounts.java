package dev.kindred.datastore.internal.usage;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexSuggestion;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockMonitor;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.ValueCodec;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a store's users have needed: the indexes that they read, those that they lacked, and the groups and locks that they fought
 * over. It is advice, so each list keeps only its largest entries.
 *
 * @param lastNeeded by the number of an index
 */
public record UsageCounts(
        Map<Integer, Instant> lastNeeded,
        Map<Index, IndexSuggestion> lacked,
        Map<Key, Long> conflicts,
        Map<Key, LockMonitor.Waits> waits) {
    public static final int KEPT = 100;

    static UsageCounts empty() {
        return new UsageCounts(new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());
    }

    boolean isEmpty() {
        return lastNeeded.isEmpty() && lacked.isEmpty() && conflicts.isEmpty() && waits.isEmpty();
    }

    void addLack(IndexSuggestion lack) {
        lacked.merge(
                lack.index(),
                lack,
                (a, b) -> new IndexSuggestion(a.index(), a.queries() + b.queries(), a.rowsRead() + b.rowsRead()));
        if (lacked.size() > 4 * KEPT) {
            lacked.values().retainAll(Set.copyOf(costliest()));
        }
    }

    void addConflicts(Key group, long count) {
        conflicts.merge(group, count, Long::sum);
        if (conflicts.size() > 4 * KEPT) {
            conflicts.keySet().retainAll(mostContended().keySet());
        }
    }

    void addWaits(Key key, LockMonitor.Waits more) {
        waits.merge(
                key,
                more,
                (a, b) ->
                        new LockMonitor.Waits(a.count() + b.count(), a.waited().plus(b.waited())));
        if (waits.size() > 4 * KEPT) {
            waits.keySet().retainAll(longestWaits().keySet());
        }
    }

    void add(UsageCounts other) {
        other.waits.forEach(this::addWaits);
        other.lastNeeded.forEach(
                (index, time) -> lastNeeded.merge(index, time, BinaryOperator.maxBy(Comparator.naturalOrder())));
        other.lacked.values().forEach(this::addLack);
        other.conflicts.forEach(this::addConflicts);
    }

    public List<IndexSuggestion> costliest() {
        return lacked.values().stream()
                .sorted(Comparator.comparingLong(IndexSuggestion::rowsRead)
                        .reversed()
                        .thenComparing(lack -> lack.index().toString()))
                .limit(KEPT)
                .toList();
    }

    public Map<Key, Long> mostContended() {
        return largest(conflicts, Comparator.naturalOrder());
    }

    public Map<Key, LockMonitor.Waits> longestWaits() {
        return largest(waits, Comparator.comparing(LockMonitor.Waits::waited));
    }

    private static <V> Map<Key, V> largest(Map<Key, V> counts, Comparator<V> order) {
        Map<Key, V> sorted = new LinkedHashMap<>();
        counts.entrySet().stream()
                .sorted(Map.Entry.<Key, V>comparingByValue(order).reversed().thenComparing(Map.Entry::getKey))
                .limit(KEPT)
                .forEach(each -> sorted.put(each.getKey(), each.getValue()));
        return sorted;
    }

    byte[] toRow(long version) {
        EmbeddedEntity.Builder needed = EmbeddedEntity.builder();
        new TreeMap<>(lastNeeded).forEach((index, time) -> needed.set(index.toString(), time));
        Map<Key, Long> contended = mostContended();
        EmbeddedEntity fields = EmbeddedEntity.builder()
                .set("needed", needed.build())
                .set(
                        "lacked",
                        costliest().stream()
                                .map(lack -> lack.index().toEmbedded().toBuilder()
                                        .set("kind", lack.index().kind())
                                        .set("queries", lack.queries())
                                        .set("rows", lack.rowsRead())
                                        .build())
                                .toList())
                .set("groups", contended.keySet())
                .set("conflicts", contended.values())
                .set(
                        "waits",
                        longestWaits().entrySet().stream()
                                .map(each -> EmbeddedEntity.builder()
                                        .set("key", each.getKey())
                                        .set("count", each.getValue().count())
                                        .set("time", each.getValue().waited())
                                        .build())
                                .toList())
                .build();
        return ValueCodec.write(new ByteWriter().put(Bodies.versionPrefix(version)), fields)
                .toArray();
    }

    static UsageCounts fromRow(byte @Nullable [] row) {
        UsageCounts usage = empty();
        if (row != null && ValueCodec.read(new ByteReader(row, Long.BYTES)) instanceof EmbeddedEntity fields) {
            EmbeddedEntity needed = fields.require("needed", EmbeddedEntity.class);
            needed.properties()
                    .keySet()
                    .forEach(index ->
                            usage.lastNeeded.put(Integer.valueOf(index), needed.require(index, Instant.class)));
            for (EmbeddedEntity lack : fields.getList("lacked", EmbeddedEntity.class)) {
                usage.addLack(new IndexSuggestion(
                        Index.fromEmbedded(lack.require("kind", String.class), lack),
                        lack.require("queries", Long.class),
                        lack.require("rows", Long.class)));
            }
            for (EmbeddedEntity each : fields.getList("waits", EmbeddedEntity.class)) {
                usage.addWaits(
                        each.require("key", Key.class),
                        new LockMonitor.Waits(each.require("count", Long.class), each.require("time", Duration.class)));
            }
            Iterator<Long> counts = fields.getList("conflicts", Long.class).iterator();
            fields.getList("groups", Key.class).forEach(group -> usage.addConflicts(group, counts.next()));
        }
        return usage;
    }
}
