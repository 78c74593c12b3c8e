package dev.kindred.appengine.jdo;

import com.google.appengine.api.datastore.Key;
import com.google.appengine.api.datastore.KeyFactory;
import com.google.appengine.datanucleus.annotations.Unowned;
import java.util.*;
import java.util.function.Consumer;
import javax.jdo.PersistenceManagerFactory;
import javax.jdo.annotations.*;

/** Writes with JDO a shop whose unowned relation names its own child, and whose embedded list has a subclass. */
public class JdoShop implements Consumer<Map<String, String>> {
    @PersistenceCapable(table = "Shop")
    public static class Shop {
        @PrimaryKey
        Key key = KeyFactory.createKey("Shop", "corner");

        @Persistent(dependent = "true")
        JdoZoo.Permit permit = new JdoZoo.Permit();

        @Persistent
        @Unowned
        JdoZoo.Permit displayed;

        @Persistent(embedded = "true")
        @Element(embeddedMapping = @Embedded)
        List<Offer> offers = new ArrayList<>();
    }

    @PersistenceCapable(embeddedOnly = "true")
    @Discriminator(strategy = DiscriminatorStrategy.CLASS_NAME)
    public static class Offer {
        @Persistent
        String article = "tea";
    }

    @PersistenceCapable(embeddedOnly = "true")
    public static class Bargain extends Offer {
        @Persistent
        int percent = 20;
    }

    @Override
    public void accept(Map<String, String> settings) {
        PersistenceManagerFactory factory = JdoZoo.open(settings);
        Shop shop = new Shop();
        shop.offers.addAll(List.of(new Offer(), new Bargain()));
        JdoZoo.inTransaction(factory, manager -> manager.makePersistent(shop));
        JdoZoo.inTransaction(factory, manager -> {
            Shop stored = manager.getObjectById(Shop.class, KeyFactory.createKey("Shop", "corner"));
            stored.displayed = stored.permit;
        });
        factory.close();
    }
}
