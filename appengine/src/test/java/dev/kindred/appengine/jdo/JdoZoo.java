package dev.kindred.appengine.jdo;

import com.google.appengine.api.datastore.GeoPt;
import com.google.appengine.api.datastore.Key;
import com.google.appengine.api.datastore.KeyFactory;
import com.google.appengine.datanucleus.annotations.Unowned;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.util.*;
import java.util.function.Consumer;
import javax.jdo.JDOHelper;
import javax.jdo.PersistenceManager;
import javax.jdo.PersistenceManagerFactory;
import javax.jdo.annotations.*;

/** Writes a zoo with JDO, under the given settings of the plugin. {@link PortedZoo} has the ported classes. */
public class JdoZoo implements Consumer<Map<String, String>> {
    @PersistenceCapable(table = "Zoo")
    @Version(strategy = VersionStrategy.VERSION_NUMBER)
    public static class Zoo {
        @PrimaryKey
        Key key;

        @Persistent
        char grade = 'A';

        @Persistent
        DayOfWeek closed = DayOfWeek.TUESDAY;

        @Persistent
        BigDecimal fee = new BigDecimal("-12.5");

        @Persistent
        Timestamp opened = new Timestamp(86_400_000);

        @Persistent
        GeoPt place = new GeoPt(1.5f, 2.5f);

        @Persistent
        Map<String, Integer> prices = new HashMap<>();

        @Persistent
        @Embedded
        Address address;

        @Persistent
        @Embedded(members = {@Persistent(name = "city", columns = @Column(name = "officeCity"))})
        Address office;

        @Persistent(embedded = "true")
        @Element(embeddedMapping = @Embedded)
        List<Tour> tours = new ArrayList<>();

        @Persistent(dependent = "true")
        Permit permit;

        @Persistent
        @Unowned
        Keeper director;

        @Persistent
        @Unowned
        @Order(extensions = @Extension(vendorName = "datanucleus", key = "list-ordering", value = "name DESC"))
        List<Keeper> keepers;

        @Persistent(mappedBy = "zoo")
        List<Cage> cages = new ArrayList<>();

        @Persistent
        List<Sign> signs = new ArrayList<>();
    }

    @PersistenceCapable
    @EmbeddedOnly
    public static class Address {
        @Persistent
        String city;
    }

    @PersistenceCapable(embeddedOnly = "true")
    public static class Tour {
        @Persistent
        String guide;

        @Persistent
        char route;
    }

    @PersistenceCapable(table = "Permit")
    public static class Permit {
        @PrimaryKey
        @Persistent(valueStrategy = IdGeneratorStrategy.IDENTITY)
        Key key;

        @Persistent
        String number = "P1";
    }

    @PersistenceCapable(table = "Keeper")
    public static class Keeper {
        @PrimaryKey
        String name;
    }

    @PersistenceCapable(table = "Cage")
    public static class Cage {
        @PrimaryKey
        @Persistent(valueStrategy = IdGeneratorStrategy.IDENTITY)
        Key key;

        @Persistent
        String label;

        @Persistent
        Zoo zoo;
    }

    @PersistenceCapable(table = "Sign")
    public static class Sign {
        @PrimaryKey
        @Persistent(valueStrategy = IdGeneratorStrategy.IDENTITY)
        Key key;

        @Persistent
        String label;
    }

    @PersistenceCapable(table = "Animal")
    @Discriminator(strategy = DiscriminatorStrategy.CLASS_NAME)
    public static class Animal {
        @PrimaryKey
        String name;
    }

    @PersistenceCapable
    @Inheritance(strategy = InheritanceStrategy.SUPERCLASS_TABLE)
    public static class Seal extends Animal {
        @Persistent
        int tricks = 3;
    }

    @SuppressWarnings("BanJNDI") // This overload looks nothing up.
    static PersistenceManagerFactory open(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.put("javax.jdo.PersistenceManagerFactoryClass", "org.datanucleus.api.jdo.JDOPersistenceManagerFactory");
        all.put("javax.jdo.option.ConnectionURL", "appengine");
        all.put("datanucleus.appengine.allowMultipleRelationsOfSameType", "true");
        // Else it looks for the classes that other tests have loaded.
        all.put("datanucleus.metadata.autoregistration", "false");
        return JDOHelper.getPersistenceManagerFactory(all);
    }

    @Override
    public void accept(Map<String, String> settings) {
        PersistenceManagerFactory factory = open(settings);
        // Only the last storage version has unowned lists.
        Zoo artis = artis(settings.containsValue("READ_OWNED_CHILD_KEYS_FROM_PARENTS"));
        inTransaction(
                factory,
                manager -> List.of(artis, zoo("bare"), named(new Animal(), "any"), named(new Seal(), "sam"))
                        .forEach(manager::makePersistent));
        // The lists' order is then not that of the keys.
        inTransaction(factory, manager -> {
            Zoo zoo = manager.getObjectById(Zoo.class, KeyFactory.createKey("Zoo", "artis"));
            zoo.cages.add(0, cage("first"));
            zoo.signs.add(0, sign("first"));
        });
        factory.close();
    }

    private static Zoo artis(boolean withKeepers) {
        Zoo zoo = zoo("artis");
        List<Keeper> keepers = new ArrayList<>();
        zoo.keepers = withKeepers ? keepers : null;
        zoo.prices.putAll(Map.of("adult", 20, "child", 10));
        zoo.address = new Address();
        zoo.address.city = "Amsterdam";
        zoo.office = new Address();
        zoo.office.city = "Haarlem";
        zoo.permit = new Permit();
        for (String name : List.of("second", "third")) {
            Tour tour = new Tour();
            tour.guide = name;
            tour.route = name.charAt(0);
            zoo.tours.add(tour);
            zoo.cages.add(cage(name));
            zoo.signs.add(sign(name));
            Keeper keeper = new Keeper();
            keeper.name = name;
            keepers.add(0, keeper);
            zoo.director = keeper;
        }
        return zoo;
    }

    private static Zoo zoo(String name) {
        Zoo zoo = new Zoo();
        zoo.key = KeyFactory.createKey("Zoo", name);
        return zoo;
    }

    private static Cage cage(String label) {
        Cage cage = new Cage();
        cage.label = label;
        return cage;
    }

    private static Sign sign(String label) {
        Sign sign = new Sign();
        sign.label = label;
        return sign;
    }

    private static Animal named(Animal animal, String name) {
        animal.name = name;
        return animal;
    }

    static void inTransaction(PersistenceManagerFactory factory, Consumer<PersistenceManager> work) {
        PersistenceManager manager = factory.getPersistenceManager();
        manager.currentTransaction().begin();
        try {
            work.accept(manager);
            manager.currentTransaction().commit();
        } finally {
            if (manager.currentTransaction().isActive()) {
                manager.currentTransaction().rollback();
            }
            manager.close();
        }
    }
}
