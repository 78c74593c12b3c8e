package dev.kindred.datastore;

import static dev.kindred.datastore.LockRequest.EXCLUSIVE;
import static dev.kindred.datastore.LockRequest.SHARED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where a store can be opened twice, the second datastore stands for another process. */
class LocksTest extends OnEachStore {
    private static final Key CONCERT = Key.of("Concert", 1);
    private static final Key OTHER = Key.of("Concert", 2);
    private static final Query TICKETS = Query.kind("Ticket");
    private static final LockRequest NOWAIT = EXCLUSIVE.waiting(Duration.ZERO);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private Datastore second;

    @BeforeEach
    void openSecond() {
        datastore.putAll(List.of(entity(CONCERT, "n", 0), entity(OTHER, "n", 0)));
        second = backend == Backend.FILE ? datastore.joining(() -> null) : store.open();
    }

    @AfterEach
    void closeSecond() {
        threads.shutdownNow();
        if (second != null) {
            second.close();
        }
    }

    /** Runs work once, with no retry. */
    private static void once(Datastore on, Consumer<Transaction> work) {
        try (Transaction transaction = on.begin()) {
            work.accept(transaction);
            transaction.commit();
        }
    }

    private static void increment(Transaction transaction, Entity entity) {
        transaction.put(entity.with("n", entity.getLong("n") + 1));
    }

    private long n(Key key) {
        return datastore.get(key).orElseThrow().getLong("n");
    }

    /** Starts work in another thread, and returns once that waits for a lock. */
    private Future<?> waiting(Datastore on, Consumer<Transaction> work) {
        int before = on.locks().totals().waiting();
        Future<?> future = threads.submit(() -> once(on, work));
        Threads.await(() -> on.locks().totals().waiting() > before || future.isDone());
        assertThat(future).isNotDone();
        return future;
    }

    private static void assertFails(LockException.Reason reason, Runnable work) {
        assertThatThrownBy(work::run)
                .isInstanceOfSatisfying(
                        LockException.class, e -> assertThat(e.reason()).isEqualTo(reason));
    }

    private void inBoth(int threadCount, Consumer<Datastore> work) {
        AtomicInteger next = new AtomicInteger();
        Threads.run(threadCount, () -> work.accept(next.getAndIncrement() % 2 == 0 ? datastore : second));
    }

    @Test
    void holdersTakeTurnsAndSeeWhatCameBefore() {
        inBoth(16, on -> {
            for (int i = 0; i < 8; i++) {
                once(
                        on,
                        transaction -> increment(
                                transaction,
                                transaction.lock(CONCERT, EXCLUSIVE).orElseThrow()));
                if (i % 4 == 0) {
                    once(on, transaction -> {
                        transaction.count(TICKETS);
                        transaction.lock(CONCERT, EXCLUSIVE);
                        if (transaction.count(TICKETS) < 10) {
                            transaction.put(entity(Key.incomplete("Ticket")));
                        }
                    });
                }
            }
        });

        assertThat(n(CONCERT)).isEqualTo(128);
        assertThat(datastore.count(TICKETS)).isEqualTo(10);
        assertThat(Checker.check(datastore).problems()).isEmpty();
        once(second, transaction -> transaction.lock(CONCERT, NOWAIT));
    }

    @Test
    void writersWaitForAHolderWhoseCommitThenSucceeds() throws Exception {
        for (Datastore on : List.of(datastore, second)) {
            try (Transaction holder = datastore.begin()) {
                Entity concert = holder.lock(CONCERT, SHARED).orElseThrow();
                once(on, transaction -> {
                    transaction.lock(CONCERT, SHARED.waiting(Duration.ZERO));
                    transaction.put(entity(CONCERT.incompleteChild("Seat")));
                });
                Future<?> blind = waiting(on, transaction -> transaction.put(entity(CONCERT, "n", 100)));
                increment(holder, concert);
                holder.commit();
                blind.get();
                assertThat(n(CONCERT)).isEqualTo(100);
            }
        }
    }

    @Test
    void aWriterThatWaitedLosesNoUpdate() {
        try (Transaction holder = datastore.begin()) {
            increment(holder, holder.lock(CONCERT, EXCLUSIVE).orElseThrow());
            Future<?> late = waiting(
                    second,
                    transaction ->
                            increment(transaction, transaction.get(CONCERT).orElseThrow()));
            holder.commit();
            assertThatThrownBy(late::get).hasCauseInstanceOf(ConflictException.class);
            assertThat(n(CONCERT)).isEqualTo(1);
        }
    }

