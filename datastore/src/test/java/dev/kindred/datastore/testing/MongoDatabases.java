package dev.kindred.datastore.testing;

import dev.kindred.datastore.spi.StoreProvider;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Assumptions;

/** The databases of tests on MongoDB. Sharding a collection takes seconds, so a store is emptied and used again. */
public final class MongoDatabases {
    private static final Deque<String> EMPTIED = new ConcurrentLinkedDeque<>();
    private static final Deque<String> IN_USE = new ConcurrentLinkedDeque<>();

    private MongoDatabases() {}

    static TestStore take(String newName) {
        String cluster = System.getenv("KINDRED_TEST_MONGODB_URL");
        Assumptions.assumeTrue(
                cluster != null
                        && ServiceLoader.load(StoreProvider.class).stream()
                                .anyMatch(provider -> provider.get().accepts(cluster)),
                "This needs scripts/mongodb, and kindred-mongodb on the class path");
        String name = Objects.requireNonNullElse(EMPTIED.poll(), newName);
        String url = cluster.replace("/kindred", "/" + name);
        IN_USE.push(name);
        AtomicBoolean closed = new AtomicBoolean();
        return new TestStore(url, () -> {
            if (!closed.getAndSet(true)) {
                IN_USE.remove(name);
                new TestStore(url, () -> {}).restore(List.of());
                EMPTIED.push(name);
            }
        });
    }

    /** The name of the latest database that a test has yet to close. */
    public static Optional<String> inUse() {
        return Optional.ofNullable(IN_USE.peek());
    }
}
