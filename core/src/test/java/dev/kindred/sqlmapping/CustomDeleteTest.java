package dev.kindred.sqlmapping;

import static dev.kindred.sqlmapping.Named.persist;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.OrderBy;
import jakarta.persistence.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.hibernate.annotations.SQLDelete;
import org.hibernate.annotations.SQLRestriction;
import org.junit.jupiter.api.Test;

/** {@code @SQLDelete}, compared with Hibernate on H2. */
class CustomDeleteTest {
    @Entity(name = "Folder")
    @SQLDelete(
            sql = "update Folder set gone = true, version = version + 1 where id = ? and version = ?",
            verify = org.hibernate.jdbc.Expectation.RowCount.class)
    @SQLRestriction("gone = false")
    static class Folder extends Named {
        boolean gone;

        @Version
        int version;

        @OneToMany(mappedBy = "folder", cascade = CascadeType.ALL, orphanRemoval = true)
        @OrderBy
        List<Sheet> sheets = new ArrayList<>();

        @OneToMany(cascade = CascadeType.ALL)
        @JoinColumn(name = "folder_id")
        List<Pin> pins = new ArrayList<>();

        @ElementCollection
        Set<String> words = new HashSet<>();
    }

    @Entity(name = "Sheet")
    @Inheritance(strategy = InheritanceType.JOINED)
    @SQLDelete(sql = "update Sheet set gone_at = current_timestamp where id = ?")
    @SQLRestriction("gone_at is null")
    static class Sheet extends Named {
        @Column(name = "gone_at")
        Instant goneAt;

        @ManyToOne
        Folder folder;
    }

    @Entity(name = "Chart")
    @SQLDelete(sql = "update Chart set bars = 0 where id = ?")
    static class Chart extends Sheet {
        int bars = 3;
    }

    @Entity(name = "Pin")
    @SQLDelete(sql = "delete from Pin where id = ? and name is not null")
    static class Pin extends Named {}

    @Test
    void aRemovalRunsTheStatement() {
        Scenario.agree(Backend.MEMORY, List.of(Folder.class, Sheet.class, Chart.class, Pin.class), story -> {
            story.step(em -> LongStream.rangeClosed(1, 3).forEach(id -> {
                Folder folder = persist(em, new Folder(), id, each -> each.words.add("w" + id));
                folder.sheets.add(persist(em, new Sheet(), 10 * id, sheet -> sheet.folder = folder));
                folder.sheets.add(persist(em, new Chart(), 10 * id + 1, sheet -> sheet.folder = folder));
                folder.pins.add(persist(em, new Pin(), id, pin -> {}));
            }));
            story.step(em -> em.remove(em.find(Folder.class, 1L)));
            story.step(em -> em.find(Folder.class, 2L).sheets.remove(1));
            story.fails(OptimisticLockException.class, em -> {
                Folder stale = em.find(Folder.class, 3L);
                em.createQuery("update versioned Folder set name = 'newer'").executeUpdate();
                em.remove(stale);
            });
            Outcomes outcomes = new Outcomes(story);
            outcomes.statements("select f.name, s.name from Folder f left join f.sheets s");
            outcomes.see("removed", em -> em.find(Folder.class, 1L));
            outcomes.tables(
                    "select id, gone, version from Folder",
                    "select id, folder_id, gone_at is null from Sheet",
                    "select id, bars from Chart",
                    "select id, folder_id from Pin",
                    "select words from Folder_words");
            story.step(
                    em -> em.createNativeQuery("update Folder set gone = false").executeUpdate());
            outcomes.statements("from Folder");
        });
    }
}
