package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.Queries;
import dev.kindred.annotations.Parent;
import dev.kindred.annotations.WebSafeKey;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.MissingIndexException;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.queries.Notes.Note;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.NamedQuery;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.TransactionRequiredException;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Root;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.StatelessSession;
import org.hibernate.stat.Statistics;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries among transactions, sessions and settings. */
class QuerySessionTest {
    private final TestStore store = Backend.MEMORY.create();
    private final EntityManagerFactory factory = Notes.open(store, Map.of("hibernate.generate_statistics", true));

    @jakarta.persistence.Entity(name = "Odd")
    @NamedQuery(name = "Odd.sounds", query = "select sounds(o.name) from Odd o")
    static class Odd {
        @Id
        long id;

        String name;
    }

    @jakarta.persistence.Entity(name = "Folder")
    static class Folder {
        @Id
        @WebSafeKey
        String key;
    }

    @jakarta.persistence.Entity(name = "Sheet")
    static class Sheet {
        @Id
        Key key;

        @Parent
        @ManyToOne
        Folder folder;
    }

    @AfterEach
    void close() {
        factory.close();
    }

    private List<?> list(String hql) {
        return factory.callInTransaction(em -> em.createQuery(hql).getResultList());
    }

    @Test
    void aQuerySeesWhatIsPersistedAndARollbackLeavesNothing() {
        Providers.observe(factory, em -> {
            em.persist(new Note());
            return assertThat(em.createQuery("from Note", Note.class).getResultList())
                    .hasSize(1);
        });
        assertThat(list("from Note")).isEmpty();
    }

    @Test
    void aMissingPropertyIsNullOrThePrimitivesDefault() {
        Notes.fill(factory, 1, 2, 0);
        factory.unwrap(Datastore.class).put(Entity.builder(Key.of("Note", 9)).build());
        assertThat(list("select n.id from Note n where n.posted = 0 and n.status is null and n.writer is null"))
                .isEqualTo(List.of(9L));
        assertThat(list("select n.id from Note n where n.posted < 2 order by n.posted"))
                .isEqualTo(List.of(9L, 1L));
        assertThat(list("select n.id from Note n where n.status < 'z' or n.status <> 'a' order by n.id"))
                .isEqualTo(List.of(1L, 2L));
        assertThat(list("select count(n.posted) from Note n")).isEqualTo(List.of(3L));
    }

    @Test
    void aBulkUpdateRewritesNumbersOfAnOldType() {
        factory.unwrap(Datastore.class)
                .put(Entity.builder(Key.of("Note", 9)).set("posted", 4.0).build());
        factory.runInTransaction(
                em -> em.createQuery("update Note set posted = posted").executeUpdate());
        assertThat(list("select n.id from Note n where n.posted = 4")).isEqualTo(List.of(9L));
    }

    @Test
    void longStringsAreFoundByEqualityAndPrefix() {
        Notes.fill(factory, 1, 3, 0);
        factory.runInTransaction(em -> LongStream.rangeClosed(1, 3)
                .forEach(id -> em.find(Note.class, id).status = "x".repeat(1_499 + (int) id)));
        for (long id = 1; id <= 3; id++) {
            String status = "x".repeat(1_499 + (int) id);
            assertThat(list("select n.id from Note n where n.status = '" + status + "'"))
                    .isEqualTo(List.of(id));
            assertThat(list("select count(n) from Note n where n.status like '" + status + "%'"))
                    .isEqualTo(List.of(4 - id));
        }
    }

    @Test
    void aBulkDeleteTakesOwnedChildrenAlong() {
        Notes.fill(factory, 1, 3, 2);
        assertThat(factory.<Integer>callInTransaction(em ->
                        em.createQuery("delete from Note n where n.id < 3").executeUpdate()))
                .isEqualTo(2);
        assertThat(list("select r.id from Reply r order by r.id")).isEqualTo(List.of(300L, 301L));
    }

    @Test
    void aBulkUpdateKeepsUnknownPropertiesAndNeedsATransaction() {
        Datastore datastore = factory.unwrap(Datastore.class);
        datastore.put(Entity.builder(Key.of("Note", 1)).set("legacy", "kept").build());
        factory.runInTransaction(
                em -> em.createQuery("update Note set posted = posted + 5").executeUpdate());
        assertThat(datastore.get(Key.of("Note", 1)).orElseThrow().properties())
                .containsEntry("legacy", "kept")
                .containsEntry("posted", 5L);
        try (EntityManager em = factory.createEntityManager()) {
            assertThatThrownBy(() -> em.createQuery("delete from Note").executeUpdate())
                    .isInstanceOf(TransactionRequiredException.class);
        }
    }

