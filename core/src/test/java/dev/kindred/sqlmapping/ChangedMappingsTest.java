package dev.kindred.sqlmapping;

import static dev.kindred.sqlmapping.Named.persist;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.ManyToOne;
import java.util.List;
import java.util.stream.LongStream;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.JoinFormula;
import org.hibernate.annotations.SoftDelete;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Data that was written before a class got its SQL needs no migration, as it needs none in a table. */
class ChangedMappingsTest {
    @Entity(name = "Note")
    static class Flagged extends Named {
        @Column(name = "is_gone")
        boolean gone;

        int size;

        @ManyToOne
        Flagged previous;
    }

    @Entity(name = "Note")
    @SoftDelete(columnName = "is_gone")
    static class Marked extends Named {
        @Formula("id * 2")
        int size;

        @ManyToOne
        @JoinFormula("id - 2")
        Marked previous;
    }

    @Entity(name = "Note")
    static class Plain extends Named {}

    @ParameterizedTest
    @EnumSource(Backend.class)
    void aFlagBecomesSoftDeletionAndAValueAFormula(Backend backend) {
        try (TestStore store = backend.create();
                Datastore keptOpen = backend == Backend.MEMORY ? store.open() : null) {
            try (EntityManagerFactory oldest = Scenario.kindred(store, List.of(Plain.class))) {
                oldest.runInTransaction(em -> persist(em, new Plain(), 1, note -> {}));
            }
            try (EntityManagerFactory older = Scenario.kindred(store, List.of(Flagged.class))) {
                older.runInTransaction(em -> LongStream.of(2, 3, 4)
                        .forEach(id -> persist(em, new Flagged(), id, note -> {
                            note.gone = id == 2;
                            note.size = 99;
                        })));
            }
            try (EntityManagerFactory newer = Scenario.kindred(store, List.of(Marked.class))) {
                newer.runInTransaction(em -> em.remove(em.find(Marked.class, 4L)));
                newer.runInTransaction(em -> assertThat(em.createQuery("from Note order by size desc", Marked.class)
                                .getResultList())
                        .map(note -> note.name + " " + note.size + " " + note.previous)
                        .containsExactly("flagged3 6 plain1", "plain1 2 null"));
            }
            try (EntityManagerFactory older = Scenario.kindred(store, List.of(Flagged.class))) {
                older.runInTransaction(em -> assertThat(
                                em.createQuery("select id from Note where gone and size = 99 order by id", Long.class)
                                        .getResultList())
                        .containsExactly(2L, 4L));
            }
        }
    }
}
