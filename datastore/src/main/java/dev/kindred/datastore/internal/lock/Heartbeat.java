package dev.kindred.datastore.internal.lock;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.KeyPaths;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a session's row holds.
 *
 * @param millis when it was written, by its process's clock; each is later than the one before
 * @param waits the process's transactions that have waited for a while
 */
record Heartbeat(long millis, String process, List<WaitGraph.Node> waits) {
    static Heartbeat of(byte[] row) {
        ByteReader in = new ByteReader(row);
        long millis = in.bigEndian(Long.BYTES);
        String process = in.text();
        List<WaitGraph.Node> waits = new ArrayList<>();
        while (in.hasMore()) {
            waits.add(new WaitGraph.Node(
                    in.bigEndian(Long.BYTES),
                    in.text(),
                    readKey(in),
                    in.next() == 1,
                    Instant.EPOCH.plusNanos(in.varint()),
                    in.next() == 1,
                    readKeys(in)));
        }
        return new Heartbeat(millis, process, waits);
    }

    /** The start of the row, which no other beat of its session has. */
    byte[] prefix() {
        return new ByteWriter().bigEndian(millis, Long.BYTES).toArray();
    }

    byte[] row() {
        ByteWriter out = new ByteWriter().put(prefix()).text(process);
        for (WaitGraph.Node wait : waits) {
            write(out.bigEndian(wait.id(), Long.BYTES).text(wait.thread()), wait.wants());
            out.put(wait.exclusive() ? 1 : 0)
                    .varint(ChronoUnit.NANOS.between(Instant.EPOCH, wait.since()))
                    .put(wait.givesWay() ? 1 : 0)
                    .varint(wait.holds().size());
            wait.holds().forEach(name -> write(out, name));
        }
        return out.toArray();
    }

    private static void write(ByteWriter out, Key name) {
        out.text(name.namespace()).sized(KeyPaths.encode(name));
    }

    private static Key readKey(ByteReader in) {
        return KeyPaths.decode(in.text(), in.sized(), 0);
    }

    private static Set<Key> readKeys(ByteReader in) {
        Set<Key> names = new HashSet<>();
        for (long left = in.varint(); left > 0; left--) {
            names.add(readKey(in));
        }
        return names;
    }
}
