package dev.kindred.datastore.internal.embedded;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicInteger;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;

/**
 * Keeps checkpoints from freeing the pages that snapshots read. The pins of abandoned snapshots go with the garbage, all of one
 * version together, which spares each snapshot a cleaner of its own.
 */
final class VersionPins {
    private static final Cleaner CLEANER = Cleaner.create();

    private final MVStore tree;
    private volatile @Nullable Version latest;

    private record Version(MVStore tree, MVStore.TxCounter counter, AtomicInteger pins) implements Runnable {
        @Override
        public void run() {
            pins.decrementAndGet();
            tree.deregisterVersionUsage(counter);
        }
    }

    VersionPins(MVStore tree) {
        this.tree = tree;
    }

    /** Pins the present version, and gives what undoes that. It must run at most once. */
    Runnable pin() {
        MVStore.TxCounter counter = tree.registerVersionUsage();
        Version version = latest;
        if (version == null || !version.counter.equals(counter)) {
            version = new Version(tree, counter, new AtomicInteger());
            Version twin = new Version(tree, counter, version.pins);
            CLEANER.register(version, () -> {
                while (twin.pins.get() > 0) {
                    twin.run();
                }
            });
            latest = version;
        }
        version.pins.incrementAndGet();
        return version;
    }
}
