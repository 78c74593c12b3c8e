package dev.kindred.datastore.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** The stores that tests run on. One whose server is not running skips its tests. */
public enum Backend {
    MEMORY,
    FILE,
    H2,
    MYSQL,
    POSTGRESQL,
    /** Only where kindred-mongodb is on the class path. */
    MONGODB;

    /** A new, empty store, which is deleted when it is closed. */
    public TestStore create() {
        String name = "k" + UUID.randomUUID().toString().replace("-", "");
        return switch (this) {
            case MEMORY -> new TestStore("kindred:mem:" + name, () -> {});
            case FILE -> inDirectory(directory -> "kindred:file:" + directory);
            case H2 -> inDirectory(directory -> "jdbc:h2:" + directory.resolve("db"));
            case MYSQL ->
                onServer(
                        "KINDRED_TEST_MYSQL_URL",
                        "DATABASE " + name,
                        "",
                        url -> url.replace("/kindred?", "/" + name + "?"));
            // A schema is made much sooner than a database.
            case POSTGRESQL ->
                onServer(
                        "KINDRED_TEST_POSTGRESQL_URL",
                        "SCHEMA " + name,
                        " CASCADE",
                        url -> url + "&currentSchema=" + name);
            case MONGODB -> MongoDatabases.take(name);
        };
    }

    private static TestStore inDirectory(Function<Path, String> url) {
        try {
            Path directory = Files.createTempDirectory("kindred");
            return new TestStore(url.apply(directory), () -> {
                try (Stream<Path> files = Files.walk(directory)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(file);
                    }
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static TestStore onServer(
            String variable, String space, String dropOption, UnaryOperator<String> urlOfSpace) {
        String server = System.getenv(variable);
        Assumptions.assumeTrue(server != null, variable + " is not set; scripts/ has a script that starts the server");
        execute(server, "CREATE " + space);
        TestStore store = new TestStore(urlOfSpace.apply(server), () -> execute(server, "DROP " + space + dropOption));
        return Boolean.getBoolean("kindred.test.direct") ? store.direct() : store;
    }

    public boolean isServer() {
        return this == MYSQL || this == POSTGRESQL;
    }

    /** Whether a second process can open its stores. */
    public boolean isRemote() {
        return isServer() || this == MONGODB;
    }

    /** Runs one statement on a connection of its own. */
    public static void execute(String url, String sql) {
        // DriverManager stops looking for drivers at one that is missing, and App Engine's SDK names such a one.
        for (String driver : List.of("com.mysql.cj.jdbc.Driver", "org.postgresql.Driver")) {
            try {
                Class.forName(driver);
            } catch (ClassNotFoundException e) {
                // Then this module tests without that server.
            }
        }
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
