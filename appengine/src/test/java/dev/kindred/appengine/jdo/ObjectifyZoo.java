package dev.kindred.appengine.jdo;

import static com.googlecode.objectify.ObjectifyService.ofy;

import com.google.appengine.api.datastore.GeoPt;
import com.googlecode.objectify.Key;
import com.googlecode.objectify.annotation.*;
import java.time.DayOfWeek;
import java.util.*;

/** Writes a zoo with Objectify 5. */
final class ObjectifyZoo {
    @Entity
    static class Zoo {
        @Id
        String name = "artis";

        @Index
        DayOfWeek closed = DayOfWeek.TUESDAY;

        GeoPt place = new GeoPt(1.5f, 2.5f);

        @Index
        Map<String, Integer> prices = new HashMap<>(Map.of("adult", 20, "child", 10));

        @Index
        Address address = new Address("Amsterdam");

        Address office = new Address("Haarlem");

        @Index
        List<Tour> tours = List.of(new Tour("second"), new Tour("third"));

        Key<Keeper> director = Key.create(Keeper.class, "third");
        List<Key<Keeper>> keepers = List.of(director, Key.create(Keeper.class, "second"));
    }

    static class Address {
        String city;

        Address(String city) {
            this.city = city;
        }
    }

    static class Tour {
        String guide;

        Tour(String guide) {
            this.guide = guide;
        }
    }

    @Entity
    static class Keeper {
        @Id
        String name;

        Keeper(String name) {
            this.name = name;
        }
    }

    @Entity
    static class Animal {
        @Id
        String name = "any";
    }

    @Subclass(index = true)
    static class Seal extends Animal {
        int tricks = 3;

        Seal() {
            name = "sam";
        }
    }

    @Entity
    static class Shop {
        @Id
        String name = "corner";

        @Index
        List<Offer> offers = List.of(new Offer(), new Bargain());

        Offer best = new Bargain();
    }

    static class Offer {
        String article = "tea";
    }

    @Subclass(index = true)
    static class Bargain extends Offer {
        int percent = 20;
    }

    private ObjectifyZoo() {}

    static void writeShop() {
        List.of(Shop.class, Bargain.class).forEach(com.googlecode.objectify.ObjectifyService::register);
        com.googlecode.objectify.ObjectifyService.run(
                () -> ofy().save().entity(new Shop()).now());
    }

    static void write() {
        List.of(Zoo.class, Keeper.class, Animal.class, Seal.class)
                .forEach(com.googlecode.objectify.ObjectifyService::register);
        com.googlecode.objectify.ObjectifyService.run(() -> ofy().save()
                .entities(new Zoo(), new Keeper("second"), new Keeper("third"), new Animal(), new Seal())
                .now());
    }
}
