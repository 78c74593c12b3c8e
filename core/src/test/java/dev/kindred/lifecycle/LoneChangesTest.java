package dev.kindred.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import jakarta.persistence.AttributeConverter;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Convert;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A transaction that only reads skips its flush. Each of these changes is a transaction's only one, and must be noticed. */
class LoneChangesTest {
    @Embeddable
    static class Size {
        int width = 1;
    }

    static class Words implements AttributeConverter<List<String>, String> {
        @Override
        public String convertToDatabaseColumn(List<String> words) {
            return String.join(" ", words);
        }

        @Override
        public List<String> convertToEntityAttribute(String text) {
            return new ArrayList<>(List.of(text.split(" ", -1)));
        }
    }

    @Entity(name = "Crate")
    static class Crate {
        @Id
        long id = 1;

        int count = 1_000;
        double weight;
        String label = "old";
        byte[] code = {1};
        Size size = new Size();

        @Convert(converter = Words.class)
        List<String> words = new ArrayList<>(List.of("a"));

        @ElementCollection
        List<Size> slots = new ArrayList<>(List.of(new Size()));

        @ManyToOne(cascade = CascadeType.PERSIST)
        Crate next;

        @OneToMany(mappedBy = "crate", cascade = CascadeType.ALL, orphanRemoval = true)
        List<Bottle> bottles = new ArrayList<>();

        void add(long bottleId) {
            Bottle bottle = new Bottle();
            bottle.id = bottleId;
            bottle.crate = this;
            bottles.add(bottle);
        }

        List<Object> state() {
            return Arrays.asList(
                    count,
                    weight,
                    label,
                    code[0],
                    size.width,
                    List.copyOf(words),
                    slots.stream().map(slot -> slot.width).toList(),
                    next == null ? null : next.id,
                    bottles.stream()
                            .map(bottle -> bottle.id + " " + bottle.full)
                            .toList());
        }
    }

    @Entity(name = "Bottle")
    static class Bottle {
        @Id
        long id;

        boolean full;

        @ManyToOne
        Crate crate;
    }

    static Stream<Named<Consumer<Crate>>> changes() {
        return Stream.of(
                named("an int", crate -> crate.count++),
                named("a double", crate -> crate.weight = 0.5),
                named("a text to null", crate -> crate.label = null),
                named("an array in place", crate -> crate.code[0]++),
                named("an embeddable in place", crate -> crate.size.width++),
                named("a converted list in place", crate -> crate.words.add("b")),
                named("an element in place", crate -> crate.slots.get(0).width++),
                named("a replaced collection", crate -> crate.slots = new ArrayList<>()),
                named("a reference", crate -> crate.next = crate),
                named("a reference to a new entity", crate -> {
                    crate.next = new Crate();
                    crate.next.id = 2;
                }),
                named("a new child", crate -> crate.add(2)),
                named("an orphan", crate -> crate.bottles.clear()),
                named("a child's field", crate -> crate.bottles.get(0).full = true));
    }

    private static Crate filledCrate() {
        Crate crate = new Crate();
        crate.add(1);
        return crate;
    }

    @ParameterizedTest
    @MethodSource("changes")
    void itIsStored(Consumer<Crate> change) {
        Crate expected = filledCrate();
        change.accept(expected);
        try (EntityManagerFactory factory = Kindred.open(Backend.MEMORY.create().url(), Crate.class, Bottle.class)) {
            factory.runInTransaction(em -> em.persist(filledCrate()));

            factory.runInTransaction(em -> change.accept(em.find(Crate.class, 1L)));

            factory.runInTransaction(
                    em -> assertThat(em.find(Crate.class, 1L).state()).isEqualTo(expected.state()));
        }
    }
}
