package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.collect.Enums;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import javax.sql.DataSource;

/** Whose manners the engine follows, in syntax, in the case of names and in the place of nulls. */
public enum SqlMode {
    H2(""),
    MYSQL(";MODE=MySQL;DATABASE_TO_UPPER=FALSE"),
    POSTGRESQL(";MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DEFAULT_NULL_ORDERING=HIGH");

    final String urlSettings;

    SqlMode(String urlSettings) {
        this.urlSettings = urlSettings;
    }

    /** The mode that a setting names. */
    public static SqlMode named(String name) {
        return Enums.named(SqlMode.class, name.strip())
                .orElseThrow(() -> new IllegalArgumentException(
                        "kindred.sql_mode is '" + name + "', but must be h2, mysql or postgresql."));
    }

    /** The mode of the database that a store lies in. */
    public static SqlMode of(Datastore datastore) {
        DataSource source = datastore.dataSource().orElse(null);
        if (source == null) {
            return H2;
        }
        try (Connection connection = source.getConnection()) {
            return switch (connection.getMetaData().getDatabaseProductName()) {
                case "MySQL", "MariaDB" -> MYSQL;
                case "PostgreSQL" -> POSTGRESQL;
                default -> H2;
            };
        } catch (SQLException e) {
            throw new StoreException("The database does not say what it is: " + e.getMessage(), e);
        }
    }

    /** A name as the database would report it, had it been created without quotes. */
    String fold(String name) {
        return switch (this) {
            case H2 -> name.toUpperCase(Locale.ROOT);
            case MYSQL -> name;
            case POSTGRESQL -> name.toLowerCase(Locale.ROOT);
        };
    }
}
