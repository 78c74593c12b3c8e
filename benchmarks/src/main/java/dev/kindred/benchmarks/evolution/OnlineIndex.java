package dev.kindred.benchmarks.evolution;

import dev.kindred.Kindred;
import dev.kindred.annotations.Indexed;
import dev.kindred.annotations.WhenMissing;
import dev.kindred.benchmarks.subject.Location;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times the build of an index in an idle store. Then adds an indexed field to that large kind, and times the boot and the
 * writers beside the build. Takes a store and a count; a third argument, {@code idle}, stops after the first part.
 */
public final class OnlineIndex {
    private static final int WRITERS = 2;
    private static final int BATCH = 2_000;

    private OnlineIndex() {}

    @Entity(name = "Item")
    static class Before {
        @Id
        long id;

        String name = "";
        long likes;
    }

    @Entity(name = "Item")
    static class After {
        @Id
        long id;

        String name = "";
        long likes;

        @Indexed
        @WhenMissing("3")
        int rating;
    }

    public static void main(String[] arguments) throws Exception {
        Location location = Location.create(arguments[0]);
        try {
            int count = Integer.parseInt(arguments[1]);
            loadAndIndex(location.kindredUrl(), count);
            if (arguments.length < 3) {
                measure(location.kindredUrl(), count);
            }
        } finally {
            location.delete();
        }
    }

    private static EntityManagerFactory open(String url, Class<?> version) {
        return Kindred.open(url, Map.of("kindred.sync", false), version);
    }

    private static void loadAndIndex(String url, int count) {
        try (EntityManagerFactory factory = open(url, Before.class)) {
            for (int first = 1; first <= count; first += BATCH) {
                factory.unwrap(Datastore.class)
                        .putAll(IntStream.rangeClosed(first, Math.min(count, first + BATCH - 1))
                                .mapToObj(id -> dev.kindred.datastore.Entity.builder(Key.of("Item", id))
                                        .set("name", "item" + Integer.reverse(id))
                                        .set("likes", 0)
                                        .build())
                                .toList());
            }
            Datastore datastore = factory.unwrap(Datastore.class);
            Duration before = processorTime();
            long start = System.nanoTime();
            datastore.declare(Index.of("Item", Sort.asc("name")));
            watchBuild(datastore);
            System.out.printf(
                    "build in an idle store: %.1f s, and %.1f s of processor time%n",
                    secondsSince(start), processorTime().minus(before).toMillis() / 1e3);
            long named = datastore.count(Query.kind("Item").where(Filter.gt("name", "")));
            if (named != count) {
                throw new IllegalStateException("The index finds " + named + " of " + count + " entities.");
            }
        }
    }

    private static Duration processorTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private static void measure(String url, int count) {
        double alone;
        try (EntityManagerFactory factory = open(url, Before.class)) {
            LongConsumer like =
                    id -> Kindred.runInTransaction(factory, manager -> manager.find(Before.class, id).likes++);
            writesPerSecond(count, like, OnlineIndex::tenSeconds);
            alone = writesPerSecond(count, like, OnlineIndex::tenSeconds);
        }
        open(url, Before.class).close();
        long start = System.nanoTime();
        try (EntityManagerFactory unused = open(url, Before.class)) {
            System.out.printf("boot, unchanged: %.3f s%n", secondsSince(start));
        }
        start = System.nanoTime();
        try (EntityManagerFactory factory = open(url, After.class)) {
            System.out.printf("boot, with a new indexed field: %.3f s%n", secondsSince(start));
            Datastore datastore = factory.unwrap(Datastore.class);
            double beside = writesPerSecond(
                    count,
                    id -> Kindred.runInTransaction(factory, manager -> manager.find(After.class, id).likes++),
                    () -> watchBuild(datastore));
            System.out.printf(
                    "build: %.1f s; writes a second: %.0f alone, %.0f beside it (%.0f%%)%n",
                    secondsSince(start), alone, beside, 100 * beside / alone);
            long rated = factory.callInTransaction(
                    manager -> manager.createQuery("select count(*) from Item where rating = 3", Long.class)
                            .getSingleResult());
            if (rated != count) {
                throw new IllegalStateException("The index finds " + rated + " of " + count + " entities.");
            }
        }
    }

    private static void watchBuild(Datastore datastore) {
        while (true) {
            List<Long> done = datastore.indexes().stream()
                    .filter(index -> index.state() == IndexStatus.State.BUILDING)
                    .map(IndexStatus::entitiesDone)
                    .toList();
            if (done.isEmpty()) {
                return;
            }
            System.err.print("indexed: " + done + "\r");
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
        }
    }

    private static void tenSeconds() {
        new CompletableFuture<Boolean>()
                .completeOnTimeout(true, 10, TimeUnit.SECONDS)
                .join();
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }

    /** A write that fails ends the run. */
    private static double writesPerSecond(int count, LongConsumer write, Runnable duration) {
        AtomicBoolean stop = new AtomicBoolean();
        LongAdder writes = new LongAdder();
        long start = System.nanoTime();
        List<CompletableFuture<Void>> writers = Stream.generate(() -> CompletableFuture.runAsync(
                        () -> {
                            for (; !stop.get(); writes.increment()) {
                                write.accept(1L + ThreadLocalRandom.current().nextInt(count));
                            }
                        },
                        work -> new Thread(work).start()))
                .limit(WRITERS)
                .toList();
        duration.run();
        stop.set(true);
        writers.forEach(CompletableFuture::join);
        return writes.sum() / secondsSince(start);
    }
}
