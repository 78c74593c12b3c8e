package dev.kindred.spring;

import static java.util.Objects.requireNonNull;

import dev.kindred.Kindred;
import jakarta.persistence.EntityManagerFactory;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHandle;

/** The connection for a test's {@code @Sql} scripts, which are there to set entities up. A statement that changes the rows of an entity's table goes to the entities, and any other to the database. */
final class TestScripts {
    private static final ThreadLocal<Boolean> RUNNING = ThreadLocal.withInitial(() -> false);
    private static final Pattern CHANGES_ROWS = Pattern.compile("(?is)\\s*(insert|update|delete|merge|replace)\\b.*");
    private static final Pattern TRUNCATES = Pattern.compile("(?is)\\s*truncate\\s+(?:table\\s+)?([^\\s;]+)[^,]*");
    private static final Pattern RESTARTS_IDS =
            Pattern.compile("(?is)\\s*alter\\s.*\\b(restart|auto_increment)\\b[^,(]*");
    /** H2's codes for a table or a sequence that it lacks. */
    private static final Set<Integer> NOT_FOUND = Set.of(42102, 42103, 42104, 90036);

    private final DataSource entities;
    private final ConnectionHandle database;

    private TestScripts(DataSource entities, ConnectionHandle database) {
        this.entities = entities;
        this.database = database;
    }

    static void setRunning(boolean value) {
        RUNNING.set(value);
    }

    static boolean areRunning() {
        return RUNNING.get();
    }

    /** It serves what Spring's ScriptUtils calls, and has nothing to close. */
    static Connection connect(EntityManagerFactory factory, ConnectionHandle database) {
        TestScripts scripts = new TestScripts(Kindred.sql(factory), database);
        Statement statement = proxy(
                Statement.class,
                (method, arguments) -> method.getName().equals("execute")
                        ? scripts.execute((String) requireNonNull(arguments)[0])
                        : nothing(method));
        return proxy(
                Connection.class,
                (method, arguments) -> method.getName().equals("createStatement") ? statement : nothing(method));
    }

    private interface Answer {
        @Nullable
        Object to(Method method, Object @Nullable [] arguments) throws SQLException;
    }

    private static <T> T proxy(Class<T> type, Answer answer) {
        return type.cast(Proxy.newProxyInstance(
                TestScripts.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.getDeclaringClass() == Object.class
                        ? method.invoke(
                                answer,
                                method.getName().equals("equals")
                                        ? new Object[] {
                                            System.identityHashCode(proxy) == System.identityHashCode(arguments[0])
                                                    ? answer
                                                    : null
                                        }
                                        : null)
                        : answer.to(method, arguments)));
    }

    private static @Nullable Object nothing(Method method) throws SQLException {
        return switch (method.getName()) {
            case "close", "getWarnings" -> null;
            case "getUpdateCount" -> -1;
            case "getAutoCommit", "getMoreResults" -> false;
            default ->
                throw new SQLFeatureNotSupportedException("A test's script cannot use " + method.getName() + ".");
        };
    }

    private boolean execute(String sql) throws SQLException {
        Matcher truncation = TRUNCATES.matcher(sql);
        if ((truncation.matches() || CHANGES_ROWS.matcher(sql).matches())
                && changesEntities(truncation.matches() ? "DELETE FROM " + truncation.group(1) : sql)) {
            return false;
        }
        Connection connection = database.getConnection();
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            // Scripts restart a counter to keep it clear of their ids, as Kindred's are by themselves.
            if (!RESTARTS_IDS.matcher(sql).matches() || !NOT_FOUND.contains(e.getErrorCode())) {
                throw e;
            }
        } finally {
            database.releaseConnection(connection);
        }
        return false;
    }

    private boolean changesEntities(String sql) throws SQLException {
        try (Connection connection = entities.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return true;
        } catch (SQLException e) {
            if (NOT_FOUND.contains(e.getErrorCode())) {
                return false;
            }
            throw e;
        }
    }
}
