package dev.kindred.datastore.internal.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindred.datastore.internal.table.EntityTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.api.ErrorCode;
import org.h2.command.Command;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;
import org.h2.result.ResultInterface;
import org.h2.util.TimeZoneProvider;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;

/** Runs SQL on a set of tables, for any number of threads. It starts H2 when the first connection is asked for. */
public final class SqlEngine implements AutoCloseable {
    /** Starts a statement that was written for H2, whatever the mode. */
    public static final String AS_H2 = "/* h2 */ ";

    private static final int IDLE_SESSIONS = 32;
    private static final int REMEMBERED_CHARACTERS = 1 << 20;

    private final List<EntityTable> tables;
    private final SqlMode mode;
    /** Sessions keep their statements' plans, so the one that was used last goes out first. */
    private final Deque<JdbcConnection> idle = new ArrayDeque<>();

    private final Cache<String, CheckedStatement> allowed = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(REMEMBERED_CHARACTERS)
            .<String, CheckedStatement>weigher((sql, checked) -> sql.length())
            .build();

    private @Nullable EngineDatabase database;
    private ZoneId zone = ZoneId.systemDefault();
    private TimeZoneProvider clock = TimeZoneProvider.getDefault();
    private boolean closed;

    private SqlEngine(List<EntityTable> tables, SqlMode mode) {
        this.tables = tables;
        this.mode = mode;
    }

    public static SqlEngine open(List<EntityTable> tables, SqlMode mode) {
        return new SqlEngine(List.copyOf(tables), mode);
    }

    /** Whether any mode has a function of that name. */
    public static boolean hasFunction(String name) {
        return name.matches("\\w+")
                && Stream.of(SqlMode.values()).anyMatch(each -> {
                    try (SqlEngine engine = open(List.of(), each)) {
                        engine.check((SessionLocal) engine.borrow().getSession(), "select " + name + "()");
                        return true;
                    } catch (SQLException e) {
                        return e.getErrorCode() != ErrorCode.FUNCTION_NOT_FOUND_1;
                    }
                });
    }

    public SqlMode mode() {
        return mode;
    }

    /** A connection whose statements run in the host's transactions. It is cheap, and for one thread at a time. */
    public Connection connect(SqlHost host) throws SQLException {
        return guarded(host).proxy();
    }

    /** A statement on a connection of its own, which closes with it. */
    public PreparedStatement prepare(SqlHost host, String sql, int resultSetType) throws SQLException {
        return guarded(host).prepareAlone(sql, resultSetType);
    }

    GuardedConnection guarded(SqlHost host) throws SQLException {
        return new GuardedConnection(this, borrow(), host);
    }

    private synchronized JdbcConnection borrow() throws SQLException {
        if (closed) {
            throw new SQLException("The store is closed.", "08003");
        }
        if (database != null && database.isClosed()) {
            database.close();
            database = null;
            idle.clear();
        }
        if (database == null) {
            database = new EngineDatabase(tables, mode);
        }
        JdbcConnection connection = idle.isEmpty() ? database.connect() : idle.pop();
        // H2 reads the default zone once, and applications often set it while they start.
        if (!ZoneId.systemDefault().equals(zone)) {
            zone = ZoneId.systemDefault();
            clock = TimeZoneProvider.getDefault();
        }
        ((SessionLocal) connection.getSession()).setTimeZone(clock);
        return connection;
    }

    /** @param reusable false if the session may hold much memory, or settings of its last user */
    void giveBack(JdbcConnection connection, boolean reusable) throws SQLException {
        SessionLocal session = (SessionLocal) connection.getSession();
        if (reusable && !session.isClosed()) {
            for (String variable : session.getVariableNames()) {
                session.setVariable(variable, ValueNull.INSTANCE);
            }
            synchronized (this) {
                if (!closed && idle.size() < IDLE_SESSIONS) {
                    idle.push(connection);
                    return;
                }
            }
        }
        if (!session.isClosed()) {
            connection.close();
        }
    }

    /** Lets through only single statements that read or change rows. */
    CheckedStatement check(SessionLocal session, String given) throws SQLException {
        CheckedStatement checked = allowed.getIfPresent(given);
        if (checked == null) {
            session.lock();
            try {
                checked = respelt(session, given);
            } catch (DbException e) {
                throw SqlErrors.explained(e.getSQLException());
            } catch (OutOfMemoryError e) {
                // H2 computes constants while it plans.
                throw HeapGuard.failure().getSQLException();
            } catch (StackOverflowError e) {
                throw new SQLException(
                        "The statement nests too deeply. Flatten it, as with IN for a long OR.", "54001", e);
            } finally {
                session.unlock();
                EngineTable.forgetPlans();
            }
            allowed.put(given, checked);
        }
        return checked;
    }

    private CheckedStatement respelt(SessionLocal session, String given) {
        boolean asH2 = given.startsWith(AS_H2);
        String plain = new SqlText(given, asH2 ? SqlMode.H2 : mode).toString();
        SqlText text = new SqlText(CollatedCalls.cast(plain, tables), SqlMode.H2);
        String written = text.code();
        Spellings.forH2(text, mode, asH2, tables, query -> columnsOf(session, query));
        try {
            return CheckedStatement.of(session, written, text);
        } catch (DbException e) {
            if (mode != SqlMode.MYSQL
                    || asH2
                    || e.getErrorCode() != ErrorCode.COLUMN_NOT_FOUND_1
                    || !written.contains("\"")) {
                throw e;
            }
            MySqlSpellings.doubleQuotesAsText(text);
            return CheckedStatement.of(session, written, text);
        }
    }

    private static List<String> columnsOf(SessionLocal session, String query) {
        try (Command command = session.prepareLocal(query);
                ResultInterface columns = command.getMetaData()) {
            return columns == null
                    ? List.of()
                    : IntStream.range(0, columns.getVisibleColumnCount())
                            .mapToObj(columns::getAlias)
                            .toList();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        idle.clear();
        if (database != null) {
            database.close();
        }
    }
}
