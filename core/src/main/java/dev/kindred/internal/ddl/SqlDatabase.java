package dev.kindred.internal.ddl;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One connection to the application's database, with the tables that it sees. Closing it leaves the connection as it was. */
public final class SqlDatabase implements AutoCloseable {
    private static final int FETCHED_ROWS = 1_000;
    private static final int H2_SNAPSHOT = 6;
    private static final Pattern NEXT_IDENTITY = Pattern.compile("(?m)^\\) ENGINE=\\w+ AUTO_INCREMENT=(\\d{1,18})\\b");
    private final Connection connection;
    private final Product product;
    private final boolean autoCommit;
    private final Set<String> schemas = new TreeSet<>();
    private final Map<String, List<ListedTable>> tables = new HashMap<>();
    private int isolation = Connection.TRANSACTION_NONE;

    private record ListedTable(TableName table, boolean visible) {}
    /** Makes a value of one row. */
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }
    /** Takes each row of a result that may be of any length. */
    public interface RowConsumer {
        void accept(ResultSet row) throws SQLException;
    }

    private SqlDatabase(Connection connection, Product product) throws SQLException {
        this.connection = connection;
        this.product = product;
        this.autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(true);
    }
    /** Null for a database that is no {@link Product}. */
    public static @Nullable SqlDatabase open(DataSource source) throws SQLException {
        Connection connection = source.getConnection();
        SqlDatabase database = null;
        try {
            Product product = Product.of(connection).orElse(null);
            database = product == null ? null : new SqlDatabase(connection, product);
            return database;
        } finally {
            if (database == null) {
                connection.close();
            }
        }
    }

    public Product product() {
        return product;
    }

    public Connection connection() {
        return connection;
    }
    /** Whether its data ends with this process, as a test's does. */
    public boolean isInMemory() throws SQLException {
        return String.valueOf(connection.getMetaData().getURL()).matches("(?s)jdbc:(h2|hsqldb):mem:.*");
    }
    /** The table that a mapping means, whatever the case of its name.
     *
     * @param schema empty for the default one */
    public Optional<TableName> find(String schema, String name) throws SQLException {
        if (schemas.add(schema)) {
            listTables();
        }
        return tables.getOrDefault(name.toLowerCase(Locale.ROOT), List.of()).stream()
                .filter(listed -> schema.isEmpty()
                        ? listed.visible
                        : listed.table.schema().equalsIgnoreCase(schema))
                .map(ListedTable::table)
                .min(Comparator.comparing(table -> !table.name().equals(name)));
    }
    /** Looks at the tables anew, after some were created. */
    public void listTables() throws SQLException {
        tables.clear();
        List<String> names = schemas.stream()
                .flatMap(schema -> Stream.of(schema, schema.toLowerCase(Locale.ROOT)))
                .toList();
        for (ListedTable listed : list(
                product.tables.formatted("''" + ", ?".repeat(names.size())),
                row -> new ListedTable(
                        new TableName(
                                product,
                                row.getString(1),
                                row.getString(2),
                                row.getString(3).strip()),
                        row.getBoolean(4)),
                names.toArray(String[]::new))) {
            tables.computeIfAbsent(listed.table.name().toLowerCase(Locale.ROOT), unused -> new ArrayList<>())
                    .add(listed);
        }
    }

    public boolean hasRows(TableName table) throws SQLException {
        return exists("FROM " + table.sql());
    }
    /** Whether a select with this FROM and WHERE finds anything. */
    public boolean exists(String clauses) throws SQLException {
        return !list("SELECT 1 " + clauses + " LIMIT 1", row -> true).isEmpty();
    }
    /** The highest value that the table's identity column has given out, or 0. */
    public long lastIdentity(TableName table) throws SQLException {
        if (product == Product.MYSQL && !table.isView()) {
            // MySQL 8 answers from information_schema with statistics that may be a day old.
            Matcher next = NEXT_IDENTITY.matcher(list("SHOW CREATE TABLE " + table.sql(), row -> row.getString(2))
                    .get(0));
            if (next.find()) {
                return Long.parseLong(next.group(1)) - 1;
            }
        }
        return number(product.lastIdentity, table.schema(), table.name());
    }
    /** The highest value that a sequence, or the table that stands in for one, has given out, or 0. */
    public long lastValue(TableName sequence) throws SQLException {
        if (!sequence.isSequence()) {
            return number("SELECT MAX(next_val) - 1 FROM " + sequence.sql());
        }
        return switch (product) {
            case MYSQL -> number("SELECT next_not_cached_value - 1 FROM " + sequence.sql());
            case POSTGRESQL -> number("SELECT last_value - (NOT is_called)::int FROM " + sequence.sql());
            case H2, HSQLDB ->
                number(
                        "SELECT CAST(" + (product == Product.H2 ? "BASE_VALUE" : "NEXT_VALUE")
                                + " AS BIGINT) - 1 FROM INFORMATION_SCHEMA.SEQUENCES WHERE SEQUENCE_SCHEMA = ? AND SEQUENCE_NAME = ?",
                        sequence.schema(),
                        sequence.name());
        };
    }
    /** The one number that a query gives, or 0. */
    public long number(String sql, String... parameters) throws SQLException {
        return list(sql, row -> row.getLong(1), parameters).stream().findFirst().orElse(0L);
    }

    public <T> List<T> list(String sql, RowMapper<T> mapper, String... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            return all(statement.executeQuery(), mapper);
        }
    }
    /** Reads a result, and closes it. */
    static <T> List<T> all(ResultSet rows, RowMapper<T> mapper) throws SQLException {
        try (rows) {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(mapper.map(rows));
            }
            return all;
        }
    }
    /** Reads a result with few of its rows in memory. The connection serves nothing else meanwhile. */
    public void stream(String sql, RowConsumer consumer) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            // MySQL's driver streams at this size alone.
            statement.setFetchSize(
                    connection.getMetaData().getDriverName().startsWith("MySQL") ? Integer.MIN_VALUE : FETCHED_ROWS);
            try (ResultSet rows = statement.executeQuery(sql)) {
                while (rows.next()) {
                    consumer.accept(rows);
                }
            }
        }
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
    /** Has all further reads see the database as it is now. */
    public void beginSnapshot() throws SQLException {
        isolation = connection.getTransactionIsolation();
        connection.setTransactionIsolation(
                product == Product.H2 ? H2_SNAPSHOT : Connection.TRANSACTION_REPEATABLE_READ);
        connection.setAutoCommit(false);
        if (product == Product.MYSQL) {
            execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
        }
    }

    /** Has further reads see what was written since the snapshot began. */
    public void endSnapshot() throws SQLException {
        execute("ROLLBACK");
    }

    @Override
    public void close() throws SQLException {
        try (connection) {
            if (!connection.getAutoCommit()) {
                connection.rollback();
            }
            if (isolation != Connection.TRANSACTION_NONE) {
                connection.setTransactionIsolation(isolation);
            }
            connection.setAutoCommit(autoCommit);
        }
    }
}
