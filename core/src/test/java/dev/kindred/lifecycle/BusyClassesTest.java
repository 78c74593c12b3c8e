package dev.kindred.lifecycle;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A class that has been loaded some hundred times is filled and checked for changes in another way than at first. */
class BusyClassesTest {
    private static final int LOADS = 300;

    @MappedSuperclass
    static class Numbered {
        @Id
        private long id = 1;

        long large = 1_000;
    }

    @Entity(name = "Gauge")
    static class Gauge extends Numbered {
        int count = 1_000;
        short level = 300;
        byte step = 3;
        char grade = 'a';
        boolean live = true;
        float ratio = 0.5f;
        double reading = 0.25;
        Integer most = 1_000;
        String label = "oil";

        @ManyToOne(fetch = FetchType.LAZY)
        Gauge spare;

        @ElementCollection
        List<String> notes = new ArrayList<>();

        List<Object> state() {
            return Arrays.asList(
                    large,
                    count,
                    level,
                    step,
                    grade,
                    live,
                    ratio,
                    reading,
                    most,
                    label,
                    spare == null,
                    List.copyOf(notes));
        }
    }

    @Test
    void aChangeToAnyOneFieldIsSaved() {
        List<Consumer<Gauge>> changes = List.of(
                gauge -> gauge.large++,
                gauge -> gauge.count++,
                gauge -> gauge.level++,
                gauge -> gauge.step++,
                gauge -> gauge.grade++,
                gauge -> gauge.live = false,
                gauge -> gauge.ratio = 2,
                gauge -> gauge.reading = 2,
                gauge -> gauge.most = null,
                gauge -> gauge.label = "gas",
                gauge -> gauge.spare = gauge,
                gauge -> gauge.notes.add("new"),
                gauge -> gauge.notes = new ArrayList<>(List.of("other")));
        Scenario.agree(Backend.MEMORY, List.of(Gauge.class), story -> {
            story.step(manager -> manager.persist(new Gauge()));
            story.step(BusyClassesTest::loadOften);
            for (Consumer<Gauge> change : changes) {
                story.step(manager -> change.accept(manager.find(Gauge.class, 1L)));
                story.step(manager -> story.see(manager.find(Gauge.class, 1L).state()));
            }
        });
    }

    @Test
    void aChangedIdIsRefused() {
        Scenario.agree(Backend.MEMORY, List.of(Gauge.class), story -> {
            story.step(manager -> manager.persist(new Gauge()));
            story.step(BusyClassesTest::loadOften);
            story.step(manager -> {
                Numbered gauge = manager.find(Gauge.class, 1L);
                gauge.id = 2;
                assertThatThrownBy(manager::flush).hasMessageContaining("altered from 1 to 2");
                story.see(gauge.id);
                manager.clear();
            });
        });
    }

    private static void loadOften(EntityManager manager) {
        for (int i = 0; i < LOADS; i++) {
            manager.find(Gauge.class, 1L);
            manager.clear();
        }
    }
}
