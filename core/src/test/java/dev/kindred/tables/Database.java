package dev.kindred.tables;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.KindredPersistenceProvider;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceConfiguration;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** An empty database for one test, with a pool. */
final class Database implements AutoCloseable {
    final HikariDataSource source = new HikariDataSource();
    private final TestStore place;
    /** H2's is on a file, and that of MEMORY is H2's in memory. */
    Database(Backend backend) {
        place = backend == Backend.MEMORY
                ? new TestStore("jdbc:h2:mem:" + UUID.randomUUID(), () -> {})
                : backend.create();
        source.setJdbcUrl(place.url());
        source.setMaximumPoolSize(6);
        source.setMinimumIdle(1);
    }

    /** Through MySQL's driver, Hibernate takes MariaDB for a MySQL too old for JSON. */
    Database withOwnDriver() {
        source.setJdbcUrl(place.url().replace("jdbc:mysql:", "jdbc:mariadb:"));
        return this;
    }

    String url() {
        return place.url();
    }

    Database execute(String... statements) {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
            return this;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    EntityManagerFactory hibernate(String schemaAction, List<Class<?>> classes) {
        return unit(
                new PersistenceConfiguration("tables")
                        .property("hibernate.hbm2ddl.auto", schemaAction)
                        .property("hibernate.hbm2ddl.halt_on_error", true),
                classes);
    }
    /** A unit whose store lies in this database. */
    EntityManagerFactory kindred(Map<String, ?> settings, List<Class<?>> classes) {
        return unit(
                new PersistenceConfiguration("kindred")
                        .provider(KindredPersistenceProvider.class.getName())
                        .property("kindred.sync", false)
                        .properties(settings),
                classes);
    }

    private EntityManagerFactory unit(PersistenceConfiguration configuration, List<Class<?>> classes) {
        classes.forEach(configuration::managedClass);
        return configuration
                .property("jakarta.persistence.nonJtaDataSource", source)
                .createEntityManagerFactory();
    }
    /** Each row of the tables as text, sorted. */
    List<String> rows(Collection<String> tables) {
        List<String> rows = new ArrayList<>();
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            // PostgreSQL reads a large object only in a transaction.
            connection.setAutoCommit(false);
            for (String table : tables) {
                try (ResultSet result = statement.executeQuery("SELECT * FROM " + table)) {
                    while (result.next()) {
                        Map<String, String> row = new TreeMap<>();
                        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                            Object value = result.getObject(i);
                            row.put(
                                    result.getMetaData().getColumnName(i).toLowerCase(Locale.ROOT),
                                    value instanceof byte[] bytes
                                            ? HexFormat.of().formatHex(bytes)
                                            : result.getMetaData()
                                                                    .getColumnTypeName(i)
                                                                    .equals("oid")
                                                            && value != null
                                                    ? new String(
                                                            result.getBlob(i).getBytes(1, 100), StandardCharsets.UTF_8)
                                                    : result.getString(i));
                        }
                        rows.add(table + row);
                    }
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return rows.stream().sorted().toList();
    }

    @Override
    public void close() {
        try (place) {
            source.close();
        }
    }
}
