package dev.kindred.benchmarks.subject;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Where one contender keeps its data: a directory, or a database of its own on the server. */
public record Location(Kind kind, Path directory) {

    /** As large a page cache as the embedded store's. By default H2 answers a repeated query with its last result. */
    private static final String H2_SETTINGS =
            ";WRITE_DELAY=0;QUERY_CACHE_SIZE=64;OPTIMIZE_REUSE_RESULTS=FALSE;CACHE_SIZE="
                    + Runtime.getRuntime().maxMemory() / (8 << 10);

    /** The sorts of store that are compared. */
    public enum Kind {
        EMBEDDED,
        MYSQL,
        POSTGRESQL,
        /** App Engine's API, on stores in memory. */
        APPENGINE;

        public boolean isServer() {
            return this == MYSQL || this == POSTGRESQL;
        }

        /** Where scripts/mariadb, scripts/mysql and scripts/postgresql leave their server's URL. */
        public String variable() {
            return "KINDRED_TEST_" + this + "_URL";
        }
    }

    private String database() {
        return directory.getFileName().toString();
    }

    public int port() {
        return URI.create(server().substring("jdbc:".length())).getPort();
    }

    private String server() {
        // A stale entry in App Engine's jar keeps DriverManager from finding the drivers that come after it.
        try {
            Class.forName(kind == Kind.MYSQL ? "com.mysql.cj.jdbc.Driver" : "org.postgresql.Driver");
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
        return requireNonNull(System.getenv(kind.variable()), "Run this under scripts/mariadb or scripts/postgresql.");
    }

    /** Takes the name of a kind, in either case. */
    public static Location create(String kind) throws IOException, SQLException {
        return create(Kind.valueOf(kind.toUpperCase(Locale.ROOT)));
    }

    public static Location create(Kind kind) throws IOException, SQLException {
        Location location = new Location(kind, Files.createTempDirectory("kindred_benchmark"));
        if (kind.isServer()) {
            location.execute("CREATE DATABASE " + location.database());
        }
        return location;
    }

    public void delete() throws IOException, SQLException {
        if (kind.isServer()) {
            execute("DROP DATABASE " + database() + (kind == Kind.POSTGRESQL ? " WITH (FORCE)" : ""));
        }
        FileSystemUtils.deleteRecursively(directory);
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(server());
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private String databaseUrl() {
        return server().replaceFirst("/\\w+\\?", "/" + database() + "?");
    }

    public String kindredUrl() {
        return kind.isServer() ? databaseUrl() : "kindred:file:" + directory.resolve("data");
    }

    /** A pool with the statement caches that HikariCP's documentation advises, and its batching for a peer. */
    HikariDataSource pool(boolean autoCommit, boolean rewriteBatches) {
        HikariDataSource pool = new HikariDataSource();
        pool.setAutoCommit(autoCommit);
        pool.setMaximumPoolSize(16);
        pool.setJdbcUrl(
                kind == Kind.MYSQL
                        ? databaseUrl() + "&cachePrepStmts=true&prepStmtCacheSize=250&prepStmtCacheSqlLimit=2048"
                                + "&useServerPrepStmts=true&useLocalSessionState=true&rewriteBatchedStatements="
                                + rewriteBatches
                                + "&cacheResultSetMetadata=true&elideSetAutoCommits=true&maintainTimeStats=false"
                        : kind == Kind.POSTGRESQL
                                ? databaseUrl() + "&reWriteBatchedInserts=" + rewriteBatches
                                : "jdbc:h2:" + directory.resolve("data/db") + H2_SETTINGS);
        return pool;
    }

    /** The size of the files, or of the tables and their indexes, once the contender has closed. */
    public long bytes() throws IOException, SQLException {
        if (!kind.isServer()) {
            try (Stream<Path> files = Files.list(directory.resolve("data"))) {
                return files.mapToLong(file -> file.toFile().length()).sum();
            }
        }
        String tables = " FROM information_schema.tables WHERE table_schema = DATABASE()";
        try (Connection connection = DriverManager.getConnection(databaseUrl());
                Statement statement = connection.createStatement()) {
            if (kind == Kind.POSTGRESQL) {
                return Long.parseLong(
                        one(statement, "SELECT SUM(pg_total_relation_size(relid)) FROM pg_stat_user_tables"));
            }
            statement.execute("ANALYZE TABLE " + one(statement, "SELECT GROUP_CONCAT(table_name)" + tables));
            return Long.parseLong(one(statement, "SELECT SUM(data_length + index_length)" + tables));
        }
    }

    private static String one(Statement statement, String query) throws SQLException {
        try (ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getString(1);
        }
    }
}
