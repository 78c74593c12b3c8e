package dev.kindred.appengine.jdo;

import dev.kindred.annotations.Unowned;
import dev.kindred.datastore.Key;
import jakarta.persistence.*;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.util.*;

/** The zoo's classes, ported as docs/app-engine.md says. */
final class PortedZoo {
    static final Class<?>[] CLASSES = {
        Zoo.class, Permit.class, Keeper.class, Cage.class, Sign.class, Animal.class, Seal.class
    };

    @Entity(name = "Zoo")
    static class Zoo {
        @Id
        String name;

        @Version
        long version;

        Character grade;
        DayOfWeek closed;
        BigDecimal fee;
        Timestamp opened;
        Place place;

        @ElementCollection
        Map<String, Integer> prices;

        Address address;

        @AttributeOverride(name = "city", column = @Column(name = "officeCity"))
        Address office;

        @ElementCollection
        @OrderColumn
        List<Tour> tours;

        @OneToOne(cascade = CascadeType.ALL, orphanRemoval = true)
        Permit permit;

        @ManyToOne
        Keeper director;

        @OneToMany
        @JoinColumn
        @OrderColumn
        @Unowned
        List<Keeper> keepers;

        @OneToMany(mappedBy = "zoo", cascade = CascadeType.ALL)
        @OrderColumn
        List<Cage> cages;

        @OneToMany(cascade = CascadeType.ALL)
        List<Sign> signs;
    }

    @Embeddable
    record Place(double latitude, double longitude) {}

    @Embeddable
    record Address(String city) {}

    @Embeddable
    record Tour(String guide, Character route) {}

    @Entity(name = "Permit")
    static class Permit {
        @Id
        @GeneratedValue
        Key key;

        String number;
    }

    @Entity(name = "Keeper")
    static class Keeper {
        @Id
        String name;
    }

    @Entity(name = "Cage")
    static class Cage {
        @Id
        @GeneratedValue
        Key key;

        String label;

        @ManyToOne
        Zoo zoo;
    }

    @Entity(name = "Sign")
    static class Sign {
        @Id
        @GeneratedValue
        Key key;

        String label;
    }

    @Entity(name = "Animal")
    static class Animal {
        @Id
        String name;
    }

    @Entity(name = "Seal")
    static class Seal extends Animal {
        int tricks;
    }

    private PortedZoo() {}
}
