package dev.kindred.datastore.proofs;

import dev.kindred.datastore.LockException;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.testing.Jvm;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Assumptions;

/** The length of the proofs. */
final class Proofs {
    /** {@code -Dkindred.test.long=true} runs each at full length. */
    static final boolean LONG = Boolean.getBoolean("kindred.test.long");

    private Proofs() {}

    static int size(int brief, int full) {
        return LONG ? full : brief;
    }

    /**
     * Where MongoDB's primaries are killed, an election can outlast a lock's heartbeat or a wait for it. The work has then
     * committed nothing, which the history checks, and is run again.
     */
    static <T> T despiteElections(Supplier<T> work) {
        return Retry.onConflict(
                System.getenv("MEMBERS") == null ? 1 : 5,
                e -> e instanceof LockException lost && lost.reason() != LockException.Reason.DEADLOCK,
                work);
    }

    /** Kills or starts a throw-away server, through the script that the variable names. */
    static void control(String variable, String verb) {
        Assumptions.assumeTrue(System.getenv(variable) != null, variable + " is not set");
        Jvm.run(List.of(System.getenv(variable), verb));
    }
}
