package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Root;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.exception.DataException;
import org.hibernate.query.SemanticException;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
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

    @Entity(name = "Customer")
    static class Customer {
        @Id
        @GeneratedValue
        Long id;

        @Column(unique = true)
        String number;
    }

    @Entity(name = "Invoice")
    static class Invoice {
        @Id
        long id;

        @ManyToOne
        @JoinColumn(referencedColumnName = "number")
        Customer customer;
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

    @Test
    void aReferenceByAUniqueKeyComparesByThatKey() {
        Scenario.agree(Backend.MEMORY, List.of(Customer.class, Invoice.class), story -> {
            story.step(em -> {
                Invoice invoice = new Invoice();
                invoice.customer = new Customer();
                invoice.customer.number = "c7";
                em.persist(invoice.customer);
                em.persist(invoice);
            });
            story.step(em -> {
                Customer unsaved = new Customer();
                unsaved.number = "c7";
                for (Customer customer : List.of(
                        unsaved,
                        em.getReference(
                                Customer.class,
                                em.createQuery("select id from Customer").getSingleResult()))) {
                    story.see(em.createQuery("select count(*) from Invoice where customer = :c")
                            .setParameter("c", customer)
                            .getSingleResult());
                }
            });
        });
    }

    @Test
    void criteriaTakeEntitiesAsLiteralsAndGiveTypedArrays() {
        Scenario.agree(Backend.MEMORY, VEHICLES, story -> {
            story.step(RareMappingsTest::vehicles);
            story.step(em -> {
                CriteriaBuilder builder = em.getCriteriaBuilder();
                CriteriaQuery<long[]> query = builder.createQuery(long[].class);
                Root<Car> car = query.from(Car.class);
                Object garage = em.createQuery("from Garage").getSingleResult();
                query.select(((HibernateCriteriaBuilder) builder).array(long[].class, car.get("id"), car.get("id")))
                        .where(builder.equal(car.get("garage"), builder.literal(garage)));
                story.see((Object) em.createQuery(query).getSingleResult());
            });
        });
    }

    @Test
    void mistakesFailWithHibernatesExceptions() {
        Scenario.agree(Backend.MEMORY, VEHICLES, story -> {
            story.step(RareMappingsTest::vehicles);
            story.fails(
                    SemanticException.class,
                    em -> em.createQuery("select c.id from Car c join Boat b").getResultList());
            story.fails(
                    DataException.class,
                    em -> em.createQuery("select cast(c.plate as Integer) from Car c")
                            .getResultList());
            story.step(em -> assertThatThrownBy(
                            () -> em.unwrap(Session.class).createSelectionQuery("from Car where plate = 1", Car.class))
                    .isInstanceOf(SemanticException.class));
        });
    }

    @Test
    void aFetchJoinLeadsThroughAnEmbeddable() {
        Scenario.agree(Backend.MEMORY, Fleet.CLASSES, story -> {
            story.step(Fleet::fill);
            story.step(em -> story.see(Hibernate.isInitialized(
                    em.createQuery("from Vehicle v join fetch v.base.gates where v.id = 1", Fleet.Vehicle.class)
                            .getSingleResult()
                            .base
                            .gates)));
        });
    }
}
