package dev.kindred.datastore.driver;

import dev.kindred.datastore.internal.reporting.ReportingMetaData;
import dev.kindred.datastore.internal.reporting.SharedStores;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a store with SQL, without the application's classes. The URL is {@code jdbc:kindred:} and then the store's own. An embedded store's also serves as it is.
 *
 * <pre>{@code
 * try (Connection connection = DriverManager.getConnection("jdbc:kindred:kindred:file:./blog-data")) { ... }
 * }</pre>
 *
 * <p>The properties are {@code user}, {@code password}, {@code namespace}, and any setting that starts with {@code kindred.}.
 */
public final class KindredDriver implements Driver {
    private static final String PREFIX = "jdbc:kindred:";
    private static final SharedStores STORES = new SharedStores();

    static {
        try {
            DriverManager.registerDriver(new KindredDriver());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** {@link DriverManager} finds the driver by itself; tools create it by its name. */
    public KindredDriver() {}

    @Override
    public boolean acceptsURL(String url) {
        return url.startsWith(PREFIX) || url.startsWith("kindred:");
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        Properties given = properties == null ? new Properties() : properties;
        // A reader leaves the journal and its lease to the application.
        Map<String, String> settings = new HashMap<>(Map.of("kindred.background_writes", "false"));
        for (String name : given.stringPropertyNames()) {
            String value = given.getProperty(name);
            String setting = name.equals("user") || name.equals("password") ? "kindred." + name : name;
            // Tools send properties of their own, and empty ones for what their user left blank.
            if (setting.startsWith("kindred.") && !value.isEmpty()) {
                settings.put(setting, value);
            }
        }
        return STORES.connect(storeIn(url), settings, given.getProperty("namespace", ""), url);
    }

    /** The store's URL may be written without the word that it starts with. */
    private static String storeIn(String url) throws SQLException {
        String store = url.startsWith(PREFIX) ? url.substring(PREFIX.length()) : url;
        if (store.matches("(?s)(https?|(jdbc:)?kindred:(jdbc|kindred)):.*")) {
            throw new SQLException(
                    "The driver takes a store's own URL, as in jdbc:kindred:jdbc:mysql://localhost/blog. To reach a store through its console, use bin/kindred sql.",
                    "08001");
        }
        return store.matches("(?s)(file|mem):.*")
                ? "kindred:" + store
                : store.matches("(?s)(mysql|mariadb|postgresql|h2):.*") ? "jdbc:" + store : store;
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties given) {
        return Stream.of(
                        "user: the login to the database that the store lies in",
                        "password: its password",
                        "namespace: the namespace to read",
                        "kindred.table: the store's table, if that is not kindred",
                        "kindred.sql_mode: h2, mysql or postgresql")
                .map(line -> line.split(": ", 2))
                .map(parts -> {
                    DriverPropertyInfo property =
                            new DriverPropertyInfo(parts[0], given == null ? null : given.getProperty(parts[0]));
                    property.description = parts[1];
                    return property;
                })
                .toArray(DriverPropertyInfo[]::new);
    }

    @Override
    public int getMajorVersion() {
        return ReportingMetaData.version(0);
    }

    @Override
    public int getMinorVersion() {
        return ReportingMetaData.version(1);
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getLogger("dev.kindred");
    }
}
