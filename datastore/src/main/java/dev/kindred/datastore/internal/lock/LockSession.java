package dev.kindred.datastore.internal.lock;

import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Snapshot;
import java.util.concurrent.ThreadLocalRandom;

/** A process's right to its claims, which lasts as long as one row. No session's row is ever written again once it is gone. */
final class LockSession {
    final long id = ThreadLocalRandom.current().nextLong();
    final byte[] row = Layout.lockSession(id);
    volatile boolean ended;

    /** Makes a batch fail if the session has ended. */
    Batch guard(Batch batch) {
        return batch.expect(row, ByteArrays.EMPTY);
    }

    /** Asks a snapshot whether it has ended. */
    boolean hasEndedIn(Snapshot snapshot) {
        if (!ended && snapshot.get(row) == null) {
            ended = true;
        }
        return ended;
    }
}
