package dev.kindred.internal.hibernate.sql;

import dev.kindred.datastore.Retry;
import dev.kindred.datastore.internal.sql.CheckedStatement;
import dev.kindred.datastore.internal.sql.SqlHost;
import dev.kindred.datastore.internal.sql.UncheckedSqlException;
import dev.kindred.internal.hibernate.session.Failures;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.Unit;
import jakarta.persistence.EntityExistsException;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hibernate.JDBCException;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.exception.ConstraintViolationException;
import org.jspecify.annotations.Nullable;

/**
 * The transactions of one connection from {@link EntityDataSource}. A statement joins the transaction that its thread has
 * under way. Without one, the connection behaves as JDBC says: it commits each statement, or keeps a transaction of its own.
 */
final class JoiningHost implements SqlHost {
    private final SessionFactoryImplementor factory;
    private final Unit unit;
    private final Supplier<@Nullable SharedSessionContractImplementor> current;
    private boolean autoCommit = true;
    /** Has the connection's own transaction. */
    private @Nullable SharedSessionContractImplementor own;

    JoiningHost(SessionFactoryImplementor factory, Unit unit) {
        this(factory, unit, () -> unit.transactions().current());
    }

    /** Joins the transaction of one session, and no other of the thread's. */
    static JoiningHost of(SharedSessionContractImplementor session) {
        return new JoiningHost(
                session.getFactory(),
                SessionWork.of(session).unit(),
                () -> session.isTransactionInProgress() ? session : null);
    }

    private JoiningHost(
            SessionFactoryImplementor factory,
            Unit unit,
            Supplier<@Nullable SharedSessionContractImplementor> current) {
        this.current = current;
        this.factory = factory;
        this.unit = unit;
    }

    @Override
    public <T extends @Nullable Object> T run(CheckedStatement checked, StatementWork<T> work) throws SQLException {
        Function<SharedSessionContractImplementor, T> statement =
                session -> UncheckedSqlException.wrapping(() -> new SessionSql(session).run(checked, work));
        return translating(() -> {
            SharedSessionContractImplementor session = own != null ? own : current.get();
            if (session == null && autoCommit) {
                return Retry.onConflict(
                        unit.datastore().settings().attempts(), Failures::isConflict, () -> alone(statement));
            }
            if (session == null) {
                own = begin();
                session = own;
            }
            return statement.apply(session);
        });
    }

    private SharedSessionContractImplementor begin() {
        SharedSessionContractImplementor session = (SharedSessionContractImplementor) factory.openStatelessSession();
        session.beginTransaction();
        unit.transactions().forget(session);
        return session;
    }

    private <T extends @Nullable Object> T alone(Function<SharedSessionContractImplementor, T> statement) {
        SharedSessionContractImplementor session = begin();
        try {
            T result = statement.apply(session);
            session.getTransaction().commit();
            return result;
        } finally {
            end(session);
        }
    }

    static void end(SharedSessionContractImplementor session) {
        try (session) {
            if (session.isTransactionInProgress() || session.getTransaction().isActive()) {
                session.getTransaction().rollback();
            }
        }
    }

    @Override
    public boolean isAutoCommit() {
        return autoCommit && current.get() == null;
    }

    @Override
    public void setAutoCommit(boolean value) throws SQLException {
        if (value) {
            commit();
        }
        autoCommit = value;
    }

    /** A transaction that was joined is for its owner to commit. */
    @Override
    public void commit() throws SQLException {
        SharedSessionContractImplementor session = own;
        own = null;
        if (session != null) {
            translating(() -> {
                try {
                    if (session.getTransaction().getRollbackOnly()) {
                        throw new PersistenceException(
                                "A statement failed after it had changed rows, so the transaction was rolled back.");
                    }
                    session.getTransaction().commit();
                    return true;
                } finally {
                    end(session);
                }
            });
        }
    }

    @Override
    public void rollback() {
        SharedSessionContractImplementor joined = own == null ? current.get() : null;
        if (joined != null) {
            joined.markForRollbackOnly();
        }
        close();
    }

    @Override
    public void close() {
        if (own != null) {
            end(own);
            own = null;
        }
    }

    /** Libraries tell failures apart by their class and their SQLSTATE. */
    private static <T extends @Nullable Object> T translating(Supplier<T> work) throws SQLException {
        try {
            return UncheckedSqlException.unwrapping(work);
        } catch (PersistenceException e) {
            if (Failures.isConflict(e)) {
                throw new SQLTransactionRollbackException(e.getMessage(), "40001", 40001, e);
            }
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof EntityExistsException
                        || (cause instanceof ConstraintViolationException violation
                                && violation.getKind() == ConstraintViolationException.ConstraintKind.UNIQUE)) {
                    throw new SQLIntegrityConstraintViolationException(cause.getMessage(), "23505", 23505, e);
                }
                if (cause instanceof JDBCException failure) {
                    throw failure.getSQLException();
                }
                if (cause instanceof jakarta.persistence.QueryTimeoutException) {
                    throw new SQLTimeoutException(cause.getMessage(), "57014", 57014, e);
                }
            }
            throw new SQLException(e.getMessage(), "HY000", e);
        }
    }
}