    @Test
    void waitersAreServedInOrderAndShown() throws Exception {
        List<Integer> order = new CopyOnWriteArrayList<>();
        List<Future<?>> waiters = new ArrayList<>();
        try (Transaction holder = datastore.begin()) {
            holder.lock(CONCERT, SHARED);
            for (int i = 0; i < 4; i++) {
                int number = i;
                waiters.add(waiting(second, transaction -> {
                    transaction.lock(CONCERT, number % 2 == 0 ? EXCLUSIVE : SHARED);
                    order.add(number);
                }));
            }
            Threads.await(() -> datastore.locks().waiters().size() == 4);
            assertThat(datastore.locks().waiters()).allSatisfy(waiter -> {
                assertThat(waiter.key()).isEqualTo(CONCERT);
                assertThat(waiter.holders())
                        .singleElement()
                        .asString()
                        .contains(Thread.currentThread().getName());
            });
        }
        for (Future<?> waiter : waiters) {
            waiter.get();
        }

        assertThat(order).containsExactly(0, 1, 2, 3);
        assertThat(second.locks().totals().waits()).isEqualTo(4);
        assertThat(second.locks().waitsByKey()).containsOnlyKeys(CONCERT);
    }

    @Test
    void aTimeoutTakesNoLockAndLeavesTheTransactionActive() {
        for (Datastore on : List.of(datastore, second)) {
            try (Transaction holder = datastore.begin();
                    Transaction late = on.begin()) {
                holder.lock(OTHER, EXCLUSIVE);
                assertFails(LockException.Reason.TIMEOUT, () -> late.lockAll(List.of(CONCERT, OTHER), NOWAIT));
                assertFails(
                        LockException.Reason.TIMEOUT, () -> late.lock(OTHER, SHARED.waiting(Duration.ofMillis(20))));
                once(datastore, transaction -> transaction.lock(CONCERT, NOWAIT));
                holder.rollback();
                increment(late, late.lock(OTHER, NOWAIT).orElseThrow());
                late.commit();
            }
        }
        assertThat(n(OTHER)).isEqualTo(2);
    }

    @Test
    void aSearchThatSkipsPassesOverWhatIsLockedWhileItRuns() {
        try (Transaction worker = datastore.begin();
                Transaction rival = datastore.begin()) {
            List<Key> found = new ArrayList<>();
            worker.lockFound(
                    EXCLUSIVE.skippingLocked(),
                    free -> {
                        rival.lock(CONCERT, EXCLUSIVE);
                        Key first = free.test(CONCERT) ? CONCERT : OTHER;
                        found.add(first);
                        return first;
                    },
                    List::of);
            assertThat(found).containsExactly(OTHER, OTHER);
        }
    }

    @Test
    void workersThatSkipTakeEachJobOnce() {
        datastore.putAll(LongStream.rangeClosed(1, 40)
                .mapToObj(id -> entity(Key.of("Job", id), "open", true))
                .toList());
        Query next = Query.kind("Job").where(Filter.eq("open", true)).limit(2);
        try (Transaction first = datastore.begin();
                Transaction other = second.begin()) {
            assertThat(first.lockAll(next, EXCLUSIVE.skippingLocked()))
                    .extracting(job -> job.key().id())
                    .containsExactly(1L, 2L);
            assertThat(other.lockAll(next, EXCLUSIVE.skippingLocked()))
                    .extracting(job -> job.key().id())
                    .containsExactly(3L, 4L);
        }

        Queue<Key> done = new ConcurrentLinkedQueue<>();
        AtomicInteger workers = new AtomicInteger();
        inBoth(6, on -> {
            LockRequest request = workers.getAndIncrement() < 4 ? EXCLUSIVE.skippingLocked() : EXCLUSIVE;
            while (on.count(next) > 0) {
                once(
                        on,
                        transaction -> transaction.lockAll(next, request).forEach(job -> {
                            done.add(job.key());
                            transaction.put(job.with("open", false));
                        }));
            }
        });
        assertThat(done).hasSize(40).doesNotHaveDuplicates();
    }

    @Test
    void aDeadlockRollsOneSideBack() throws Exception {
        for (Datastore on : List.of(datastore, second)) {
            try (Transaction first = datastore.begin()) {
                first.lock(CONCERT, EXCLUSIVE);
                Future<?> other = waiting(on, transaction -> {
                    transaction.lock(OTHER, EXCLUSIVE);
                    increment(transaction, transaction.lock(CONCERT, EXCLUSIVE).orElseThrow());
                });
                assertFails(LockException.Reason.DEADLOCK, () -> first.lock(OTHER, EXCLUSIVE));
                assertThat(first.isActive()).isFalse();
                other.get();
            }
        }
        assertThat(n(CONCERT)).isEqualTo(2);
        assertThat(datastore.locks().totals().deadlocks()).isEqualTo(2);
    }

