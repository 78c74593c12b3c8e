package dev.kindred.queries;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.Hibernate;
import org.junit.jupiter.api.Test;

/** Queries that need a mapping or a story of their own, compared with Hibernate on H2. */
class RareMappingsTest {
    @Entity(name = "Vehicle")
    static class Vehicle {
        @Id
        long id;
    }

    @Entity(name = "Car")
    static class Car extends Vehicle {
        String plate;
        int seats;

        @ManyToOne
        Garage garage;

        @ElementCollection
        List<String> extras = new ArrayList<>();
    }

    @Entity(name = "Boat")
    static class Boat extends Vehicle {
        String plate;
        int seats;

        @ManyToOne
        Garage garage;
    }

    @Entity(name = "Garage")
    static class Garage {
        @Id
        @GeneratedValue
        Long id;

        String name;

        @ManyToMany
        @JoinTable(name = "serviced")
        List<Vehicle> serviced = new ArrayList<>();
    }

    private static final List<Class<?>> VEHICLES = List.of(Vehicle.class, Car.class, Boat.class, Garage.class);

    private static void vehicles(EntityManager em) {
        Garage garage = new Garage();
        garage.name = "north";
        Car car = new Car();
        car.id = 1;
        car.plate = "x";
        car.garage = garage;
        car.extras.add("roof");
        Boat boat = new Boat();
        boat.id = 2;
        boat.plate = "x";
        boat.seats = 3;
        boat.garage = garage;
        garage.serviced.add(car);
        List.of(garage, car, boat, new Vehicle()).forEach(em::persist);
    }

    private static void see(Scenario story, String... queries) {
        for (String hql : queries) {
            story.step(em -> story.see(hql, em.createQuery(hql).getResultList().toArray()));
        }
    }

    @Test
    void anAttributeOfSeveralSubclassesMeansThatOfEach() {
        Scenario.agree(Backend.MEMORY, VEHICLES, story -> {
            story.step(RareMappingsTest::vehicles);
            see(
                    story,
                    "select id from Vehicle v where v.plate = 'x' order by id",
                    "select v.plate, v.seats from Vehicle v order by v.seats, v.id",
                    "select v.id from Vehicle v where v.garage.name = 'north' order by v.id",
                    "select v.id from Vehicle v where v.plate is null");
            story.step(em -> story.see(Hibernate.isInitialized(
                    ((Car) em.createQuery("select v from Garage g join g.serviced v left join fetch v.extras")
                                    .getSingleResult())
                            .extras)));
        });
    }

    @Test
    void aBulkUpdateFlushesWhatItRefersTo() {
        Scenario.agree(Backend.MEMORY, VEHICLES, story -> {
            story.step(RareMappingsTest::vehicles);
            story.step(em -> {
                Garage garage = new Garage();
                garage.name = "south";
                em.persist(garage);
                story.see(em.createQuery("update Car c set c.garage = :garage")
                        .setParameter("garage", garage)
                        .executeUpdate());
            });
            see(story, "select c.garage.name from Car c");
        });
    }
}
