package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The store's table, in the database at a URL. */
record Table(String url, String name, Dialect dialect) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,62}");

    /**
     * What the database says of a table.
     *
     * @param unfit what it is that keeps it from durable transactions over all its rows, or null
     * @param keyBytes the room in k; 0 unless that is binary and of varying length
     * @param valueBytes the same for v
     * @param keyed whether the whole of k is its key, and nothing else is unique
     */
    record Definition(@Nullable String unfit, long keyBytes, long valueBytes, boolean keyed) {
        @Nullable
        String fault() {
            if (unfit != null) {
                return "it is " + unfit + ", so commits would not be atomic or would not last";
            }
            if (keyBytes < Store.MAX_KEY_BYTES) {
                return "its column k is not a binary one of varying length that holds " + Store.MAX_KEY_BYTES
                        + " bytes";
            }
            if (valueBytes < Store.MAX_VALUE_BYTES) {
                return "its column v is not a binary one of varying length that holds " + Store.MAX_VALUE_BYTES
                        + " bytes";
            }
            return keyed ? null : "the whole of k must be its primary key, and no other column may be unique";
        }
    }

    /** Creates the table if it is absent, and refuses one that would tear or truncate data. */
    static Table open(DataSource source, Settings settings) {
        try (Connection connection = source.getConnection()) {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(true);
            try {
                Table table = new Table(
                        String.valueOf(connection.getMetaData().getURL()),
                        nameIn(settings),
                        Dialect.of(connection, settings));
                table.createIfAbsent(connection);
                table.checkShape(connection);
                return table;
            } finally {
                connection.setAutoCommit(autoCommit);
            }
        } catch (SQLException e) {
            throw new StoreException("Cannot use the database: " + e.getMessage(), e);
        }
    }

    private static String nameIn(Settings settings) {
        if (!NAME.matcher(settings.table()).matches()) {
            throw new IllegalArgumentException("The table name '" + settings.table()
                    + "' is not allowed. Use up to 63 letters, digits and underscores.");
        }
        return settings.table();
    }

    static boolean exists(Connection connection, Settings settings) {
        return selectNothing(nameIn(settings)).worksOn(connection);
    }

    private static Sql selectNothing(String table) {
        return Sql.of("SELECT * FROM " + table + " WHERE 1 = 0");
    }

    private String definition() {
        return "CREATE TABLE IF NOT EXISTS " + name + " " + dialect.columns();
    }

    private void createIfAbsent(Connection connection) {
        if (selectNothing(name).worksOn(connection)) {
            return;
        }
        // If this fails, another process may have been quicker.
        SQLException uncreated = Sql.of(definition()).failureOn(connection);
        SQLException unread = selectNothing(name).failureOn(connection);
        if (unread != null) {
            SQLException cause = uncreated != null ? uncreated : unread;
            throw new StoreException(
                    "Cannot read or create table %s (%s). Have an administrator grant SELECT, INSERT, UPDATE and DELETE on it, after running: %s"
                            .formatted(name, cause.getMessage(), definition()),
                    cause);
        }
    }

    private void checkShape(Connection connection) throws SQLException {
        List<Definition> shapes = Sql.of(dialect.selectShape(name))
                .list(
                        connection,
                        row -> new Definition(row.getString(1), row.getLong(2), row.getLong(3), row.getBoolean(4)));
        String fault = shapes.isEmpty()
                ? "it lacks the columns k and v"
                : shapes.get(0).fault();
        if (fault != null) {
            throw new StoreException(
                    "Kindred cannot keep its data in table %s: %s. If the table is not Kindred's, name another with kindred.table. If it is, alter it to match: %s"
                            .formatted(name, fault, definition()));
        }
    }
}
