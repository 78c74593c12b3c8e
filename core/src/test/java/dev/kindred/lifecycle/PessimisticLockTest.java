package dev.kindred.lifecycle;

import static jakarta.persistence.LockModeType.PESSIMISTIC_READ;
import static jakarta.persistence.LockModeType.PESSIMISTIC_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Two sellers lock a concert, count its tickets, and each sell the last one. */
class PessimisticLockTest {
    @Entity(name = "Concert")
    static class Concert {
        @Id
        long id = 1;

        String note;
    }

    @Entity(name = "Ticket")
    static class Ticket {
        @Id
        UUID id = UUID.randomUUID();

        @ManyToOne
        Concert concert;
    }

    enum Way {
        FIND,
        LOCK,
        REFRESH,
        QUERY,
        SCALAR_QUERY,
        LOCK_AFTER_WRITE,
        FIND_AFTER_WRITE
    }

    private static void lock(EntityManager manager, Way way) {
        if (way == Way.LOCK_AFTER_WRITE || way == Way.FIND_AFTER_WRITE) {
            manager.find(Concert.class, 1L).note = "selling";
            manager.flush();
        }
        switch (way) {
            case FIND, FIND_AFTER_WRITE -> manager.find(Concert.class, 1L, PESSIMISTIC_WRITE);
            case LOCK, LOCK_AFTER_WRITE -> manager.lock(manager.find(Concert.class, 1L), PESSIMISTIC_WRITE);
            case REFRESH -> manager.refresh(manager.find(Concert.class, 1L), PESSIMISTIC_WRITE);
            case QUERY ->
                manager.createQuery("from Concert")
                        .setLockMode(PESSIMISTIC_WRITE)
                        .getResultList();
            case SCALAR_QUERY ->
                manager.createQuery("select note from Concert")
                        .setLockMode(PESSIMISTIC_WRITE)
                        .getResultList();
        }
    }

    private static void sell(EntityManager manager) {
        if (tickets(manager) == 0) {
            Ticket ticket = new Ticket();
            ticket.concert = manager.getReference(Concert.class, 1L);
            manager.persist(ticket);
        }
    }

    private static long tickets(EntityManager manager) {
        return manager.createQuery("select count(*) from Ticket", Long.class).getSingleResult();
    }

    private static EntityManagerFactory open() {
        EntityManagerFactory factory = Kindred.open("kindred:mem:" + UUID.randomUUID(), Concert.class, Ticket.class);
        factory.runInTransaction(manager -> manager.persist(new Concert()));
        return factory;
    }

    @ParameterizedTest
    @EnumSource
    void theSecondHolderFails(Way way) {
        try (EntityManagerFactory factory = open()) {
            assertThatThrownBy(() -> factory.runInTransaction(second -> {
                        lock(second, way);
                        sell(second);
                        factory.runInTransaction(first -> {
                            lock(first, Way.FIND);
                            sell(first);
                        });
                    }))
                    .matches(Kindred::isConflict);
            assertThat(factory.callInTransaction(PessimisticLockTest::tickets)).isEqualTo(1);
        }
    }

    @Test
    void sharedHoldersBothCommit() {
        try (EntityManagerFactory factory = open()) {
            factory.runInTransaction(second -> {
                second.find(Concert.class, 1L, PESSIMISTIC_READ);
                sell(second);
                factory.runInTransaction(first -> {
                    first.find(Concert.class, 1L, PESSIMISTIC_READ);
                    sell(first);
                });
            });
            assertThat(factory.callInTransaction(PessimisticLockTest::tickets)).isEqualTo(2);
        }
    }
}
