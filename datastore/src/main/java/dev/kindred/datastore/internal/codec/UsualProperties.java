package dev.kindred.datastore.internal.codec;

/**
 * The properties that most entities of a kind have, in their order. Decoded entities share these arrays as far as they fit.
 * Threads race for them, which at worst loses a better guess.
 */
public final class UsualProperties {
    /** Each entity gets room for as many values, so one very wide entity must not set the measure. */
    static final int MOST = 64;

    record Names(String[] names, boolean[] unindexed) {}

    Names known = new Names(new String[0], new boolean[0]);
}
