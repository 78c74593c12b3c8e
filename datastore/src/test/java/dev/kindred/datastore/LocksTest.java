package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.internal.engine.Inventory;
import dev.kindred.datastore.testing.Threads;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocksTest extends OnEachStore {
    private static final Key CONCERT = Key.of("Concert", 1);
    private static final Query TICKETS = Query.kind("Ticket");

    /** Begins a transaction's snapshot, and has it sell a ticket. */
    private Transaction selling() {
        Transaction transaction = datastore.begin();
        transaction.count(TICKETS);
        transaction.put(entity(Key.incomplete("Ticket")));
        return transaction;
    }

    private static void lock(Transaction transaction, boolean exclusive) {
        if (exclusive) {
            transaction.lockExclusively(CONCERT);
        } else {
            transaction.lock(CONCERT);
        }
    }

    private boolean secondCommits(boolean firstExclusive, boolean secondExclusive) {
        try (Transaction first = selling();
                Transaction second = selling()) {
            lock(first, firstExclusive);
            first.commit();
            lock(second, secondExclusive);
            second.commit();
            return true;
        } catch (ConflictException e) {
            assertThat(e.key()).isEqualTo(CONCERT);
            return false;
        }
    }

    @Test
    void holdersThatOverlapConflictUnlessBothShare() {
        assertThat(secondCommits(true, true)).as("on an absent entity").isFalse();
        datastore.put(entity(CONCERT));

        assertThat(List.of(secondCommits(true, true), secondCommits(true, false), secondCommits(false, true)))
                .containsOnly(false);
        assertThat(secondCommits(false, false)).isTrue();
        assertThat(datastore.count(TICKETS)).isEqualTo(6);
    }

    @Test
    void aLockChangesNothingAndDisturbsNoReader() {
        datastore.declare(List.of(KindSchema.of("Concert").withHistory(HistoryLimit.NONE)));
        datastore.put(entity(CONCERT, "seats", 10));
        long version = datastore.get(CONCERT).orElseThrow().version();

        try (Transaction reader = selling();
                Transaction neighbour = selling()) {
            reader.get(CONCERT);
            neighbour.lockExclusively(CONCERT.child("Seat", 1));
            datastore.runInTransaction(holder -> holder.lockExclusively(CONCERT));
            reader.commit();
            neighbour.commit();
        }

        assertThat(datastore.get(CONCERT).orElseThrow().version()).isEqualTo(version);
        assertThat(datastore.history(CONCERT).newest(9)).hasSize(1);
        assertThat(Checker.check(datastore).problems()).isEmpty();
    }

    @Test
    void aLockLeavesNoRowOnceItsEntityIsDeleted() {
        datastore.putAll(List.of(entity(CONCERT), entity(Key.of("Concert", 2))));
        datastore.runInTransaction(holder -> holder.lockExclusively(CONCERT));
        assertThat(Inventory.sizes(datastore).get(0).indexBytes()).isPositive();

        datastore.delete(CONCERT);

        assertThat(Inventory.sizes(datastore).get(0).indexBytes()).isZero();
    }

    @Test
    void tenSeatsSellTenTickets() {
        datastore.put(entity(CONCERT));

        Threads.run(
                16,
                () -> datastore.runInTransaction(transaction -> {
                    transaction.lockExclusively(CONCERT);
                    if (transaction.count(TICKETS) < 10) {
                        transaction.put(entity(Key.incomplete("Ticket")));
                    }
                }));

        assertThat(datastore.count(TICKETS)).isEqualTo(10);
    }
}
