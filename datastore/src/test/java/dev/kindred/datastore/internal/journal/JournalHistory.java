package dev.kindred.datastore.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Placement;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What the database really committed, in order, against which every answer of a process is checked. Each commit writes a
 * witness row with its name, by which the history knows it.
 */
final class JournalHistory {
    static final Range DATA = Range.prefixed(new byte[] {1});
    private static final byte WITNESS = 2;

    private final List<NavigableMap<byte[], byte[]>> states = new ArrayList<>(List.of(new TreeMap<>(ByteArrays.ORDER)));
    private final Map<String, Batch> sent = new HashMap<>();
    private final Map<String, Integer> landed = new HashMap<>();
    private final Set<String> refused = new HashSet<>();
    private long head = -1;
    /** The oldest state that a transaction which begins now may see: one that was acknowledged or read. */
    private int known;

    int direct;

    int known() {
        return known;
    }

    int commits() {
        return landed.size();
    }

    NavigableMap<byte[], byte[]> last() {
        return states.get(states.size() - 1);
    }

    String sending(Batch batch) {
        String name = "commit " + sent.size();
        sent.put(name, batch.put(new byte[] {WITNESS, (byte) (sent.size() % 251)}, name.getBytes(UTF_8)));
        return name;
    }

    /** Hears of each batch that the database applies. */
    void observe(Batch batch) {
        List<byte[]> parts = new ArrayList<>();
        batch.writes().subMap(JournalRows.start(0), JournalRows.WAITING).forEach((key, value) -> {
            if (value != null && !JournalRows.isHeader(key)) {
                parts.add(value);
            } else if (value != null && (head < 0 || Placement.numberOf(key) == head + 1)) {
                JournalRecord record = JournalRecord.read(new Row(key, value), parts);
                head = record.number();
                boolean isDirect = record.sort() == JournalRecord.RecordType.DIRECT;
                direct += isDirect ? 1 : 0;
                land(isDirect ? Changes.of(batch) : record.changes());
            }
        });
    }

    private void land(Changes changes) {
        List<String> names = new ArrayList<>();
        Batch effect = new Batch();
        changes.deleted().ranges().forEach(effect::deleteRange);
        for (int i = 0; i < changes.size(); i++) {
            Changes.RowChange change = changes.get(i);
            if (DATA.contains(change.key())) {
                effect.writes().put(change.key(), change.value());
            } else if (change.key()[0] == WITNESS) {
                names.add(new String(change.value(), UTF_8));
            }
        }
        if (!names.isEmpty()) {
            NavigableMap<byte[], byte[]> after = SimulatedDatabase.applied(last(), effect);
            assertThat(canGive(last(), names, after))
                    .as("some order of %s meets their conditions and gives the record", names)
                    .isTrue();
            states.add(after);
            for (String name : names) {
                assertThat(refused).as("refused commits").doesNotContain(name);
                assertThat(landed.put(name, states.size() - 1))
                        .as("an earlier landing of " + name)
                        .isNull();
            }
        }
    }

    private boolean canGive(
            NavigableMap<byte[], byte[]> before, List<String> names, NavigableMap<byte[], byte[]> after) {
        if (names.isEmpty()) {
            return text(SimulatedDatabase.viewOf(() -> before, () -> {}).scan(DATA))
                    .equals(text(SimulatedDatabase.viewOf(() -> after, () -> {}).scan(DATA)));
        }
        return names.stream()
                .anyMatch(first -> sent.get(first).holdsIn(SimulatedDatabase.viewOf(() -> before, () -> {}))
                        && canGive(
                                SimulatedDatabase.applied(before, sent.get(first)),
                                names.stream()
                                        .filter(name -> !name.equals(first))
                                        .toList(),
                                after));
    }

    void noteOutcome(String name, boolean committed) {
        assertThat(landed.containsKey(name))
                .as("whether " + name + " is in the journal")
                .isEqualTo(committed);
        if (committed) {
            known = Math.max(known, landed.get(name));
        } else {
            refused.add(name);
        }
    }

    /** One read of a snapshot, and what it gave. */
    record Read(Function<Snapshot, Object> query, String answer) {}

    /** Requires that one state, no older than what was known when the snapshot was asked for, gives all the answers. */
    void noteReads(int oldest, List<Read> reads) {
        for (int i = oldest; i < states.size(); i++) {
            NavigableMap<byte[], byte[]> state = states.get(i);
            Snapshot truth = SimulatedDatabase.viewOf(() -> state, () -> {});
            if (reads.stream().allMatch(read -> text(read.query.apply(truth)).equals(read.answer))) {
                known = Math.max(known, i);
                return;
            }
        }
        throw new AssertionError("No state from " + oldest + " to " + (states.size() - 1) + " gives "
                + reads.stream().map(Read::answer).toList());
    }

    static String text(Object answer) {
        if (answer instanceof List<?> list) {
            return list.stream().map(JournalHistory::text).toList().toString();
        }
        if (answer instanceof Row row) {
            return text(row.key()) + "=" + text(row.value());
        }
        return answer instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 8))
                : String.valueOf(answer);
    }
}
