package dev.kindred.datastore.internal.commit;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Snapshot;
import org.jspecify.annotations.Nullable;

/** What a batch takes for granted about rows that the transaction has not read. Its conditions hold it to that. */
interface Assumptions {
    /** That there are no such rows. This is nearly always so, and costs no read. */
    Assumptions NO_ROWS = new Assumptions() {
        @Override
        public byte @Nullable [] valueOf(byte[] row) {
            return null;
        }

        @Override
        public boolean leavesEmpty(Range range, Batch batch) {
            return true;
        }
    };

    static Assumptions readFrom(Snapshot snapshot) {
        return new Assumptions() {
            @Override
            public byte @Nullable [] valueOf(byte[] row) {
                return snapshot.get(row);
            }

            @Override
            public boolean leavesEmpty(Range range, Batch batch) {
                return batch.leavesEmpty(range, snapshot);
            }
        };
    }

    byte @Nullable [] valueOf(byte[] row);

    boolean leavesEmpty(Range range, Batch batch);
}
