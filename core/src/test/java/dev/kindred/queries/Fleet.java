package dev.kindred.queries;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EnumType;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapKey;
import jakarta.persistence.MapKeyEnumerated;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.hibernate.annotations.NotFound;
import org.hibernate.annotations.NotFoundAction;

/** The rarer mappings, for the query tests. */
@SuppressWarnings("deprecation") // old models have Calendars
public final class Fleet {
    static final List<Class<?>> CLASSES = List.of(
            Vehicle.class,
            Truck.class,
            Van.class,
            Depot.class,
            Driver.class,
            Licence.class,
            Shift.class,
            Engine.class,
            Part.class,
            Fee.class,
            Toll.class);

    private Fleet() {}

    /** A value that a converter stores as a number. */
    public record Money(long cents) {}

    public static class Cents implements AttributeConverter<Money, Long> {
        @Override
        public Long convertToDatabaseColumn(Money money) {
            return money == null ? null : money.cents();
        }

        @Override
        public Money convertToEntityAttribute(Long cents) {
            return cents == null ? null : new Money(cents);
        }
    }

    @MappedSuperclass
    public abstract static class Named<I> {
        @Id
        I id;

        @Column(name = "label")
        String name;
    }

    @Embeddable
    public record Point(Double north, Double east) {}

    @Embeddable
    public static class Base {
        Point point;

        @ManyToOne
        Depot depot;

        @ElementCollection
        Set<String> gates = new HashSet<>();
    }

    @Entity(name = "Vehicle")
    @Inheritance(strategy = InheritanceType.JOINED)
    public static class Vehicle extends Named<Integer> {
        @Convert(converter = Cents.class)
        Money cost;

        Base base;
        short axles;
        BigInteger serial;
        Year built;
        OffsetDateTime serviced;
        ZonedDateTime sold;
        Calendar bought;
        java.sql.Time opens;
        java.sql.Date insured;
        byte[] code;
        Locale locale;

        @Lob
        String manual;

        @OneToOne(cascade = CascadeType.ALL)
        Engine engine;

        @ManyToOne
        @NotFound(action = NotFoundAction.IGNORE)
        Driver driver;
    }

    @Entity(name = "Truck")
    public static class Truck extends Vehicle {
        int tons;
    }

    @Entity(name = "Van")
    public static class Van extends Vehicle {
        int seats;
    }

    @Entity(name = "Engine")
    public static class Engine extends Named<Long> {
        @OneToOne(mappedBy = "engine")
        Vehicle vehicle;

        @OneToMany(cascade = CascadeType.ALL)
        Set<Part> parts = new HashSet<>();
    }

    @Entity(name = "Part")
    public static class Part extends Named<String> {}

    @Entity(name = "Depot")
    public static class Depot extends Named<String> {
        @OneToMany(mappedBy = "base.depot")
        Set<Vehicle> vehicles = new HashSet<>();

        @OneToMany
        @JoinColumn(name = "depot_id")
        Set<Driver> drivers = new HashSet<>();

        @ElementCollection
        Map<Driver, Point> parking = new HashMap<>();

        @ElementCollection
        @MapKeyEnumerated(EnumType.STRING)
        Map<Press.Status, LocalDate> changes = new HashMap<>();

        @ElementCollection
        Set<Press.Status> states = new HashSet<>();
    }

    @Entity(name = "Driver")
    public static class Driver extends Named<Long> {
        @OneToOne(mappedBy = "driver", cascade = CascadeType.ALL)
        Licence licence;

        @OneToMany(mappedBy = "driver")
        @MapKey(name = "turn")
        Map<Integer, Shift> shifts = new HashMap<>();
    }

    @Entity(name = "Licence")
    public static class Licence {
        @Id
        Long id;

        @MapsId
        @OneToOne
        Driver driver;

        int points;
    }

    /** An id class with a part that is derived from a relation. */
    public record ShiftId(Long driver, int turn) {}

    @Entity(name = "Shift")
    @IdClass(ShiftId.class)
    public static class Shift {
        @Id
        @ManyToOne
        Driver driver;

