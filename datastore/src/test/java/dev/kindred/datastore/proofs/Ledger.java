package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Numbered commits, large enough for frequent checkpoints, from which the whole state can be worked out. */
final class Ledger {
    static final int WRITERS = 4;
    private static final int SLOTS = 60;

    private Ledger() {}

    private static Key counter(int writer) {
        return Key.of("Counter", writer + 1L);
    }

    private static Entity page(int writer, long number) {
        byte[] noise = new byte[number % 20 == 0 ? 300_000 : 8_000];
        new Random(number).nextBytes(noise);
        return Entity.builder(counter(writer).child("Page", 1 + number % SLOTS))
                .set("number", number)
                .setUnindexed("noise", noise)
                .build();
    }

    static long last(Operations store, int writer) {
        return store.get(counter(writer))
                .map(counter -> counter.getLong("number"))
                .orElse(0L);
    }

    /** Makes the writer's next commit, and returns its number. */
    static long append(Datastore datastore, int writer) {
        return datastore.transact(transaction -> {
            long number = last(transaction, writer) + 1;
            transaction.putAll(List.of(
                    page(writer, number),
                    Entity.builder(counter(writer)).set("number", number).build()));
            return number;
        });
    }

    /** Checks that no commit is half applied. */
    static void verify(Datastore datastore) {
        for (int writer = 0; writer < WRITERS; writer++) {
            long last = last(datastore, writer);
            List<Entity> expected = new ArrayList<>();
            for (long number = Math.max(1, last - SLOTS + 1); number <= last; number++) {
                expected.add(page(writer, number));
            }
            assertThat(datastore.list(Query.kind("Page").under(counter(writer)).orderBy(Sort.asc("number"))))
                    .isEqualTo(expected);
        }
        Soundness.assertSound(datastore);
    }

    /** Takes a URL and whether to sync. Prints "WRITER NUMBER" for each acknowledged commit, until it is killed. */
    public static void main(String[] arguments) {
        System.out.println("opening");
        Datastore datastore =
                Datastore.open(arguments[0], Settings.DEFAULTS.withSync(Boolean.parseBoolean(arguments[1])));
        System.out.println("open");
        AtomicInteger writers = new AtomicInteger();
        Threads.run(WRITERS, () -> {
            int writer = writers.getAndIncrement();
            for (int i = 0; i < 20_000; i++) {
                System.out.println(writer + " " + append(datastore, writer));
            }
        });
    }
}
