package dev.kindred.queries;

import dev.kindred.Kindred;
import dev.kindred.annotations.Indexed;
import dev.kindred.annotations.Unindexed;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A small model for the tests that bring their own data. */
final class Notes {
    static final List<Class<?>> CLASSES = List.of(Writer.class, Note.class, Reply.class);

    private Notes() {}

    @Entity(name = "Writer")
    static class Writer {
        @Id
        long id;

        @Indexed
        String name;
    }

    @Entity(name = "Note")
    @Table(indexes = @jakarta.persistence.Index(columnList = "writer_id, posted desc"))
    static class Note {
        @Id
        long id;

        @Indexed
        String status;

        @Indexed
        long posted;

        @Unindexed
        String text;

        @ManyToOne
        Writer writer;

        @OneToMany(mappedBy = "note", cascade = CascadeType.ALL)
        List<Reply> replies = new ArrayList<>();
    }

    @Entity(name = "Reply")
    static class Reply {
        @Id
        long id;

        long posted;

        @ManyToOne(fetch = FetchType.LAZY)
        Note note;
    }

    static EntityManagerFactory open(TestStore store, Map<String, ?> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put("kindred.sync", false);
        return Kindred.open(store.url(), all, CLASSES.toArray(Class<?>[]::new));
    }

    /** Note 1 is by writer 1, note 2 by writer 2, and so on in turn. Their statuses are a, b and c in turn. */
    static void fill(EntityManagerFactory factory, int writers, int notes, int repliesEach) {
        factory.runInTransaction(em -> {
            for (long id = 1; id <= writers; id++) {
                Writer writer = new Writer();
                writer.id = id;
                writer.name = "writer " + id;
                em.persist(writer);
            }
            for (long id = 1; id <= notes; id++) {
                Note note = new Note();
                note.id = id;
                note.posted = id;
                note.status = String.valueOf("abc".charAt((int) (id - 1) % 3));
                note.text = "text " + id;
                note.writer = em.find(Writer.class, (id - 1) % writers + 1);
                for (int i = 0; i < repliesEach; i++) {
                    Reply reply = new Reply();
                    reply.id = id * 100 + i;
                    reply.posted = i;
                    reply.note = note;
                    note.replies.add(reply);
                }
                em.persist(note);
            }
        });
    }
}
