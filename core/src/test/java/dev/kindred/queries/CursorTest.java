package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Queries;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Page;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.queries.Notes.Note;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.TypedQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.SharedSessionContract;
import org.hibernate.StatelessSession;
import org.hibernate.query.SelectionQuery;
import org.hibernate.query.specification.SelectionSpecification;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(Backend.class)
class CursorTest {
    private static TestStore store;
    private static EntityManagerFactory factory;

    @Parameter
    Backend backend;

    private EntityManager em;

    @org.junit.jupiter.params.BeforeParameterizedClassInvocation
    static void open(Backend backend) {
        factory = null;
        store = backend.create();
        factory = Notes.open(store, Map.of());
        Notes.fill(factory, 2, 7, 3);
    }

    @org.junit.jupiter.params.AfterParameterizedClassInvocation
    static void close() {
        if (factory != null) {
            factory.close();
            store.close();
        }
    }

    @BeforeEach
    void begin() {
        em = factory.createEntityManager();
    }

    @AfterEach
    void end() {
        em.close();
    }

    private List<List<Long>> pages(String hql) {
        List<List<Long>> pages = new ArrayList<>();
        Page<Long> page = null;
        do {
            Cursor cursor = page == null ? null : Cursor.parse(page.next().toString());
            page = Queries.page(em.createQuery(hql, Long.class), 2, cursor);
            pages.add(page.items());
        } while (page.hasMore());
        return pages;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n.status in ('a', 'b')",
                "n.status <> 'c'",
                "n.status = 'a' or n.status = 'b'",
                "n.id in (1, 2, 4, 5, 7)",
                "upper(n.status) < 'C'",
                "n.text not like '%3' and n.posted <> 6"
            })
    void fiveMatchesComeAsTwoTwoAndOne(String where) {
        String hql = "select n.id from Note n where " + where;
        assertThat(pages(hql + " order by n.posted desc"))
                .containsExactly(List.of(7L, 5L), List.of(4L, 2L), List.of(1L));
        List<List<Long>> unordered = pages(hql);
        assertThat(unordered).extracting(List::size).containsExactly(2, 2, 1);
        assertThat(unordered.stream().flatMap(List::stream)).containsExactlyInAnyOrder(1L, 2L, 4L, 5L, 7L);
    }

    @Test
    void childrenAndJoinsArePaged() {
        assertThat(pages("select r.id from Reply r where r.note.id = 2 order by r.posted desc"))
                .containsExactly(List.of(202L, 201L), List.of(200L));
        assertThat(pages("select n.id from Note n join n.writer w where w.name = 'writer 2' order by n.id"))
                .containsExactly(List.of(2L, 4L), List.of(6L));
        assertThat(pages("select distinct n.id from Note n join n.replies r where n.id < 4 order by n.id"))
                .containsExactly(List.of(1L, 2L), List.of(3L));
    }

    @Test
    void theHintStartsAListOrAStreamAtACursor() {
        String hql = "from Note n left join fetch n.replies order by n.posted";
        Cursor cursor = Queries.page(em.createQuery(hql, Note.class), 4, null).next();
        assertThat(em.createQuery(hql, Note.class)
                        .setHint(Queries.CURSOR, cursor)
                        .setMaxResults(2)
                        .getResultList())
                .extracting(note -> note.id)
                .containsExactly(5L, 6L);
        assertThat(em.createQuery(hql, Note.class)
                        .setHint(Queries.CURSOR, cursor.toString())
                        .getResultStream())
                .extracting(note -> note.id)
                .containsExactly(5L, 6L, 7L);
    }

    @Test
    void theHintWorksHoweverASessionMakesTheQuery() {
        String hql = "from Note n order by n.posted";
        TypedQuery<Note> first = em.createQuery(hql, Note.class);
        factory.addNamedQuery("inOrder", first);
        Cursor cursor = Queries.page(first, 4, null).next();
        SessionFactory sessions = factory.unwrap(SessionFactory.class);
        try (StatelessSession stateless = sessions.openStatelessSession()) {
            for (SharedSessionContract session : List.of(em.unwrap(Session.class), stateless)) {
                assertThat(List.<SelectionQuery<?>>of(
                                session.createSelectionQuery(hql),
                                session.createSelectionQuery(hql, Note.class),
                                session.createSelectionQuery(hql, sessions.createEntityGraph(Note.class)),
                                session.createSelectionQuery(
                                        sessions.getCriteriaBuilder().createQuery(hql, Note.class)),
                                session.createNamedQuery("inOrder", Note.class),
                                session.createNamedSelectionQuery("inOrder"),
                                session.createNamedSelectionQuery("inOrder", Note.class),
                                session.createQuery(SelectionSpecification.create(Note.class, hql)
                                        .reference())))
                        .extracting(query -> query.setHint(Queries.CURSOR, cursor)
                                .getResultList()
                                .size())
                        .containsOnly(3);
                assertThat(SelectionSpecification.create(Note.class, hql)
                                .createQuery(em)
                                .setHint(Queries.CURSOR, cursor.toString())
                                .getResultList())
                        .hasSize(3);
                SelectionQuery<Note> specified =
                        SelectionSpecification.create(Note.class, hql).createQuery(em);
                assertThatThrownBy(() -> specified.setHint("kindred.cursor", cursor))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining("Queries.CURSOR");
                assertThat(specified.setHint("another.provider", 1).getResultList())
                        .hasSize(7);
                assertThat(session.createQuery(hql, Note.class)
                                .addQueryHint("by_posted")
                                .setHint("hibernate.query.database", "by_posted")
                                .getResultList())
                        .hasSize(7);
            }
        }
    }

    @Test
    void aCursorOutlivesTheEntitiesBeforeIt() {
        String hql = "select n.id from Note n order by n.posted";
        Page<Long> first = Queries.page(em.createQuery(hql, Long.class), 3, null);
        em.getTransaction().begin();
        em.createQuery("delete from Note n where n.id <= 3").executeUpdate();
        assertThat(Queries.page(em.createQuery(hql, Long.class), 3, first.next())
                        .items())
                .containsExactly(4L, 5L, 6L);
        em.getTransaction().rollback();
    }

    @Test
    void theLastPagesCursorFindsWhatIsAddedLater() {
        TypedQuery<Long> query =
                em.createQuery("select n.id from Note n where n.posted > 100 order by n.posted", Long.class);
        Page<Long> empty = Queries.page(query, 3, null);
        assertThat(empty.items()).isEmpty();
        em.getTransaction().begin();
        em.find(Note.class, 2L).posted = 101;
        assertThat(Queries.page(query, 3, empty.next()).items()).containsExactly(2L);
        em.getTransaction().rollback();
    }

    @Test
    void whatCannotBePagedSaysWhy() {
        Cursor other = Queries.page(em.createQuery("select n.id from Note n order by n.status", Long.class), 2, null)
                .next();
        TypedQuery<Long> query = em.createQuery("select n.id from Note n order by n.posted", Long.class);
        assertThatThrownBy(() -> Queries.page(query, 2, other))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("cursor");
        assertThatThrownBy(() -> Queries.page(query, 2, Cursor.parse("garbled")))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> Queries.page(query, 0, null)).hasMessageContaining("at least 1");
        assertThatThrownBy(() -> query.setHint(Queries.CURSOR, 7)).hasMessageContaining("takes a Cursor");
        assertThatThrownBy(() -> Queries.page(query.setMaxResults(5), 2, null))
                .hasMessageContaining("offset and limit");
        assertThatThrownBy(() -> pages("select count(n) from Note n group by n.status"))
                .hasMessageContaining("groups");
        assertThatThrownBy(() -> pages("select n.id from Note n order by n.writer.name"))
                .hasMessageContaining("setFirstResult");
        assertThatThrownBy(() -> pages("select distinct n.posted from Note n")).hasMessageContaining("DISTINCT");
    }
}
