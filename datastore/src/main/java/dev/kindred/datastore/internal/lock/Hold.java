package dev.kindred.datastore.internal.lock;

/** One transaction's share of one lock. It is granted by the process, and confirmed once the process's claim covers it. */
final class Hold {
    final Locker locker;
    final KeyLock lock;
    Strength granted = Strength.NONE;
    Strength confirmed = Strength.NONE;

    /** Whether the application asked for it. Any other only spares a conflict, and can be given up at any time. */
    boolean asked;

    Hold(Locker locker, KeyLock lock) {
        this.locker = locker;
        this.lock = lock;
    }
}
