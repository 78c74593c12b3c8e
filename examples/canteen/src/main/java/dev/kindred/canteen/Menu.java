package dev.kindred.canteen;

import com.google.appengine.api.memcache.Expiration;
import com.google.appengine.api.memcache.MemcacheService;
import com.google.appengine.api.memcache.MemcacheServiceFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.jdo.JDOHelper;
import javax.jdo.PersistenceManager;
import javax.jdo.PersistenceManagerFactory;
import javax.jdo.Transaction;

/** The dishes through JDO, and their text in memcache. */
final class Menu {
    @SuppressWarnings("BanJNDI") // The name is one of jdoconfig.xml.
    private static final PersistenceManagerFactory FACTORY = JDOHelper.getPersistenceManagerFactory("canteen");

    private static final MemcacheService CACHE = MemcacheServiceFactory.getMemcacheService();
    private static final String TEXT = "menu";

    /** Also the longest that a reader who raced with a writer can leave an old text there. */
    private static final int CACHED_SECONDS = 10;

    private Menu() {}

    static String text() {
        if (CACHE.get(TEXT) instanceof String cached) {
            return cached;
        }
        String text = String.join("", each(Dish::line));
        CACHE.put(TEXT, text, Expiration.byDeltaSeconds(CACHED_SECONDS));
        return text;
    }

    static List<String> each(Function<Dish, String> field) {
        PersistenceManager manager = FACTORY.getPersistenceManager();
        try {
            List<String> fields = new ArrayList<>();
            manager.getExtent(Dish.class).forEach(dish -> fields.add(field.apply(dish)));
            return fields;
        } finally {
            manager.close();
        }
    }

    /** Changes a dish in a transaction, which is rolled back if that sells more than there is. */
    static boolean change(String name, Consumer<Dish> change) {
        PersistenceManager manager = FACTORY.getPersistenceManager();
        Transaction transaction = manager.currentTransaction();
        try {
            transaction.begin();
            Dish dish = manager.getObjectById(Dish.class, name);
            change.accept(dish);
            if (dish.isOversold()) {
                return false;
            }
            transaction.commit();
            CACHE.delete(TEXT);
            return true;
        } finally {
            if (transaction.isActive()) {
                transaction.rollback();
            }
            manager.close();
        }
    }
}
