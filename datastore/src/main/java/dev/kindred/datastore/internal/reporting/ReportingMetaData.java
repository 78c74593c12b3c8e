package dev.kindred.datastore.internal.reporting;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.sql.JdbcGuard;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** H2's metadata, which knows the tables and their columns, with Kindred's own name and the keys that H2 does not know. */
public final class ReportingMetaData extends JdbcGuard<DatabaseMetaData> {
    public static final String VERSION =
            Objects.requireNonNullElse(ReportingMetaData.class.getPackage().getImplementationVersion(), "0.0");

    private static final Pattern LACKING = Pattern.compile(
            "supports(AlterTable.*|Savepoints|BatchUpdates|SelectForUpdate|Positioned.*|GetGeneratedKeys|StoredProcedures|DataManipulationTransactionsOnly|CatalogsIn.*)");

    private final Connection connection;
    private final String url;
    private final TableKeys keys;

    ReportingMetaData(DatabaseMetaData engine, Connection connection, String url, TableKeys keys) {
        super(DatabaseMetaData.class, engine);
        this.connection = connection;
        this.url = url;
        this.keys = keys;
    }

    /** A tool that does not know H2 looks for JDBC's name of the type. */
    private static final class JdbcTableTypes extends JdbcGuard<ResultSet> {
        JdbcTableTypes(ResultSet rows) {
            super(ResultSet.class, rows);
        }

        @Override
        protected @Nullable Object call(Method method, Object[] arguments) throws SQLException {
            Object value = forward(method, arguments);
            return "BASE TABLE".equals(value) ? "TABLE" : value;
        }
    }

    /** The major number of the version at 0, and the minor one at 1. */
    public static int version(int part) {
        return Integer.parseInt(VERSION.split("\\D", -1)[part]);
    }

    @Override
    protected @Nullable Object call(Method method, Object[] arguments) throws SQLException {
        return switch (method.getName()) {
            case "getConnection" -> connection;
            case "getURL" -> url;
            case "isReadOnly" -> true;
            case "getDatabaseProductName", "getDriverName" -> "Kindred";
            case "getDatabaseProductVersion", "getDriverVersion" -> VERSION;
            case "getDatabaseMajorVersion", "getDriverMajorVersion" -> version(0);
            case "getDatabaseMinorVersion", "getDriverMinorVersion" -> version(1);
            case "getTables", "getTableTypes" ->
                new JdbcTableTypes((ResultSet) requireNonNull(forward(method, arguments))).proxy();
            case "getPrimaryKeys" -> keys.primary((String) arguments[1], (String) arguments[2]);
            // Exact statistics would read every table.
            case "getIndexInfo" ->
                target.getIndexInfo(
                        (String) arguments[0],
                        (String) arguments[1],
                        (String) arguments[2],
                        (Boolean) arguments[3],
                        true);
            case "getImportedKeys" -> keys.foreign(null, null, (String) arguments[1], (String) arguments[2]);
            case "getExportedKeys" -> keys.foreign((String) arguments[1], (String) arguments[2], null, null);
            case "getCrossReference" ->
                keys.foreign(
                        (String) arguments[1], (String) arguments[2], (String) arguments[4], (String) arguments[5]);
            default -> LACKING.matcher(method.getName()).matches() ? false : forward(method, arguments);
        };
    }
}
