package dev.kindred.lifecycle;

import static jakarta.persistence.LockModeType.PESSIMISTIC_FORCE_INCREMENT;
import static jakarta.persistence.LockModeType.PESSIMISTIC_READ;
import static jakarta.persistence.LockModeType.PESSIMISTIC_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.testing.Threads;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.LockTimeoutException;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PessimisticLockException;
import jakarta.persistence.Timeout;
import jakarta.persistence.TypedQuery;
import jakarta.persistence.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.hibernate.Hibernate;
import org.hibernate.LockMode;
import org.hibernate.Session;
import org.hibernate.annotations.NaturalId;
import org.hibernate.exception.LockAcquisitionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PessimisticLockTest {
    private static final String TIMEOUT = "jakarta.persistence.lock.timeout";

    @Entity(name = "Concert")
    static class Concert {
        @Id
        long id;

        @NaturalId
        String code;

        int n;
        String note;
        Instant changed;

        @OneToMany(mappedBy = "concert", cascade = CascadeType.ALL, orphanRemoval = true)
        List<Seat> seats = new ArrayList<>();
    }

    @Entity(name = "Seat")
    static class Seat {
        @Id
        long id;

        @ManyToOne(fetch = FetchType.LAZY, optional = false)
        Concert concert;

        int n;

        @Version
        int version;
    }

    @Entity(name = "Ticket")
    static class Ticket {
        @Id
        UUID id = UUID.randomUUID();

        @ManyToOne(fetch = FetchType.LAZY)
        Concert concert;
    }

    enum Way {
        FIND(manager -> manager.find(Concert.class, 1L, PESSIMISTIC_WRITE)),
        MULTIPLE(manager ->
                manager.unwrap(Session.class).findMultiple(Concert.class, List.of(2L, 1L), PESSIMISTIC_WRITE)),
        NATURAL_ID(manager -> manager.unwrap(Session.class)
                .bySimpleNaturalId(Concert.class)
                .with(LockMode.PESSIMISTIC_WRITE)
                .load("c1")),
        LOCK_OF_PROXY(manager -> manager.lock(manager.getReference(Concert.class, 1L), PESSIMISTIC_WRITE)),
        REFRESH(manager -> manager.refresh(manager.find(Concert.class, 1L), PESSIMISTIC_WRITE)),
        QUERY(manager -> locking(manager, "from Concert where n >= 0").getResultList()),
        STREAM(manager -> locking(manager, "from Concert c left join fetch c.seats")
                .getResultStream()
                .forEach(concert -> {})),
        SCALAR_QUERY(manager -> locking(manager, "select note from Concert order by id")
                .setMaxResults(1)
                .getResultList()),
        AGGREGATE(manager -> locking(manager, "select count(*) from Concert").getResultList()),
        BULK(manager -> manager.createQuery("update Concert set note = 'x' where id = 1")
                .executeUpdate());

        @SuppressWarnings("ImmutableEnumChecker")
        final Consumer<EntityManager> lock;

        Way(Consumer<EntityManager> lock) {
            this.lock = lock;
        }
    }

    private final EntityManagerFactory factory =
            Kindred.open("kindred:mem:" + UUID.randomUUID(), Concert.class, Seat.class, Ticket.class);

    @BeforeEach
    void fill() {
        factory.runInTransaction(manager -> {
            for (long id = 1; id <= 3; id++) {
                Concert concert = new Concert();
                concert.id = id;
                concert.code = "c" + id;
                Seat seat = new Seat();
                seat.id = id;
                seat.concert = concert;
                concert.seats.add(seat);
                manager.persist(concert);
            }
        });
    }

    @AfterEach
    void close() {
        factory.close();
    }

    private static TypedQuery<Object> locking(EntityManager manager, String query) {
        return manager.createQuery(query, Object.class).setLockMode(PESSIMISTIC_WRITE);
    }

    private long number(String query) {
        return factory.callInTransaction(
                        manager -> manager.createQuery(query, Number.class).getSingleResult())
                .longValue();
    }

    private void update(String statement) {
        factory.runInTransaction(manager -> manager.createQuery(statement).executeUpdate());
    }

    private void contend(Consumer<EntityManager> work) {
        Threads.run(8, () -> {
            for (int i = 0; i < 10; i++) {
                factory.runInTransaction(work);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void holdersTakeTurnsWithNoRetry(Way way) {
        contend(manager -> {
            way.lock.accept(manager);
            Concert concert = Hibernate.unproxy(manager.find(Concert.class, 1L), Concert.class);
            concert.n++;
            if (manager.createQuery("select count(*) from Ticket", Long.class).getSingleResult() < 10) {
                Ticket ticket = new Ticket();
                ticket.concert = concert;
                manager.persist(ticket);
            }
        });

        assertThat(number("select n from Concert where id = 1")).isEqualTo(80);
        assertThat(number("select count(*) from Ticket")).isEqualTo(10);
    }

    @Test
    void ownedAndVersionedEntitiesAreLockedToo() {
        contend(manager -> manager.find(Seat.class, 1L, PESSIMISTIC_WRITE).n++);
        contend(manager -> manager.find(Seat.class, 1L, PESSIMISTIC_FORCE_INCREMENT));

        assertThat(number("select n from Seat where id = 1")).isEqualTo(80);
        assertThat(number("select version from Seat where id = 1")).isEqualTo(160);
    }

    @Test
    void aStaleInstanceConflictsUnlessItIsRefreshed() {
        for (Consumer<EntityManager> stale : List.of(
                Way.FIND.lock,
                Way.QUERY.lock,
                Way.LOCK_OF_PROXY.lock,
                manager -> {
                    Way.SCALAR_QUERY.lock.accept(manager);
                    manager.find(Concert.class, 1L).n++;
                },
                manager -> {
                    Way.BULK.lock.accept(manager);
                    manager.find(Concert.class, 1L).n++;
                },
                manager -> {
                    manager.find(Concert.class, 2L, PESSIMISTIC_WRITE);
                    manager.find(Concert.class, 1L).n++;
                })) {
            assertThatThrownBy(() -> factory.runInTransaction(manager -> {
                        manager.find(Concert.class, 1L);
                        update("update Concert set n = n + 10 where id = 1");
                        stale.accept(manager);
                    }))
                    .matches(Kindred::isConflict);
        }

        factory.runInTransaction(manager -> {
            Concert concert = manager.find(Concert.class, 1L);
            update("update Concert set n = n + 10 where id = 1");
            manager.find(Concert.class, 2L, PESSIMISTIC_WRITE);
            manager.refresh(concert);
            concert.n++;
        });
        assertThat(number("select n from Concert where id = 1")).isEqualTo(71);
    }

    @Test
    void aTimeoutLeavesTheTransactionUsable() {
        factory.runInTransaction(holder -> {
            Concert held = holder.find(Concert.class, 1L);
            held.note = "written first";
            holder.flush();
            holder.lock(held, PESSIMISTIC_READ);
            factory.runInTransaction(late -> {
                assertThatThrownBy(() -> late.find(Concert.class, 1L, PESSIMISTIC_WRITE, Map.of(TIMEOUT, 0)))
                        .isInstanceOf(LockTimeoutException.class);
                assertThatThrownBy(() -> locking(late, "from Concert")
                                .setHint(TIMEOUT, 10)
                                .getResultList())
                        .isInstanceOf(LockTimeoutException.class);
                assertThat(late.find(Concert.class, 1L, PESSIMISTIC_WRITE, Map.of(TIMEOUT, -2)))
                        .isNull();
                Concert shared = late.find(Concert.class, 1L, PESSIMISTIC_READ, Timeout.ms(0));
                assertThatThrownBy(() -> late.refresh(shared, PESSIMISTIC_WRITE, Timeout.ms(0)))
                        .isInstanceOf(LockTimeoutException.class);
                assertThatThrownBy(() -> late.lock(shared, PESSIMISTIC_WRITE, Timeout.ms(0)))
                        .isInstanceOf(LockTimeoutException.class);
                late.find(Concert.class, 2L, PESSIMISTIC_WRITE, Timeout.ms(0)).n++;
            });
        });

        assertThat(number("select n from Concert where id = 2")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "from Seat order by id",
                "from Seat s where s.concert.n = 0 order by s.id + 0",
                "select id from Seat order by n + id",
                "select c from Concert c left join fetch c.seats order by c.id"
            })
    void workersThatSkipGetDifferentResults(String query) {
        Function<EntityManager, Object> take = manager -> {
            Object job = locking(manager, query)
                    .setMaxResults(1)
                    .setHint(TIMEOUT, -2)
                    .getSingleResult();
            return job instanceof Long ? job : factory.getPersistenceUnitUtil().getIdentifier(job);
        };

        assertThat(factory.<List<Object>>callInTransaction(
                        first -> List.of(take.apply(first), factory.callInTransaction(take))))
                .containsExactly(1L, 2L);
    }

    @Test
    void aWorkerThatSkipsFillsItsLimitWhileThereIsWork() {
        factory.runInTransaction(manager -> {
            for (int i = 0; i < 400; i++) {
                manager.persist(new Ticket());
            }
        });
        Threads.run(8, () -> {
            for (int i = 0; i < 15; i++) {
                factory.runInTransaction(manager -> {
                    List<Object> taken = locking(manager, "from Ticket order by id")
                            .setHint(TIMEOUT, -2)
                            .setMaxResults(2)
                            .getResultList();
                    assertThat(taken).hasSize(2);
                    taken.forEach(manager::remove);
                });
            }
        });

        assertThat(number("select count(*) from Ticket")).isEqualTo(160);
    }

    @Test
    void aDeadlockFailsOneSide() {
        CyclicBarrier bothHoldOne = new CyclicBarrier(2);
        AtomicInteger ids = new AtomicInteger();
        Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();
        Threads.run(2, () -> {
            long id = ids.incrementAndGet();
            try {
                factory.runInTransaction(manager -> {
                    manager.find(Concert.class, id, PESSIMISTIC_WRITE).n++;
                    assertThatCode(bothHoldOne::await).doesNotThrowAnyException();
                    manager.find(Concert.class, 3 - id, PESSIMISTIC_WRITE, Timeout.s(30)).n++;
                });
            } catch (RuntimeException e) {
                failures.add(e);
            }
        });

        assertThat(failures)
                .singleElement()
                .satisfies(e -> assertThat(e)
                        .isInstanceOf(PessimisticLockException.class)
                        .hasCauseInstanceOf(LockAcquisitionException.class));
        assertThat(number("select sum(n) from Concert")).isEqualTo(2);
    }

    @Test
    void bulkStatementsWorkOnTheLatestValues() {
        contend(manager -> {
            manager.find(Concert.class, 1L);
            manager.createQuery("update Concert set n = n + 1 where id < 3").executeUpdate();
        });
        update("update Concert set n = n - 30 where id = 1");
        AtomicInteger sold = new AtomicInteger();
        contend(manager -> sold.addAndGet(manager.createQuery("update Concert set n = n - 1 where id = 1 and n > 0")
                .executeUpdate()));
        AtomicInteger deleted = new AtomicInteger();
        contend(manager -> deleted.addAndGet(manager.createQuery("delete Seat").executeUpdate()));

        assertThat(List.of(sold.get(), deleted.get())).containsExactly(50, 3);
        assertThat(number("select sum(n) from Concert")).isEqualTo(80);
    }

    /** Reads a concert, lets another transaction add to its number, and then runs a statement. */
    private void afterAMissedChange(Consumer<EntityManager> read, String statement) {
        factory.runInTransaction(manager -> {
            read.accept(manager);
            update("update Concert set n = n + 1 where id = 1");
            manager.createQuery(statement + " where id = 1").executeUpdate();
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"from Concert where id = 1", "select n from Concert where id = 1", "select note, n from Concert"
            })
    void aBulkStatementOverwritesNoChangeThatItsTransactionMissed(String query) {
        Consumer<EntityManager> read = manager -> manager.createQuery(query).getResultList();
        for (String statement :
                List.of("update Concert set n = 1", "update Concert set n = 1, note = note", "delete Concert")) {
            assertThatThrownBy(() -> afterAMissedChange(read, statement)).matches(Kindred::isConflict);
        }
        afterAMissedChange(read, "update Concert set note = 'another attribute'");
        afterAMissedChange(read, "update Concert set n = n + 10, changed = instant");
        assertThat(number("select n from Concert where id = 1")).isEqualTo(15);

        afterAMissedChange(manager -> {}, "update Concert set n = 7");
        assertThat(number("select n from Concert where id = 1")).isEqualTo(7);
    }

    @Test
    void aHolderMayOverwriteWhatItHasRefreshed() {
        factory.runInTransaction(manager -> {
            manager.createQuery("select n from Concert where id = 1").getResultList();
            update("update Concert set n = 5");
            manager.createQuery("update Concert set n = " + 2 * manager.find(Concert.class, 1L, PESSIMISTIC_WRITE).n
                            + " where id = 1")
                    .executeUpdate();
        });

        assertThat(number("select n from Concert where id = 1")).isEqualTo(10);
    }

    @ParameterizedTest
    @EnumSource
    void whatASubqueryReadsIsGuarded(Isolation level) {
        String demote = "update Concert set n = 1 where id = %d and (select count(*) from Concert c where c.n = 0) > 2";
        assertThatThrownBy(() -> factory.runInTransaction(manager -> {
                    Kindred.setIsolation(manager, level);
                    manager.createQuery(demote.formatted(1)).executeUpdate();
                    update(demote.formatted(2));
                }))
                .matches(Kindred::isConflict);

        assertThat(number("select sum(n) from Concert")).isEqualTo(1);
    }

    @Test
    void aUnitTakesItsLevelFromHibernatesSetting() {
        try (EntityManagerFactory other = Kindred.open(
                "kindred:mem:" + UUID.randomUUID(),
                Map.of("hibernate.connection.isolation", 8),
                Concert.class,
                Seat.class,
                Ticket.class)) {
            Consumer<EntityManager> sell = manager -> {
                manager.createQuery("select count(*) from Ticket").getSingleResult();
                manager.persist(new Ticket());
            };
            assertThatThrownBy(() -> other.runInTransaction(sell.andThen(manager -> other.runInTransaction(sell))))
                    .matches(Kindred::isConflict);
        }
    }

    @Test
    void transactTakesLocksRatherThanStarve() {
        AtomicInteger attempts = new AtomicInteger();
        Kindred.runInTransaction(factory, manager -> {
            attempts.incrementAndGet();
            manager.createQuery("from Concert", Concert.class).getResultList().forEach(concert -> concert.n++);
            CompletableFuture.runAsync(() -> factory.runInTransaction(rival -> locking(rival, "from Concert")
                            .setHint(TIMEOUT, -2)
                            .getResultList()
                            .forEach(concert -> ((Concert) concert).n += 10)))
                    .join();
        });

        assertThat(attempts).hasValue(4);
        assertThat(number("select sum(n) from Concert")).isEqualTo(93);
    }
}
