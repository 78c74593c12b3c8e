package dev.kindred.datastore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.testing.Threads;
import java.sql.SQLException;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GroupCommitTest {
    private static final int MEMBERS = 6;

    private final GroupCommit groups = new GroupCommit();
    private final AtomicInteger sentTogether = new AtomicInteger();
    private final Map<Integer, Object> outcomes = new ConcurrentHashMap<>();
    private final Set<Integer> inGroup = ConcurrentHashMap.newKeySet();
    private final Queue<Integer> sentAlone = new java.util.concurrent.ConcurrentLinkedQueue<>();

    /** Has threads commit a key each, behind a commit that is slow, until some were sent together. */
    private void commitAtOnce(BooleanSupplier group, IntPredicate alone) {
        Threads.await(() -> {
            outcomes.clear();
            sentAlone.clear();
            AtomicInteger numbers = new AtomicInteger();
            CyclicBarrier start = new CyclicBarrier(MEMBERS);
            Threads.run(MEMBERS, () -> {
                int number = numbers.getAndIncrement();
                try {
                    start.await();
                    Thread.currentThread().interrupt();
                    outcomes.put(
                            number,
                            groups.commit(
                                    new Batch().put(new byte[] {(byte) number}, ByteArrays.EMPTY),
                                    () -> {},
                                    batch -> send(batch, group, alone)));
                    assertThat(Thread.interrupted()).isTrue();
                } catch (DatastoreException | InterruptedException | java.util.concurrent.BrokenBarrierException e) {
                    outcomes.put(number, e.getClass());
                }
            });
            return sentTogether.get() > 0;
        });
    }

    private boolean send(Batch batch, BooleanSupplier group, IntPredicate alone) {
        if (batch.writes().size() > 1) {
            sentTogether.incrementAndGet();
            batch.writes().keySet().forEach(key -> inGroup.add((int) key[0]));
            return group.getAsBoolean();
        }
        for (long start = System.nanoTime(); System.nanoTime() - start < 2_000_000; ) {
            Thread.onSpinWait();
        }
        int number = batch.writes().firstKey()[0];
        sentAlone.add(number);
        return alone.test(number);
    }

    @Test
    void eachIsSentOnce() {
        commitAtOnce(() -> true, number -> true);
        assertThat(outcomes.values()).hasSize(MEMBERS).containsOnly(true);
        assertThat(Stream.concat(inGroup.stream(), sentAlone.stream()))
                .hasSize(MEMBERS)
                .doesNotHaveDuplicates();
    }

    @Test
    void afterARefusalEachHasItsOwnOutcome() {
        commitAtOnce(
                () -> {
                    throw new StoreException("refused");
                },
                number -> {
                    if (number == 0) {
                        throw new StoreException("refused");
                    }
                    return number % 2 == 0;
                });
        assertThat(outcomes).isEqualTo(Map.of(0, StoreException.class, 1, false, 2, true, 3, false, 4, true, 5, false));
    }

    @Test
    void anUnknownOutcomeIsEveryMembersAndNothingIsSentAgain() {
        commitAtOnce(
                () -> {
                    throw JdbcStore.unknownOutcome(new SQLException("cut off"));
                },
                number -> true);
        assertThat(sentAlone).doesNotContainAnyElementsOf(inGroup);
        assertThat(inGroup)
                .allSatisfy(number -> assertThat(outcomes).containsEntry(number, UnknownOutcomeException.class));
    }
}
