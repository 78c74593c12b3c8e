package dev.kindred.datastore.internal.journal;

import java.util.List;

/**
 * Who may do what from some record on. Each record carries it whole, so it survives trimming.
 *
 * @param holder the process that has the lease or the reservation
 * @param pinning whether a large commit is coming, so that every snapshot must be a real one
 */
record Control(Stage stage, long holder, boolean pinning) {
    static final Control FREE = new Control(Stage.FREE, 0, false);

    /** The codes are stored, and count up from 0. */
    enum Stage {
        FREE(0),
        /** The holder reads without polling, so nobody else may write. */
        LEASED(1),
        /** Another process wants to write, once the holder has given up the lease or that has run out. */
        REVOKING(2),
        /** The holder needs the next number for a commit that takes long to send. */
        RESERVED(3);

        private static final List<Stage> BY_CODE = List.of(values());

        final int code;

        Stage(int code) {
            this.code = code;
        }

        static Stage of(int code) {
            return BY_CODE.get(code);
        }
    }

    Control with(Stage next, long nextHolder) {
        return new Control(next, nextHolder, pinning);
    }

    Control withPinning(boolean next) {
        return new Control(stage, holder, next);
    }
}
