package dev.kindred.datastore.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.SqlTransaction;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The application's SQL and a batch in one database transaction. The batch comes last, behind a savepoint, so a rejected one can be taken back and planned anew while the SQL stands. Where the database has ended the whole transaction instead, as in a deadlock, no later batch may commit. */
final class JoinedTransaction implements SqlTransaction {
    private static final Sql MARK = Sql.of("SAVEPOINT kindred_batch");
    private static final Sql TAKE_BACK = Sql.of("ROLLBACK TO SAVEPOINT kindred_batch");

    private static final Set<String> OTHER_WAYS_TO_SQL = Set.of("createStatement", "setSavepoint", "unwrap");

    private enum Phase {
        OPEN,
        PREPARED,
        ENDED
    }

    private final Table table;
    private final BorrowedConnection borrowed;
    private final Connection jdbc;
    private final Connection lent;
    private Phase phase = Phase.OPEN;
    private boolean begun;

    JoinedTransaction(Table table, BorrowedConnection borrowed) {
        this.table = table;
        this.borrowed = borrowed;
        this.jdbc = borrowed.lend();
        this.lent = (Connection)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Connection.class}, this::onBehalf);
    }

    @Override
    public Connection connection() {
        return lent;
    }

    private @Nullable Object onBehalf(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        String name = method.getName();
        switch (name) {
            case "equals" -> {
                return System.identityHashCode(proxy) == System.identityHashCode(requireNonNull(arguments)[0]);
            }
            case "hashCode" -> {
                return System.identityHashCode(proxy);
            }
            case "toString" -> {
                return "a connection in a Kindred transaction";
            }
            case "isClosed" -> {
                return phase != Phase.OPEN;
            }
            case "close" -> {
                return null;
            }
            default -> admit(name, arguments);
        }
        try {
            return method.invoke(jdbc, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private void admit(String method, Object @Nullable [] arguments) throws SQLException {
        if (phase != Phase.OPEN) {
            throw new SQLException("The transaction that this connection belonged to has ended.", "08003");
        }
        if (method.equals("commit")
                || (method.equals("rollback") && arguments == null)
                || (method.equals("setAutoCommit") && Boolean.TRUE.equals(requireNonNull(arguments)[0]))) {
            throw new SQLException(
                    method
                            + " would end the SQL's part of the transaction without the entities'. Commit or roll back the transaction itself.",
                    "2D000");
        }
        if (method.equals("setTransactionIsolation")) {
            int former = jdbc.getTransactionIsolation();
            borrowed.beforeReturn(() -> jdbc.setTransactionIsolation(former));
        } else if (method.equals("setReadOnly")) {
            boolean former = jdbc.isReadOnly();
            borrowed.beforeReturn(() -> jdbc.setReadOnly(former));
        } else if (!begun && (method.startsWith("prepare") || OTHER_WAYS_TO_SQL.contains(method))) {
            for (Sql statement : beginning()) {
                statement.run(jdbc, table.dialect()::configure, row -> {});
            }
            begun = true;
        }
    }

    /** It comes as late as it can, since the application may first set the isolation level. */
    private List<Sql> beginning() {
        return begun ? List.of() : table.dialect().beginJoined();
    }

    @Override
    public void refuseWrites() {
        try {
            lent.setReadOnly(true);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void prepare() {
        Dialect dialect = table.dialect();
        phase = Phase.PREPARED;
        try {
            if (!dialect.checksLatestAtAnyLevel()
                    && jdbc.getTransactionIsolation() > Connection.TRANSACTION_READ_COMMITTED) {
                throw new StoreException(
                        "On this database, a transaction that writes entities can hold SQL of your own only at READ COMMITTED, so nothing was committed. Lower its isolation level, or run the SQL in a transaction of its own.");
            }
            borrowed.takeBack(
                    Stream.of(beginning(), dialect.checkDeferred(), dialect.beforeJoinedBatch(), List.of(MARK))
                            .flatMap(List::stream)
                            .toList(),
                    dialect.afterJoinedBatch());
        } catch (SQLException e) {
            throw failure(e);
        }
    }
    /** On the terms of {@link Store#commit}. */
    boolean commit(Batch batch) {
        if (phase != Phase.PREPARED) {
            throw new StoreException("The transaction's connection was lost, and nothing was committed.");
        }
        phase = Phase.ENDED;
        try {
            borrowed.commitOpen(CommitScript.of(batch, table), !batch.isMergeable());
            return true;
        } catch (SQLException e) {
            if (!table.dialect().isRejection(e)) {
                throw failure(e);
            }
            if (!borrowed.recoverBy(TAKE_BACK)) {
                throw new RolledBack(e);
            }
            phase = Phase.PREPARED;
            return false;
        } finally {
            if (phase != Phase.PREPARED) {
                // Whoever finds out a lost outcome needs a connection, and the locks must go.
                borrowed.close();
            }
        }
    }

    @Override
    public void commit() {
        if (phase != Phase.ENDED) {
            try {
                borrowed.takeBack(List.of(), List.of());
                borrowed.commitOpen(table.dialect().checkDeferred(), false);
            } catch (SQLException e) {
                throw failure(e);
            } finally {
                close();
            }
        }
    }

    private static StoreException failure(SQLException e) {
        return String.valueOf(e.getSQLState()).startsWith("40")
                ? new RolledBack(e)
                : new StoreException("Nothing was committed, neither SQL nor entities: " + e.getMessage(), e);
    }

    @Override
    public void close() {
        phase = Phase.ENDED;
        borrowed.close();
    }
}
