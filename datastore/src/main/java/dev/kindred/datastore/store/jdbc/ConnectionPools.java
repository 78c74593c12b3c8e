package dev.kindred.datastore.store.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.StoreException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Opens the pool for a JDBC URL, with the driver settings that save round trips. */
public final class ConnectionPools {
    private ConnectionPools() {}

    static boolean takesSeveralStatements(String url) {
        return (url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:"))
                && !url.toLowerCase(Locale.ROOT).contains("allowmultiqueries=false");
    }

    static HikariDataSource open(String url, @Nullable String user, @Nullable String password) {
        requireDriver(url);
        HikariConfig config = new HikariConfig();
        config.setPoolName("kindred");
        config.setJdbcUrl(url);
        config.setUsername(user);
        config.setPassword(password);
        config.setAutoCommit(false);
        config.setMaximumPoolSize(Connections.POOL_SIZE);
        config.setMinimumIdle(2);
        if (takesSeveralStatements(url)) {
            config.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
            config.addDataSourceProperty("allowMultiQueries", "true");
            config.addDataSourceProperty("useLocalSessionState", "true");
            config.addDataSourceProperty("useLocalTransactionState", "true");
        }
        try {
            return new HikariDataSource(config);
        } catch (RuntimeException e) {
            // The cause is left off, since drivers quote the URL in their messages.
            String reason = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
            throw new StoreException(
                    "Cannot connect to %s: %s Check the URL, user and password, and that the server runs."
                            .formatted(
                                    withoutSecrets(url),
                                    reason.replace(url, withoutSecrets(url)).replaceAll("\\s+", " ")));
        }
    }

    private static void requireDriver(String url) {
        try {
            DriverManager.getDriver(url);
        } catch (SQLException e) {
            throw new StoreException(
                    "No JDBC driver on the class path accepts " + withoutSecrets(url)
                            + ". Check the URL; for MySQL and MariaDB add com.mysql:mysql-connector-j.",
                    e);
        }
    }

    /** A URL without the parts that may hold a password. */
    public static String withoutSecrets(String url) {
        return url.replaceFirst("//[^?]*@", "//").replaceFirst("[?;(].*", "");
    }
}
