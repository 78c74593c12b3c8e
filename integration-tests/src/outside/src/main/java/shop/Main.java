package shop;

import dev.kindred.Kindred;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;

/** Stores one more cart with an item for each argument, and prints what all carts hold. */
public class Main {
    @Entity(name = "Cart")
    public static class Cart {
        @Id
        @GeneratedValue
        Long id;

        @OneToMany(cascade = CascadeType.ALL)
        List<Item> items = new ArrayList<>();

        /** Its lambda would stop an enhancer that cannot read today's class files. */
        void add(String... names) {
            List.of(names).forEach(name -> {
                Item item = new Item();
                item.name = name;
                items.add(item);
            });
        }

        int size() {
            return items.size();
        }
    }

    @Entity(name = "Item")
    public static class Item {
        @Id
        @GeneratedValue
        Long id;

        String name;
    }

    public static void main(String[] names) {
        try (EntityManagerFactory factory = Kindred.open("kindred:file:data", Cart.class, Item.class)) {
            Cart cart = new Cart();
            cart.add(names);
            factory.runInTransaction(manager -> manager.persist(cart));
            List<String> all = factory.callInTransaction(manager -> manager.createQuery(
                            "select concat(str(c.id), ' ', i.name) from Cart c join c.items i order by i.name",
                            String.class)
                    .getResultList());
            int added = factory.callInTransaction(
                    manager -> manager.getReference(Cart.class, cart.id).size());
            System.out.println("Java " + Runtime.version().feature() + ": " + all + ", " + added + " new");
        }
    }
}
