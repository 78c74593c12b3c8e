package dev.kindred.datastore.internal.lock;

/** How firmly a lock is held. */
public enum Strength {
    NONE,
    SHARED,
    EXCLUSIVE;

    public static Strength of(boolean exclusive) {
        return exclusive ? EXCLUSIVE : SHARED;
    }

    public boolean covers(Strength other) {
        return compareTo(other) >= 0;
    }

    public Strength or(Strength other) {
        return covers(other) ? this : other;
    }

    boolean excludes(Strength other) {
        return this != NONE && other != NONE && or(other) == EXCLUSIVE;
    }
}