        @Id
        int turn;

        @ManyToOne
        Vehicle vehicle;
    }

    @Entity(name = "Fee")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    public static class Fee {
        @Id
        LocalDate due;

        @ManyToOne
        Shift shift;
    }

    @Entity(name = "Toll")
    public static class Toll extends Fee {
        String road;
    }

    static void fill(EntityManager em) {
        List<Depot> depots = new ArrayList<>();
        for (String id : List.of("north", "south", "empty")) {
            depots.add(persisted(em, new Depot(), id));
        }
        for (int i = 1; i <= 7; i++) {
            Depot depot = depots.get(i % 2);
            Driver driver = persisted(em, new Driver(), (long) i);
            depot.drivers.add(driver);
            depot.parking.put(driver, new Point((double) i, i % 3.0));
            depot.changes.put(List.of(Press.Status.values()).get(i % 3), LocalDate.of(2024, 1, i));
            depot.states.add(List.of(Press.Status.values()).get(i % 2));
            if (i % 3 > 0) {
                driver.licence = new Licence();
                driver.licence.driver = driver;
                driver.licence.points = i % 4;
                em.persist(driver.licence);
            }
            Vehicle vehicle = vehicle(i, depot, driver);
            em.persist(vehicle);
            for (int turn = 0; turn < i % 3; turn++) {
                Shift shift = new Shift();
                shift.driver = driver;
                shift.turn = 9 + turn;
                shift.vehicle = vehicle;
                em.persist(shift);
                Fee fee = turn == 0 ? new Fee() : new Toll();
                fee.due = LocalDate.of(2024, i, 1 + turn);
                fee.shift = i == 1 ? null : shift;
                em.persist(fee);
            }
        }
    }

    private static <I, T extends Named<I>> T named(T entity, I id) {
        entity.id = id;
        entity.name = "n" + Math.floorMod(id.hashCode(), 4);
        return entity;
    }

    private static <I, T extends Named<I>> T persisted(EntityManager em, T entity, I id) {
        em.persist(named(entity, id));
        return entity;
    }

    private static Vehicle vehicle(int id, Depot depot, Driver driver) {
        Vehicle vehicle = named(List.of(new Vehicle(), new Truck(), new Van()).get(id % 3), id);
        if (vehicle instanceof Truck truck) {
            truck.tons = id - 1;
        }
        if (id == 7) {
            return vehicle;
        }
        OffsetDateTime time = OffsetDateTime.of(2024, 3, 1, 12, id, 0, 0, ZoneOffset.ofHours(id - 3));
        vehicle.cost = new Money(id * 50L);
        vehicle.base = new Base();
        vehicle.base.point = new Point(id * 1.5, id == 2 ? null : 1.0);
        vehicle.base.depot = id == 4 ? null : depot;
        vehicle.base.gates.add("gate " + id % 2);
        vehicle.axles = (short) (2 + id % 2);
        vehicle.serial = BigInteger.TEN.pow(20).add(BigInteger.valueOf(id));
        vehicle.built = Year.of(2000 + id);
        vehicle.serviced = time;
        vehicle.sold = time.toZonedDateTime();
        vehicle.bought = GregorianCalendar.from(time.atZoneSameInstant(ZoneId.systemDefault()));
        vehicle.opens = java.sql.Time.valueOf(LocalTime.of(6 + id, 0));
        vehicle.insured = java.sql.Date.valueOf(time.toLocalDate().plusDays(id));
        vehicle.code = new byte[] {(byte) (id % 2), 7};
        vehicle.locale = id % 2 == 0 ? Locale.UK : Locale.FRENCH;
        vehicle.manual = "turn the key " + id;
        vehicle.driver = id == 5 ? null : driver;
        vehicle.engine = named(new Engine(), 10L + id);
        for (int i = 0; i < id % 3; i++) {
            vehicle.engine.parts.add(named(new Part(), id + "-" + i));
        }
        return vehicle;
    }
}
