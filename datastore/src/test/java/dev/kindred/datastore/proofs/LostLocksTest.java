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
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holders that are killed, frozen, abandoned or wrongly taken for dead. */
class LostLocksTest {
    private static final Key FIRST = Key.of("Row", 1);
    private static final Key SECOND = Key.of("Row", 2);
    private static final Query RECEIPTS = Query.kind("Receipt");

    /** Locks the row of a given id, and after a line of input commits a receipt. Prints each step. */
    static final class Holder {
        private Holder() {}

        public static void main(String[] arguments) throws IOException {
            try (Datastore datastore = Datastore.open(arguments[0]);
                    Transaction transaction = datastore.begin()) {
                transaction.lock(Key.of("Row", Long.parseLong(arguments[1])), LockRequest.EXCLUSIVE);
                System.out.println("locked");
                System.in.read();
                System.out.println(outcome(transaction));
            }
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

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aKilledOrFrozenHolderLosesItsLocks(Backend backend) throws IOException {
        Assumptions.assumeTrue(Proofs.LONG || backend == Backend.MYSQL, "it takes ten seconds");
        try (TestStore store = backend.create();
                Datastore datastore = store.open()) {
            long start = System.nanoTime();
            Process killed = new ProcessBuilder(Jvm.command(Holder.class, store.url(), 1))
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            Process frozen = new ProcessBuilder(Jvm.command(Holder.class, store.url(), 2))
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                assertThat(killed.inputReader(UTF_8).readLine()).isEqualTo("locked");
                assertThat(frozen.inputReader(UTF_8).readLine()).isEqualTo("locked");
                assertThatThrownBy(() -> lockBoth(datastore, Duration.ZERO)).isInstanceOf(LockException.class);
                killed.destroyForcibly();
                Jvm.run(List.of("kill", "-STOP", "" + frozen.pid()));

                lockBoth(datastore, Duration.ofMinutes(2));
                assertThat(Duration.ofNanos(System.nanoTime() - start))
                        .as("the silence that it takes")
                        .isGreaterThan(Duration.ofSeconds(10));
                Jvm.run(List.of("kill", "-CONT", "" + frozen.pid()));
                frozen.getOutputStream().close();

                assertThat(frozen.inputReader(UTF_8).readLine()).isEqualTo("LOST");
                assertThat(datastore.count(RECEIPTS)).isZero();
            } finally {
                killed.destroyForcibly();
                frozen.destroyForcibly();
            }
        }
    }

    /** Ends every session at once, as a process would whose clock is far ahead. */
    @ParameterizedTest
    @EnumSource(names = {"H2", "MYSQL", "POSTGRESQL"})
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
