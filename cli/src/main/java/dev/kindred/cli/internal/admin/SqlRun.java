package dev.kindred.cli.internal.admin;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.internal.reporting.ReportingConnection;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a query in SQL, and gives its values in forms that JSON carries unchanged. */
final class SqlRun {
    private static final int PLAIN_ZEROS = 40;

    private SqlRun() {}

    /** Returns the number of rows. */
    static long run(Datastore datastore, SqlRequest request, SqlRequest.Results results) {
        if (request.limit() < 0 || request.timeoutSeconds() < 0) {
            throw new IllegalArgumentException("A limit or a timeout cannot be negative.");
        }
        int seconds = request.timeoutSeconds() == 0 ? SqlRequest.DEFAULT_TIMEOUT_SECONDS : request.timeoutSeconds();
        try (Connection connection = ReportingConnection.open(
                        datastore, Objects.requireNonNullElse(request.namespace(), ""), request.mode());
                PreparedStatement statement = connection.prepareStatement(request.sql())) {
            List<@Nullable Object> parameters = request.parameters() == null ? List.of() : request.parameters();
            int marks = statement.getParameterMetaData().getParameterCount();
            if (marks != parameters.size()) {
                throw new IllegalArgumentException(
                        "The query has " + marks + " parameters, but " + parameters.size() + " values were given.");
            }
            for (int i = 0; i < marks; i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            statement.setMaxRows(request.limit());
            statement.setQueryTimeout(seconds);
            try (ResultSet rows = statement.executeQuery()) {
                return give(rows, results);
            }
        } catch (SQLTimeoutException e) {
            throw new DatastoreException(
                    "The query took longer than its timeout of " + seconds + " s. Narrow it, or give it more time.", e);
        } catch (SQLException e) {
            if (e.getCause() instanceof DatastoreException failure) {
                throw failure;
            }
            // H2 repeats the statement after its message.
            throw new IllegalArgumentException(
                    String.valueOf(e.getMessage()).replaceFirst("(?s); SQL statement:.*| \\[\\d+-\\d+]$", ""), e);
        }
    }

    private static long give(ResultSet rows, SqlRequest.Results results) throws SQLException {
        List<String> names = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            names.add(rows.getMetaData().getColumnLabel(i));
        }
        results.columns(names);
        long count = 0;
        for (; rows.next(); count++) {
            List<@Nullable Object> values = new ArrayList<>();
            for (int i = 1; i <= names.size(); i++) {
                values.add(value(rows, i));
            }
            results.row(values);
        }
        return count;
    }

    private static @Nullable Object value(ResultSet rows, int column) throws SQLException {
        int type = rows.getMetaData().getColumnType(column);
        // A DECFLOAT may be infinite, which only its text can say.
        Object value = type == Types.NUMERIC ? rows.getString(column) : rows.getObject(column);
        if (value == null || value instanceof Boolean) {
            return value;
        }
        if (value instanceof Number || type == Types.NUMERIC) {
            return number(value.toString());
        }
        if (value instanceof Array array) {
            List<@Nullable Object> elements = new ArrayList<>();
            try (ResultSet each = array.getResultSet()) {
                while (each.next()) {
                    elements.add(value(each, 2));
                }
            }
            return elements;
        }
        return type == Types.VARBINARY || (type == Types.BINARY && value instanceof byte[])
                ? Base64.getEncoder().encodeToString(rows.getBytes(column))
                : rows.getString(column);
    }

    private static Object number(String text) {
        if (text.endsWith("NaN") || text.endsWith("Infinity")) {
            return text;
        }
        BigDecimal number = new BigDecimal(text);
        return number.scale() < 0 && number.scale() > -PLAIN_ZEROS ? number.setScale(0) : number;
    }
}