    @Test
    void concurrentBulkUpdatesLoseNothing() {
        Notes.fill(factory, 1, 1, 0);
        IntStream.range(0, 100)
                .parallel()
                .forEach(unused -> Kindred.runInTransaction(
                        factory,
                        em -> em.createQuery("update Note set posted = posted + 1 where status = 'a'")
                                .executeUpdate()));
        assertThat(list("select n.posted from Note n")).isEqualTo(List.of(101L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "from Note n where n.status = 'a'",
                "select n.posted from Note n where n.status = 'a'",
                "select n.posted from Note n where n.id = 1"
            })
    void aQueryLocksItsResultsAndNoOthers(String hql) {
        Notes.fill(factory, 1, 2, 0);
        try (EntityManager em = factory.createEntityManager()) {
            assertThatThrownBy(() -> em.createQuery(hql, Object.class)
                            .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                            .getResultList())
                    .isInstanceOf(TransactionRequiredException.class);
            em.getTransaction().begin();
            assertThat(em.createQuery(hql, Object.class)
                            .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                            .getResultList())
                    .hasSize(1);
            factory.runInTransaction(other -> assertThat(other.createQuery("select id from Note", Long.class)
                            .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                            .setHint("jakarta.persistence.lock.timeout", -2)
                            .getResultList())
                    .containsExactly(2L));
            em.getTransaction().commit();
        }
    }

    @Test
    void aStreamSurvivesFlushingAndClearing() {
        Notes.fill(factory, 2, 250, 0);
        factory.runInTransaction(em -> em.createQuery("from Note n order by n.posted", Note.class)
                .getResultStream()
                .forEach(note -> {
                    note.posted += 1_000;
                    if (note.id % 7 == 0) {
                        em.flush();
                        em.clear();
                    }
                }));
        assertThat(list("select count(n) from Note n where n.posted = n.id + 1000"))
                .isEqualTo(List.of(250L));
    }

    @Test
    void streamsThatAreLeftOpenGiveBackTheirConnections() {
        try (TestStore pooled = Backend.H2.create();
                EntityManagerFactory onJdbc = Notes.open(pooled, Map.of())) {
            Notes.fill(onJdbc, 1, 3, 0);
            for (int i = 0; i < 100; i++) {
                try (EntityManager em = onJdbc.createEntityManager()) {
                    assertThat(em.createQuery("from Note", Note.class)
                                    .getResultStream()
                                    .findFirst())
                            .isPresent();
                }
            }
        }
    }

    @Test
    void aStreamThatOutlivesItsEntityManagerFailsRatherThanEndsEarly() {
        try (TestStore memory = Backend.MEMORY.create();
                EntityManagerFactory own = Notes.open(memory, Map.of())) {
            Notes.fill(own, 1, 3, 0);
            Iterator<Note> notes;
            try (EntityManager em = own.createEntityManager()) {
                notes = em.createQuery("from Note", Note.class)
                        .getResultStream()
                        .iterator();
                notes.next();
            }
            assertThatThrownBy(notes::hasNext).hasMessageContaining("closed before these results were read");
        }
    }

    @Test
    void aFilteredFetchIsPagedByItsOwners() {
        Notes.fill(factory, 1, 5, 3);
        List<Note> notes = factory.callInTransaction(em -> em.createQuery(
                        "from Note n join fetch n.replies r where r.posted > 0 order by n.id, r.id desc", Note.class)
                .setFirstResult(1)
                .setMaxResults(2)
                .getResultList());
        assertThat(notes)
                .extracting(note -> note.replies.stream().map(reply -> reply.id).toList())
                .containsExactly(List.of(202L, 201L), List.of(302L, 301L));
    }

    @Test
    void readOnlyResultsAreNotWrittenAndQueriesAreCounted() {
        Notes.fill(factory, 1, 1, 0);
        factory.runInTransaction(em -> em.createQuery("from Note", Note.class)
                .setHint("org.hibernate.readOnly", true)
                .getSingleResult()
                .status = "changed");
        assertThat(list("select n.status from Note n")).isEqualTo(List.of("a"));
        assertThat(factory.unwrap(SessionFactory.class)
                        .getStatistics()
                        .getQueryStatistics("from Note")
                        .getExecutionRowCount())
                .isEqualTo(1);
    }

    @Test
    void criteriaQueriesOfOneShapeShareAPlan() {
        Notes.fill(factory, 1, 3, 0);
        Statistics statistics = factory.unwrap(SessionFactory.class).getStatistics();
        statistics.clear();
        CriteriaBuilder cb = factory.getCriteriaBuilder();

        List<Long> ids = Stream.of("a", "b", "c")
                .map(status -> {
                    CriteriaQuery<Long> query = cb.createQuery(Long.class);
                    Root<Note> note = query.from(Note.class);
                    query.select(note.get("id")).where(cb.equal(note.get("status"), status));
                    return factory.callInTransaction(em -> em.createQuery(query).getSingleResult());
                })
                .toList();

        assertThat(ids).containsExactly(1L, 2L, 3L);
        assertThat(statistics.getQueryPlanCacheMissCount()).isOne();
        assertThat(statistics.getQueryPlanCacheHitCount()).isEqualTo(2);
    }

    @Test
    void aStatelessSessionQueries() {
        Notes.fill(factory, 1, 3, 1);
        try (StatelessSession session = factory.unwrap(SessionFactory.class).openStatelessSession()) {
            assertThat(session.createQuery("from Note n left join fetch n.replies order by n.id", Note.class)
                            .getResultList())
                    .extracting(note -> note.writer.name + note.replies.size())
                    .containsOnly("writer 11")
                    .hasSize(3);
            assertThat(session.createSelectionQuery("from Note", Note.class)
                            .getResultStream()
                            .map(note -> note.writer.name))
                    .hasSize(3)
                    .containsOnly("writer 1");
            Cursor cursor = Queries.page(session.createQuery("from Note", Note.class), 1, null)
                    .next();
            assertThat(session.createSelectionQuery("from Note", Note.class)
                            .setHint(Queries.CURSOR, cursor)
                            .getResultList())
                    .hasSize(2);
            session.inTransaction(unused -> assertThat(
                            session.createMutationQuery("delete from Reply").executeUpdate())
                    .isEqualTo(3));
            assertThatThrownBy(() -> session.createSelectionQuery("select sounds(n.text) from Note n"))
                    .hasMessageContaining("sounds()");
        }
    }

    @Test
    void aStoredProcedureIsRefusedLikeAnyOtherFailureOfAnEntityManager() {
        EntityManager em = factory.createEntityManager();
        em.getTransaction().begin();
        assertThatThrownBy(() -> em.createStoredProcedureQuery("tidy"))
                .isInstanceOf(PersistenceException.class)
                .hasMessageContaining("stored procedures such as tidy");
        assertThat(em.getTransaction().getRollbackOnly()).isTrue();
        em.getTransaction().rollback();
        em.close();
        assertThatThrownBy(() -> em.createStoredProcedureQuery("tidy")).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void keysServeAsIds() {
        Key first = Key.of("Folder", "a");
        List<Key> sheets = List.of(
                first.child("Sheet", 1),
                first.child("Sheet", 2),
                Key.of("Folder", "b").child("Sheet", 1));
        try (EntityManagerFactory keyed = Kindred.open(store.url(), Folder.class, Sheet.class);
                EntityManager em = keyed.createEntityManager()) {
            keyed.unwrap(Datastore.class)
                    .putAll(sheets.stream()
                            .flatMap(key -> key.path().stream())
                            .distinct()
                            .map(key -> Entity.builder(key).build())
                            .toList());
            BiFunction<String, Object, List<?>> where = (condition, value) -> em.createQuery(
                            "select s.key from Sheet s where " + condition + " order by s.key")
                    .setParameter("value", value)
                    .getResultList();
            assertThat(where.apply("s.key = :value", sheets.get(2))).isEqualTo(sheets.subList(2, 3));
            assertThat(where.apply("s.key in :value", List.of(first, sheets.get(1))))
                    .isEqualTo(sheets.subList(1, 2));
            assertThat(where.apply("s.folder.key = :value", first.toWebSafe())).isEqualTo(sheets.subList(0, 2));
            assertThat(where.apply("s.folder <> :value", em.find(Folder.class, first.toWebSafe())))
                    .isEqualTo(sheets.subList(2, 3));
        }
    }

    @Test
    void aNamedQueryThatCannotRunFailsTheBoot() {
        assertThatThrownBy(() -> Kindred.open(store.url(), Odd.class))
                .hasMessageContaining("Odd.sounds")
                .hasMessageContaining("sounds()");
    }

    @Test
    void strictModeNamesTheIndexThatASortedAncestorQueryNeeds() {
        Notes.fill(factory, 1, 2, 3);
        String hql = "select r.id from Reply r where r.note.id = 1 order by r.posted desc";
        assertThat(list(hql)).isEqualTo(List.of(102L, 101L, 100L));
        try (EntityManagerFactory strict = Notes.open(store, Map.of("kindred.strict", true));
                EntityManager em = strict.createEntityManager()) {
            assertThatThrownBy(() -> em.createQuery(hql).getResultList())
                    .hasMessageContaining("posted")
                    .hasCauseInstanceOf(MissingIndexException.class);
            assertThat(em.createQuery("select n.id from Note n where n.status < 'b'", Long.class)
                            .getResultList())
                    .containsExactly(1L);
            assertThat(em.createQuery(
                                    "select n.id from Writer w join Note n on n.writer = w join n.replies r",
                                    Long.class)
                            .getResultList())
                    .hasSize(6);
        }
    }
}
