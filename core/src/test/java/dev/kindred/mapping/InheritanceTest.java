package dev.kindred.mapping;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.PostLoad;
import jakarta.persistence.PreUpdate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The three strategies behave as on Hibernate with H2, and all keep a hierarchy in one kind. */
class InheritanceTest {
    @MappedSuperclass
    abstract static class Named {
        private long id;
        private String name;

        @Id
        long getId() {
            return id;
        }

        void setId(long id) {
            this.id = id;
        }

        String getName() {
            return name;
        }

        void setName(String name) {
            this.name = name;
        }

        @PostLoad
        void loaded() {
            EVENTS.add("loaded " + name);
        }

        @PreUpdate
        void updating() {
            EVENTS.add("updating " + name);
        }
    }

    private static final List<String> EVENTS = new ArrayList<>();

    @Entity(name = "Animal")
    static class Animal extends Named {}

    @Entity(name = "Cat")
    static class Cat extends Animal {}

    @Entity(name = "Dog")
    static class Dog extends Animal {}

    @Entity(name = "Vehicle")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Vehicle extends Named {}

    @Entity(name = "Car")
    static class Car extends Vehicle {}

    @Entity(name = "Boat")
    static class Boat extends Vehicle {}

    @Entity(name = "Shape")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    abstract static class Shape extends Named {}

    @Entity(name = "Circle")
    static class Circle extends Shape {}

    @Entity(name = "Square")
    static class Square extends Shape {}

    static Stream<List<Class<? extends Named>>> hierarchies() {
        return Stream.of(
                List.of(Animal.class, Cat.class, Dog.class),
                List.of(Vehicle.class, Car.class, Boat.class),
                List.of(Shape.class, Circle.class, Square.class));
    }

    @ParameterizedTest
    @MethodSource("hierarchies")
    void findIsPolymorphic(List<Class<? extends Named>> classes) throws ReflectiveOperationException {
        Iterator<Named> instances = List.<Named>of(
                        classes.get(1).getDeclaredConstructor().newInstance(),
                        classes.get(1).getDeclaredConstructor().newInstance())
                .iterator();
        Scenario.agree(Backend.MEMORY, List.copyOf(classes), s -> {
            EVENTS.clear();
            Named first = instances.next();
            first.setId(1);
            first.setName("first");
            s.step(em -> em.persist(first));
            s.step(em -> s.see(em.find(classes.get(0), 1L).getClass()));
            s.step(em -> s.see(em.find(classes.get(2), 1L)));
            s.step(em -> em.find(classes.get(1), 1L).setName("renamed"));
            s.step(em -> s.see(em.getReference(classes.get(0), 1L).getName()));
            s.step(em -> em.remove(em.find(classes.get(0), 1L)));
            s.step(em -> s.see(em.find(classes.get(1), 1L), EVENTS));
        });
    }
}
