package dev.kindred.datastore.proofs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockException;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holders that are killed, frozen, abandoned or wrongly taken for dead. */
class LostLocksTest {
    private static final Key FIRST = Key.of("Row", 1);
    private static final Key SECOND = Key.of("Row", 2);
    private static final Query RECEIPTS = Query.kind("Receipt");

    private final List<TestStore> stores = new ArrayList<>();
    private final List<String> holdersUrls = new ArrayList<>();
    private final List<Datastore> waiters = new ArrayList<>();

    /** In each of some stores it locks the row of a given id, and after its input commits a receipt. Prints each step. */
    static final class Holder {
        private Holder() {}

        public static void main(String[] arguments) throws IOException {
            List<Transaction> transactions = Stream.of(arguments[1].split(" ", -1))
                    .map(url -> Datastore.open(url).begin())
                    .toList();
            transactions.forEach(each -> each.lock(Key.of("Row", Long.parseLong(arguments[0])), LockRequest.EXCLUSIVE));
            System.out.println("locked");
            System.in.read();
            transactions.forEach(each -> System.out.println(outcome(each)));
        }
    }

    /** The write is not to the locked entity, so that no version can stand in for the lock. */
    private static String outcome(Transaction holder) {
        holder.insert(Entity.builder(Key.of("Receipt", 1)).build());
        try {
            holder.commit();
            return "committed";
        } catch (LockException e) {
            return e.reason().name();
        } catch (StoreException e) {
            return String.valueOf(e.getMessage());
        }
    }

    private static void lockBoth(Datastore datastore, Duration wait) {
        datastore.runInTransaction(
                transaction -> transaction.lockAll(List.of(FIRST, SECOND), LockRequest.EXCLUSIVE.waiting(wait)));
    }

    private static Process holder(int row, List<String> urls) throws IOException {
        return new ProcessBuilder(Jvm.command(Holder.class, row, String.join(" ", urls)))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** Notes the holders' URL of a store, and opens it for those who wait. */
    private void add(TestStore store, String holdersUrl) {
        stores.add(store);
        holdersUrls.add(holdersUrl);
        waiters.add(store.open());
    }

    /** Each server that runs, with and without the journal. On Galera the holders use another node. */
    private void addAllServers() {
        for (Backend backend : List.of(Backend.MYSQL, Backend.POSTGRESQL)) {
            if (System.getenv("KINDRED_TEST_" + backend + "_URL") != null) {
                for (TestStore store :
                        List.of(backend.create(), backend.create().direct())) {
                    add(store, store.url());
                }
            }
        }
        String galera = System.getenv("KINDRED_TEST_GALERA_URLS");
        if (galera != null) {
            String[] nodes = galera.split(" ", -1);
            Backend.execute(nodes[0], "CREATE DATABASE lost_locks");
            add(
                    new TestStore(
                            nodes[0].replace("/kindred?", "/lost_locks?"),
                            () -> Backend.execute(nodes[0], "DROP DATABASE lost_locks")),
                    nodes[1].replace("/kindred?", "/lost_locks?"));
        }
    }

    @AfterEach
    void close() {
        waiters.forEach(Datastore::close);
        stores.forEach(TestStore::close);
    }

    /** All stores share the two processes, and the ten seconds that it takes. */
    @Test
    void aKilledOrFrozenHolderLosesItsLocks() throws IOException {
        addAllServers();
        killAndFreezeHolders();
    }

    @ParameterizedTest
    @EnumSource(names = "MONGODB")
    void soDoesOneOnAShardedCluster(Backend backend) throws IOException {
        TestStore store = backend.create();
        add(store, store.url());
        killAndFreezeHolders();
    }

    private void killAndFreezeHolders() throws IOException {
        Assumptions.assumeFalse(stores.isEmpty(), "No server runs; scripts/ has a script for each");
        Process killed = holder(1, holdersUrls);
        Process frozen = holder(2, holdersUrls);
        try {
            assertThat(killed.inputReader(UTF_8).readLine()).isEqualTo("locked");
            assertThat(frozen.inputReader(UTF_8).readLine()).isEqualTo("locked");
            waiters.forEach(each ->
                    assertThatThrownBy(() -> lockBoth(each, Duration.ZERO)).isInstanceOf(LockException.class));
            killed.destroyForcibly();
            Jvm.run(List.of("kill", "-STOP", "" + frozen.pid()));
            waiters.forEach(each -> lockBoth(each, Duration.ofSeconds(90)));

            Jvm.run(List.of("kill", "-CONT", "" + frozen.pid()));
            frozen.getOutputStream().close();
            for (int i = 0; i < stores.size(); i++) {
                assertThat(frozen.inputReader(UTF_8).readLine())
                        .as(holdersUrls.get(i))
                        .isEqualTo("LOST");
                assertThat(waiters.get(i).count(RECEIPTS)).isZero();
            }
        } finally {
            killed.destroyForcibly();
            frozen.destroyForcibly();
        }
    }

    /** Ends every session at once, as a process would whose clock is far ahead. */
    @ParameterizedTest
    @EnumSource(names = {"H2", "MYSQL", "POSTGRESQL", "MONGODB"})
    void aHolderThatIsTakenForDeadCannotCommit(Backend backend) {
        try (TestStore store = backend.create();
                Datastore datastore = store.open();
                Datastore other = store.open();
                Transaction writer = datastore.begin();
                Transaction reader = datastore.begin()) {
            writer.lock(FIRST, LockRequest.EXCLUSIVE);
            reader.lock(SECOND, LockRequest.SHARED);
            assertThat(Engine.catalogsOf(other)
                            .store()
                            .commit(new Batch().deleteRange(Range.prefixed(Layout.lockSessions()))))
                    .isTrue();
            lockBoth(other, Duration.ZERO);

            assertThat(outcome(writer)).isEqualTo("LOST");
            assertThatThrownBy(reader::commit).isInstanceOf(LockException.class);
            assertThat(datastore.count(RECEIPTS)).isZero();
            lockBoth(datastore, Duration.ZERO);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MEMORY", "H2"})
    void anAbandonedTransactionFreesItsLocks(Backend backend) {
        try (TestStore store = backend.create();
                Datastore datastore = store.open();
                Datastore other = store.open()) {
            datastore.begin().lock(FIRST, LockRequest.EXCLUSIVE);
            Threads.await(() -> {
                System.gc();
                return catchThrowable(() -> lockBoth(other, Duration.ofMillis(200))) == null;
            });
        }
    }
}
