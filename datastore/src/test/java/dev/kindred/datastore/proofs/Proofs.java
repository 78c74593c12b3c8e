package dev.kindred.datastore.proofs;

import dev.kindred.datastore.testing.Jvm;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** The length of the proofs. */
final class Proofs {
    /** {@code -Dkindred.test.long=true} runs each at full length. */
    static final boolean LONG = Boolean.getBoolean("kindred.test.long");

    private Proofs() {}

    static int size(int brief, int full) {
        return LONG ? full : brief;
    }

    /** Kills or starts a throw-away server, through the script that the variable names. */
    static void control(String variable, String verb) {
        Assumptions.assumeTrue(System.getenv(variable) != null, variable + " is not set");
        Jvm.run(List.of(System.getenv(variable), verb));
    }
}