    @Test
    void aWriterThatAskedForNoLockGivesWayInADeadlock() throws Exception {
        Key third = Key.of("Concert", 3);
        try (Transaction first = datastore.begin();
                Transaction blocker = datastore.begin()) {
            blocker.lock(CONCERT, EXCLUSIVE);
            first.lock(third, EXCLUSIVE);
            Future<?> writer = waiting(
                    datastore,
                    transaction -> transaction.putAll(List.of(entity(CONCERT, "n", 7), entity(third, "n", 7))));
            blocker.rollback();
            Threads.await(() -> datastore.locks().waiters().stream()
                    .anyMatch(waiter -> waiter.key().equals(third)));
            increment(first, first.lock(CONCERT, EXCLUSIVE).orElseThrow());
            first.commit();
            writer.get();
        }
        assertThat(n(CONCERT)).isEqualTo(7);
    }

    @Test
    void earlierReadsStayGuarded() {
        Key seat = OTHER.child("Seat", 1);
        Query concerts = Query.kind("Concert");
        List<Consumer<Transaction>> reads = List.of(
                transaction -> transaction.get(OTHER),
                transaction -> transaction.list(concerts),
                transaction -> transaction.run(concerts).next());
        for (Consumer<Transaction> read : reads) {
            try (Transaction transaction = datastore.begin()) {
                read.accept(transaction);
                second.put(entity(OTHER, "n", 5));
                transaction.lock(CONCERT, EXCLUSIVE);
                assertThat(transaction.get(OTHER).orElseThrow().getLong("n")).isEqualTo(5);
                transaction.put(entity(OTHER, "n", 1));
                assertThatThrownBy(transaction::commit).isInstanceOf(ConflictException.class);
            }
            try (Transaction transaction = datastore.begin()) {
                read.accept(transaction);
                second.put(entity(OTHER, "n", 8));
                assertThatThrownBy(() -> transaction.lock(OTHER, EXCLUSIVE)).isInstanceOf(ConflictException.class);
                increment(
                        transaction,
                        transaction.lock(OTHER, EXCLUSIVE.refreshing()).orElseThrow());
                transaction.commit();
                assertThat(n(OTHER)).isEqualTo(9);
            }
        }
        try (Transaction transaction = datastore.begin()) {
            transaction.count(Query.kind("Seat").under(OTHER));
            second.put(entity(seat));
            increment(transaction, transaction.lock(CONCERT, EXCLUSIVE).orElseThrow());
            assertThatThrownBy(transaction::commit).isInstanceOf(ConflictException.class);
        }
    }

    @Test
    void workThatKeepsLosingTakesLocks() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        List<Future<?>> rivals = new ArrayList<>();
        datastore.runInTransaction(transaction -> {
            attempts.incrementAndGet();
            Entity concert = transaction.get(CONCERT).orElseThrow();
            Future<?> rival = threads.submit(() -> second.runInTransaction(
                    other -> increment(other, other.get(CONCERT).orElseThrow())));
            rivals.add(rival);
            Threads.await(() -> rival.isDone() || second.locks().totals().waiting() > 0);
            increment(transaction, concert);
        });
        rivals.get(rivals.size() - 1).get();

        assertThat(attempts).hasValue(4);
        assertThat(n(CONCERT)).isEqualTo(5);
    }

    @Test
    void aLockChangesNothingAndLeavesNothing() {
        long version = datastore.get(CONCERT).orElseThrow().version();
        try (Transaction reader = datastore.begin()) {
            reader.get(CONCERT);
            once(
                    second,
                    holder -> holder.lockAll(
                            List.of(CONCERT, Key.of("Concert", "x".repeat(500)).inNamespace("absent")), EXCLUSIVE));
            reader.put(entity(OTHER));
            reader.commit();
        }
        Transaction unended = second.begin();
        unended.lock(OTHER, EXCLUSIVE);
        if (backend == Backend.FILE) {
            unended.close();
        }
        second.close();

        assertThat(datastore.get(CONCERT).orElseThrow().version()).isEqualTo(version);
        assertThat(datastore.namespaces()).containsExactly("");
        assertThat(Engine.catalogsOf(datastore).refresh().isNeverLocked("Concert"))
                .isTrue();
        once(datastore, transaction -> transaction.lock(OTHER, NOWAIT));
    }

    @Test
    void strictModeMakesNobodyWait() {
        second.close();
        reopen(TestStore.SETTINGS.withStrict(true));
        try (Transaction first = datastore.begin()) {
            increment(first, first.lock(CONCERT, EXCLUSIVE).orElseThrow());
            once(
                    datastore,
                    transaction -> increment(
                            transaction, transaction.lock(CONCERT, NOWAIT).orElseThrow()));
            assertThatThrownBy(first::commit).isInstanceOf(ConflictException.class);
        }
    }
}
