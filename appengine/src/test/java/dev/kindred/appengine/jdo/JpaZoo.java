package dev.kindred.appengine.jdo;

import com.google.appengine.api.datastore.Key;
import com.google.appengine.datanucleus.annotations.Unowned;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.util.*;
import java.util.function.Consumer;
import javax.persistence.*;
import org.datanucleus.api.jpa.JPAEntityManagerFactory;
import org.datanucleus.metadata.PersistenceUnitMetaData;

/** Writes a zoo with App Engine's JPA plugin, under the given settings. */
public class JpaZoo implements Consumer<Map<String, String>> {
    @Entity
    @Table(name = "Zoo")
    public static class Zoo {
        @Id
        String name = "artis";

        @Version
        long version;

        char grade = 'A';

        @Enumerated(EnumType.STRING)
        DayOfWeek closed = DayOfWeek.TUESDAY;

        BigDecimal fee = new BigDecimal("-12.5");

        @Embedded
        Address address = new Address();

        @OneToOne(cascade = CascadeType.ALL)
        Permit permit = new Permit();

        @ManyToOne(cascade = CascadeType.PERSIST)
        @Unowned
        Keeper director = new Keeper();

        @OneToMany(mappedBy = "zoo", cascade = CascadeType.ALL)
        List<Cage> cages = new ArrayList<>();
    }

    @Embeddable
    public static class Address {
        String city = "Amsterdam";
    }

    @Entity
    @Table(name = "Permit")
    public static class Permit {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Key key;

        String number = "P1";
    }

    @Entity
    @Table(name = "Keeper")
    public static class Keeper {
        @Id
        String name = "third";
    }

    @Entity
    @Table(name = "Cage")
    public static class Cage {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Key key;

        String label;

        @ManyToOne
        Zoo zoo;
    }

    @Entity
    @Table(name = "Animal")
    @Inheritance(strategy = InheritanceType.SINGLE_TABLE)
    @DiscriminatorColumn
    public static class Animal {
        @Id
        String name = "any";
    }

    @Entity
    public static class Seal extends Animal {
        int tricks = 3;
    }

    @Override
    public void accept(Map<String, String> settings) {
        PersistenceUnitMetaData unit = new PersistenceUnitMetaData("zoo", "RESOURCE_LOCAL", null);
        List.of(Zoo.class, Address.class, Permit.class, Keeper.class, Cage.class, Animal.class, Seal.class)
                .forEach(type -> unit.addClassName(type.getName()));
        unit.setExcludeUnlistedClasses();
        settings.forEach(unit::addProperty);
        unit.addProperty("datanucleus.ConnectionURL", "appengine");
        EntityManagerFactory factory = new JPAEntityManagerFactory(unit, null);
        Zoo zoo = new Zoo();
        for (String label : List.of("first", "second", "third")) {
            Cage cage = new Cage();
            cage.label = label;
            // The first storage version keeps no order for JPA but that of the keys.
            cage.key = com.google.appengine.api.datastore.KeyFactory.createKey("Zoo", "artis")
                    .getChild("Cage", label);
            zoo.cages.add(cage);
        }
        Seal seal = new Seal();
        seal.name = "sam";
        EntityManager manager = factory.createEntityManager();
        manager.getTransaction().begin();
        List.of(zoo, new Animal(), seal).forEach(manager::persist);
        manager.getTransaction().commit();
        manager.close();
        factory.close();
    }
}
