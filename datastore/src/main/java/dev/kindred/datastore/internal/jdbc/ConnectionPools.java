package dev.kindred.datastore.internal.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens the pool for a JDBC URL, with the driver settings that save round trips, and sizes up an application's. */
final class ConnectionPools {
    /** The smallest default among the common pools. */
    private static final int ASSUMED_SIZE = 8;

    /** Stores on one data source compete for its connections. */
    private static final Map<DataSource, SnapshotQuota> QUOTAS = Collections.synchronizedMap(new WeakHashMap<>());

    /**
     * @param type loaded by name, since DriverManager's own search ends at a stale entry, such as App Engine's SDK has
     * @param timeoutUnit that of its socketTimeout and connectTimeout, or null if it has none
     */
    private record Driver(
            String scheme, String type, @Nullable TimeUnit timeoutUnit) {}

    private static final List<Driver> DRIVERS = List.of(
            new Driver("jdbc:h2:", "org.h2.Driver", null),
            new Driver("jdbc:mysql:", "com.mysql.cj.jdbc.Driver", TimeUnit.MILLISECONDS),
            new Driver("jdbc:mariadb:", "org.mariadb.jdbc.Driver", TimeUnit.MILLISECONDS),
            new Driver("jdbc:postgresql:", "org.postgresql.Driver", TimeUnit.SECONDS));

    private ConnectionPools() {}

    /** A first connection tells the dialect. It stays open until the pool has one, which keeps a database in memory. */
    static OwnPool open(String url, Settings settings) {
        try (Connection first = connect(url, settings)) {
            first.setAutoCommit(true);
            Dialect dialect = Dialect.of(first, settings);
            Properties properties = driverProperties(url, settings);
            properties.putAll(dialect.driverProperties(url));
            HikariConfig config = new HikariConfig();
            config.setPoolName("kindred");
            config.setDataSource(new DriverSource(url, properties));
            // Unless it sees this name, the pool has MySQL's driver set timeouts in other threads, and so in any order.
            config.setJdbcUrl(url.contains("mysql") ? "jdbc:mysql:" : null);
            config.setAutoCommit(dialect.loneStatements() != null);
            config.setMaximumPoolSize(sizeOr(dialect.poolSize(), settings));
            config.setMinimumIdle(Math.min(2, config.getMaximumPoolSize()));
            return new OwnPool(config);
        } catch (SQLException | HikariPool.PoolInitializationException e) {
            throw cannotConnect(url, e);
        }
    }

    /** One connection, of no pool. */
    static Connection connect(String url, Settings settings) {
        requireDriver(url);
        try {
            return DriverManager.getConnection(url, driverProperties(url, settings));
        } catch (SQLException | RuntimeException e) {
            throw cannotConnect(url, e);
        }
    }

    /** The cause is left off, since drivers quote the URL in their messages. */
    private static StoreException cannotConnect(String url, Exception e) {
        return new StoreException("Cannot connect to %s: %s Check the URL, user and password, and that the server runs."
                .formatted(
                        Passwords.hideIn(url),
                        Passwords.hideIn(String.valueOf(e.getMessage()), url).replaceAll("\\s+", " ")));
    }

    private static Properties driverProperties(String url, Settings settings) {
        Properties properties = new Properties();
        properties.computeIfAbsent("user", unused -> settings.user());
        properties.computeIfAbsent("password", unused -> settings.password());
        for (Driver driver : DRIVERS) {
            TimeUnit unit = driver.timeoutUnit();
            for (String name : List.of("socketTimeout", "connectTimeout")) {
                if (unit != null && url.startsWith(driver.scheme()) && !url.contains(name)) {
                    long limit = unit.convert(millis(settings.networkTimeout()), TimeUnit.MILLISECONDS);
                    properties.setProperty(name, Long.toString(limit));
                }
            }
        }
        return properties;
    }

    /** As JDBC takes a timeout. */
    static int millis(Duration timeout) {
        return (int) Math.min(Integer.MAX_VALUE, timeout.toMillis());
    }

    private static int sizeOr(int fallback, Settings settings) {
        return settings.connections() == 0 ? fallback : settings.connections();
    }

    private static void requireDriver(String url) {
        for (Driver driver : DRIVERS) {
            try {
                if (url.startsWith(driver.scheme())) {
                    Class.forName(driver.type());
                }
            } catch (ClassNotFoundException e) {
                // Another driver may accept the URL.
            }
        }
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
