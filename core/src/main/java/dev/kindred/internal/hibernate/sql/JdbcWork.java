package dev.kindred.internal.hibernate.sql;

import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.work.UnitOfWork;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.hibernate.HibernateException;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.jdbc.ReturningWork;
import org.jspecify.annotations.Nullable;

/** Runs the application's own SQL, as {@code doWork} does, on the database's real tables. In a transaction it commits with the entities, and outside one each statement commits by itself. Hibernate's own SQL never gets this connection. In a unit
 * without a database, the only tables are those of the entities, so it runs on them. */
public final class JdbcWork {
    private JdbcWork() {}

    public static <T extends @Nullable Object> T run(SharedSessionContractImplementor session, ReturningWork<T> work) {
        session.checkOpen();
        SessionWork current = SessionWork.of(session);
        DataSource source = current.unit().database().orElse(null);
        try {
            if (source == null) {
                return onEntities(session, work);
            }
            if (!session.isTransactionInProgress()) {
                return autoCommitting(source, work);
            }
            if (!source.equals(current.unit().datastore().dataSource().orElse(null))) {
                throw new HibernateException(
                        "SQL cannot join this transaction, since the entities lie at kindred.url and not in the unit's data source. Keep them in the data source, or run the SQL outside the transaction.");
            }
            return work.execute(current.read(UnitOfWork::connection));
        } catch (SQLException e) {
            throw session.getJdbcServices().getSqlExceptionHelper().convert(e, "Error executing work");
        }
    }

    private static <T extends @Nullable Object> T onEntities(
            SharedSessionContractImplementor session, ReturningWork<T> work) throws SQLException {
        try (Connection connection =
                SessionWork.of(session).unit().tables().engine().connect(JoiningHost.of(session))) {
            return work.execute(connection);
        }
    }

    private static <T extends @Nullable Object> T autoCommitting(DataSource source, ReturningWork<T> work)
            throws SQLException {
        try (Connection connection = source.getConnection()) {
            boolean former = connection.getAutoCommit();
            connection.setAutoCommit(true);
            try {
                return work.execute(connection);
            } finally {
                if (!connection.isClosed()) {
                    connection.setAutoCommit(former);
                }
            }
        }
    }
}
