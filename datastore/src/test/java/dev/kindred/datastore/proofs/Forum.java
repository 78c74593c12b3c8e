package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.Threads;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Random writes on so few keys that unique values, owners, references and locators are fought over all the time. */
final class Forum {
    private Forum() {}

    static void declare(Datastore datastore) {
        datastore.declare(List.of(
                KindSchema.of("User")
                        .withIndex(Index.of("User", Sort.asc("name")).asUnique()),
                KindSchema.of("Post").withReference("author", "User"),
                KindSchema.of("Comment").ownedBy("Post").locatedById(),
                KindSchema.of("Vote").withReference("comment", "Comment")));
    }

    /** Returns how many of the writes broke no constraint. */
    static int work(Datastore datastore, long seed, int count) {
        Random random = new Random(seed);
        int committed = 0;
        for (int i = 0; i < count; i++) {
            int action = random.nextInt(10);
            long a = 1L + random.nextInt(3);
            long b = 1L + random.nextInt(3);
            try {
                datastore.runInTransaction(transaction -> act(transaction, action, a, b));
                committed++;
            } catch (ConstraintException refused) {
                assertThat(refused.rule()).isNotEqualTo(ConstraintException.Rule.STALE_VERSION);
            }
        }
        return committed;
    }

    private static void act(Transaction transaction, int action, long a, long b) {
        Key comment = Key.of("Comment", a);
        switch (action) {
            case 0, 1 ->
                transaction.put(Entity.builder(Key.of("User", a))
                        .set("name", "name" + b)
                        .build());
            case 2 -> transaction.delete(Key.of("User", a));
            case 3 ->
                transaction.put(Entity.builder(Key.of("Post", a))
                        .set("author", Key.of("User", b))
                        .build());
            case 4 -> transaction.delete(Key.of("Post", a));
            case 5 ->
                transaction.put(Entity.builder(comment.withParent(Key.of("Post", b)))
                        .set("n", b)
                        .build());
            case 6 ->
                transaction.put(Entity.builder(Key.of("Vote", b))
                        .set("comment", comment)
                        .build());
            case 7, 8 -> transaction.delete(Key.of("Vote", b));
            default ->
                transaction
                        .getAll(transaction.locateAll(List.of(comment)).values())
                        .values()
                        .forEach(found -> {
                            transaction.delete(found.key());
                            transaction.put(found.withKey(comment.withParent(Key.of("Post", b))));
                        });
        }
    }

    /** Writes through each datastore from several threads, and checks snapshots all the while. */
    static void fight(List<Datastore> datastores, int threads, int count) {
        declare(datastores.get(0));
        AtomicInteger numbers = new AtomicInteger();
        AtomicInteger committed = new AtomicInteger();
        CompletableFuture<Void> writers = CompletableFuture.runAsync(
                () -> Threads.run(threads, () -> {
                    int number = numbers.incrementAndGet();
                    committed.addAndGet(work(datastores.get(number % datastores.size()), number, count));
                }),
                task -> new Thread(task).start());
        try {
            do {
                Soundness.assertSound(datastores.get(0));
                LockSupport.parkNanos(2_000_000);
            } while (!writers.isDone());
        } finally {
            writers.join();
        }
        Soundness.assertSound(datastores.get(0));
        assertThat(committed.get()).isBetween(threads * count / 4, threads * count - 1);
        System.out.println("Forum: " + committed + " of " + threads * count + " committed");
    }

    /** Declares, fills and drops an index and a unique one, over and over, while every datastore is written to. */
    static void buildIndexesBesideWriters(List<Datastore> datastores, int entities, int rounds) {
        Datastore first = datastores.get(0);
        first.putAll(IntStream.rangeClosed(1, entities)
                .mapToObj(id -> note(id, new Random(id)))
                .toList());
        AtomicBoolean done = new AtomicBoolean();
        AtomicInteger numbers = new AtomicInteger();
        Threads.run(5, () -> {
            int number = numbers.getAndIncrement();
            if (number == 0) {
                try {
                    IntStream.range(0, rounds).forEach(round -> buildAndDrop(first));
                } finally {
                    done.set(true);
                }
            }
            Datastore datastore = datastores.get(number % datastores.size());
            Random random = new Random(number);
            for (int i = 0; i < 100_000 && !done.get(); i++) {
                int id = 1 + random.nextInt(entities);
                if (i % 4 == 0) {
                    datastore.delete(Key.of("Note", id));
                } else {
                    datastore.put(note(id, random));
                }
            }
        });
    }

    private static Entity note(int id, Random random) {
        return Entity.builder(Key.of("Note", id))
                .set("tags", List.of(random.nextInt(5), random.nextInt(5)))
                .setUnindexed("code", id + "/" + random.nextInt(3))
                .build();
    }

    private static void buildAndDrop(Datastore datastore) {
        List<KindSchema> schema = List.of(KindSchema.of("Note")
                .withIndex(Index.of("Note", Sort.asc("tags"), Sort.desc("code")))
                .withIndex(Index.of("Note", Sort.asc("code")).asUnique()));
        datastore.declare(schema);
        datastore.awaitIndexes();
        Soundness.assertSound(datastore);
        datastore.retract(schema);
        datastore.awaitIndexes();
        Soundness.assertSound(datastore);
    }
}
