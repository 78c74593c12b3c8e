package dev.kindred.integration.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.annotations.Parent;
import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.LocalAdmin;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.junit.KindredTest;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Version;
import java.util.List;
import org.hibernate.annotations.OnDelete;
import org.hibernate.annotations.OnDeleteAction;
import org.junit.jupiter.api.Test;

/** The tools know no classes, and still change entities as the mapping says. */
@KindredTest
class ToolsTest {
    @Entity(name = "Remark")
    static class Remark {
        @Id
        long id;

        @Version
        short version;

        @ManyToOne
        @OnDelete(action = OnDeleteAction.CASCADE)
        Remark answers;

        @ManyToOne
        @OnDelete(action = OnDeleteAction.SET_NULL)
        Remark quotes;
    }

    @Entity(name = "Shelf")
    static class Shelf {
        @Id
        long id = 1;
    }

    @Entity(name = "Pin")
    static class Pin {
        @Id
        long id = 1;

        @Parent
        @ManyToOne
        Shelf shelf;

        @ManyToOne
        @OnDelete(action = OnDeleteAction.SET_NULL)
        Remark remark;
    }

    @Entity(name = "Twice")
    static class Twice {
        @Id
        long id = 1;

        @ManyToOne
        @JoinColumn(name = "shelf")
        @OnDelete(action = OnDeleteAction.SET_NULL)
        Shelf shelf;

        @Column(name = "shelf", insertable = false, updatable = false)
        Long shelfId;
    }

    private static Remark remark(EntityManager em, long id, Remark answers, Remark quotes) {
        Remark remark = new Remark();
        remark.id = id;
        remark.answers = answers;
        remark.quotes = quotes;
        em.persist(remark);
        return remark;
    }

    @Test
    void aDeleteDoesWhatOnDeleteSays(EntityManagerFactory factory, EntityManager em) {
        factory.runInTransaction(writer -> {
            Remark first = remark(writer, 1, null, null);
            Remark last = remark(writer, 3, remark(writer, 2, first, first), null);
            remark(writer, 4, null, last);
        });
        Admin admin = new LocalAdmin(factory.unwrap(Datastore.class));
        List<Key> thread = List.of(Key.of("Remark", 1), Key.of("Remark", 2), Key.of("Remark", 3));

        assertThat(admin.delete(thread.subList(0, 1), true)).isEqualTo(new Admin.Deletion(3, thread, 1));
        assertThat(admin.delete(thread.subList(0, 1), false)).isEqualTo(new Admin.Deletion(3, thread, 1));

        assertThat(em.createQuery("from Remark", Remark.class).getResultList())
                .singleElement()
                .returns(4L, remark -> remark.id)
                .returns(null, remark -> remark.quotes)
                .returns((short) 1, remark -> remark.version);
    }

    @Test
    void aReferenceIsClearedWithTheAttributesThatFollowIt(EntityManagerFactory factory, EntityManager em) {
        factory.runInTransaction(writer -> {
            Pin pin = new Pin();
            Twice twice = new Twice();
            pin.shelf = twice.shelf = new Shelf();
            pin.remark = remark(writer, 1, null, null);
            List.of(pin.shelf, pin, twice).forEach(writer::persist);
        });
        Admin admin = new LocalAdmin(factory.unwrap(Datastore.class));

        admin.delete(List.of(Key.of("Remark", 1)), false);

        assertThat(em.find(Pin.class, 1L).remark).isNull();
        admin.delete(List.of(Key.of("Shelf", 1)), false);
        assertThat(em.find(Twice.class, 1L)).returns(null, twice -> twice.shelf).returns(null, twice -> twice.shelfId);
    }

    @Test
    void aShortVersionStartsOver(EntityManagerFactory factory, EntityManager em) {
        factory.runInTransaction(writer -> remark(writer, 1, null, null));
        Datastore datastore = factory.unwrap(Datastore.class);
        var worn = datastore.get(Key.of("Remark", 1)).orElseThrow().with("version", Short.MAX_VALUE);
        datastore.put(worn);

        new LocalAdmin(datastore).put(List.of(worn.with("note", "edited")));

        assertThat(em.find(Remark.class, 1L).version).isEqualTo(Short.MIN_VALUE);
    }
}
