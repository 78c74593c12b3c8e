package dev.kindred.datastore.internal.jdbc;

import java.util.HashMap;
import java.util.Map;

/**
 * Picks the statements that are worth preparing on the server. A text follows the number of rows, so there is no end of
 * rare ones, each of which would cost a round trip and push a common one out of the driver's cache.
 */
final class FrequentStatements {
    /** A server has room for some 16,000 prepared statements, over all the connections of all its clients. */
    static final int MOST = 48;

    /** What HikariCP advises for the driver's cache. */
    static final int LONGEST = 2_048;

    private static final int USES = 16;
    private static final int MOST_COUNTED = 1_000;
    private static final int USES_PER_ROUND = 100_000;

    private final Map<String, Integer> uses = new HashMap<>();
    private int common;
    private int usesThisRound;

    /** Counts one use. The first texts to be used often win, until the next round begins. */
    boolean note(String text) {
        if (text.length() > LONGEST) {
            return false;
        }
        synchronized (this) {
            if (++usesThisRound > USES_PER_ROUND || uses.size() > MOST_COUNTED) {
                uses.clear();
                common = 0;
                usesThisRound = 0;
            }
            int before = uses.getOrDefault(text, 0);
            if (before < USES && common < MOST) {
                uses.put(text, before + 1);
                common += before + 1 == USES ? 1 : 0;
            }
            return before == USES;
        }
    }
}
