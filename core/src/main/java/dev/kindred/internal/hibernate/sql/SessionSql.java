package dev.kindred.internal.hibernate.sql;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.internal.sql.CheckedStatement;
import dev.kindred.datastore.internal.sql.SqlEngine;
import dev.kindred.datastore.internal.sql.SqlHost;
import dev.kindred.datastore.internal.sql.StatementContext;
import dev.kindred.datastore.internal.sql.UncheckedSqlException;
import dev.kindred.internal.hibernate.session.SessionWork;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.resource.jdbc.spi.JdbcSessionContext;
import org.jspecify.annotations.Nullable;

/** Runs statements in a session's transaction or, if they only read and it has none, from a snapshot. */
public final class SessionSql implements SqlHost {
    private final SharedSessionContractImplementor session;
    private final SessionWork work;
    private final Consumer<Entity> onRead;

    /** @param onRead hears of each entity whose row a statement looks at */
    SessionSql(SharedSessionContractImplementor session, Consumer<Entity> onRead) {
        this.session = session;
        this.work = SessionWork.of(session);
        this.onRead = onRead;
    }

    SessionSql(SharedSessionContractImplementor session) {
        this(session, entity -> {});
    }

    /** A connection whose statements see what the session has flushed. */
    public static Connection connect(SharedSessionContractImplementor session) throws SQLException {
        return SessionWork.of(session).unit().tables().engine().connect(new SessionSql(session));
    }

    /** Prepares a statement as Hibernate prepares its own: inspected, logged, counted, and closed with the transaction at the latest.
     * @param generated whether Hibernate wrote it, which it does for H2 */
    PreparedStatement prepare(String given, int resultSetType, boolean generated) {
        JdbcSessionContext context =
                session.getJdbcCoordinator().getJdbcSessionOwner().getJdbcSessionContext();
        String sql = Objects.requireNonNullElse(context.getStatementInspector().inspect(given), given);
        session.getJdbcServices().getSqlStatementLogger().logStatement(sql);
        context.getEventHandler().jdbcPrepareStatementStart();
        try {
            PreparedStatement statement =
                    work.unit().tables().engine().prepare(this, generated ? SqlEngine.AS_H2 + sql : sql, resultSetType);
            session.getJdbcCoordinator()
                    .getLogicalConnection()
                    .getResourceRegistry()
                    .register(statement, true);
            return statement;
        } catch (SQLException e) {
            throw session.getJdbcServices().getSqlExceptionHelper().convert(e, "Could not prepare statement", sql);
        } finally {
            context.getEventHandler().jdbcPrepareStatementEnd();
        }
    }

    @Override
    public <T extends @Nullable Object> T run(CheckedStatement checked, StatementWork<T> statement)
            throws SQLException {
        return UncheckedSqlException.unwrapping(() -> work.read(unit -> {
            SessionContext context = new SessionContext(work, unit, onRead);
            Function<StatementContext, T> run = within -> UncheckedSqlException.wrapping(() -> statement.run(within));
            try {
                if (checked.writes()) {
                    context.writer();
                }
                T result = checked.lock() == null || !session.isTransactionInProgress()
                        ? run.apply(context)
                        : LockingTrial.run(context, unit, session, checked, run);
                if (context.hasWritten()) {
                    work.checkFlushed();
                }
                return result;
            } catch (RuntimeException e) {
                // Some rows may be changed already, and must not be committed without the rest.
                if (context.hasWritten()) {
                    session.markForRollbackOnly();
                }
                throw e;
            }
        }));
    }

    @Override
    public boolean isAutoCommit() {
        return !session.isTransactionInProgress();
    }
}
