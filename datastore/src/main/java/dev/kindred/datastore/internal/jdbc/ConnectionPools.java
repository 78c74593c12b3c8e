package dev.kindred.datastore.internal.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.WeakHashMap;
import javax.sql.DataSource;

/** Opens the pool for a JDBC URL, with the driver settings that save round trips, and sizes up an application's. */
final class ConnectionPools {
    private static final int OWN_SIZE = 32;

    /** The smallest default among the common pools. */
    private static final int ASSUMED_SIZE = 8;

    /** Stores on one data source compete for its connections. */
    private static final Map<DataSource, SnapshotQuota> QUOTAS = Collections.synchronizedMap(new WeakHashMap<>());

    /** Loaded by name, since DriverManager's own search ends at a stale entry, such as App Engine's SDK has. */
    private static final Map<String, String> DRIVERS = Map.of(
            "jdbc:h2:", "org.h2.Driver",
            "jdbc:mysql:", "com.mysql.cj.jdbc.Driver",
            "jdbc:mariadb:", "org.mariadb.jdbc.Driver",
            "jdbc:postgresql:", "org.postgresql.Driver");

    private ConnectionPools() {}

    static HikariDataSource open(String url, Settings settings) {
        requireDriver(url);
        HikariConfig config = new HikariConfig();
        config.setPoolName("kindred");
        Properties driver = new Properties();
        driver.computeIfAbsent("user", unused -> settings.user());
        driver.computeIfAbsent("password", unused -> settings.password());
        config.setDataSource(new DriverSource(url, driver));
        config.setAutoCommit(false);
        config.setMaximumPoolSize(sizeOr(OWN_SIZE, settings));
        config.setMinimumIdle(Math.min(2, config.getMaximumPoolSize()));
        if (!url.startsWith("jdbc:h2:") && !url.startsWith("jdbc:postgresql:")) {
            config.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
        }
        if (url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:")) {
            if (!url.contains("allowMultiQueries")) {
                driver.setProperty("allowMultiQueries", "true");
            }
            driver.setProperty("useLocalSessionState", "true");
            driver.setProperty("useLocalTransactionState", "true");
            driver.setProperty("cachePrepStmts", "true");
            driver.setProperty("prepStmtCacheSize", String.valueOf(CommonTexts.MOST));
            driver.setProperty("prepStmtCacheSqlLimit", String.valueOf(CommonTexts.LONGEST + 1));
            driver.setProperty("maintainTimeStats", "false");
        }
        try {
            return new HikariDataSource(config);
        } catch (RuntimeException e) {
            // The cause is left off, since drivers quote the URL in their messages.
            String reason = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
            throw new StoreException(
                    "Cannot connect to %s: %s Check the URL, user and password, and that the server runs."
                            .formatted(
                                    Passwords.hideIn(url),
                                    Passwords.hideIn(reason, url).replaceAll("\\s+", " ")));
        }
    }

    /** MySQL's driver prepares nothing that has a semicolon, unless lists of statements are switched off. */
    static void prepareOnServer(HikariDataSource pool) {
        ((DriverSource) pool.getDataSource())
                .properties.putAll(Map.of("allowMultiQueries", "false", "useServerPrepStmts", "true"));
        pool.getHikariPoolMXBean().softEvictConnections();
    }

    private static int sizeOr(int fallback, Settings settings) {
        return settings.connections() == 0 ? fallback : settings.connections();
    }

    private static void requireDriver(String url) {
        DRIVERS.forEach((scheme, name) -> {
            try {
                if (url.startsWith(scheme)) {
                    Class.forName(name);
                }
            } catch (ClassNotFoundException e) {
                // Another driver may accept the URL.
            }
        });
        String shown = Passwords.hideIn(url);
        try {
            // A driver may log a URL that it cannot parse.
            DriverManager.getDriver(shown);
        } catch (SQLException e) {
            throw new StoreException(
                    "No JDBC driver on the class path accepts " + shown
                            + ". Check the URL, and add com.mysql:mysql-connector-j or org.postgresql:postgresql.",
                    e);
        }
    }

    static SnapshotQuota quotaOf(DataSource source, Settings settings) {
        int size = sizeOr(sizeOf(source), settings);
        return QUOTAS.computeIfAbsent(source, unused -> new SnapshotQuota(size));
    }

    private static int sizeOf(DataSource source) {
        try {
            // A pool that has yet to start has not filled in its default size.
            source.getConnection().close();
        } catch (SQLException e) {
            throw new StoreException("Cannot use the database: " + e.getMessage(), e);
        }
        try {
            return source.isWrapperFor(HikariDataSource.class)
                    ? source.unwrap(HikariDataSource.class).getMaximumPoolSize()
                    : ASSUMED_SIZE;
        } catch (SQLException | UnsupportedOperationException cannotUnwrap) {
            return ASSUMED_SIZE;
        }
    }
}
