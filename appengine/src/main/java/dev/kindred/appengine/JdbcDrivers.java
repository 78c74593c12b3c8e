package dev.kindred.appengine;

import java.sql.Driver;
import java.util.Iterator;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/**
 * Google's API jar announces a JDBC driver that it does not contain. The JDK gives up at that entry, and never sees the
 * drivers that come later on the class path.
 */
final class JdbcDrivers {
    private static final System.Logger LOG = System.getLogger(AppEngineBridge.class.getName());
    /** A loader that cannot list its resources fails for ever. */
    private static final int MOST_FAILURES = 20;

    private JdbcDrivers() {}

    /** Loads every driver that exists, each of which registers itself. */
    static void load() {
        Iterator<Driver> drivers = ServiceLoader.load(Driver.class).iterator();
        for (int failures = 0; failures < MOST_FAILURES; failures++) {
            try {
                drivers.forEachRemaining(driver -> {});
                return;
            } catch (ServiceConfigurationError e) {
                LOG.log(System.Logger.Level.DEBUG, "A JDBC driver is passed over", e);
            }
        }
    }
}
