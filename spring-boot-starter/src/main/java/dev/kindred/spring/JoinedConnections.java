package dev.kindred.spring;

import dev.kindred.datastore.Datastore;
import jakarta.persistence.EntityManager;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.ConnectionHandle;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What JdbcTemplate and its like get in a JPA transaction. A transaction that runs no SQL takes no connection. */
final class JoinedConnections implements ConnectionHandle {
    private final EntityManager manager;
    private final StoreChoice store;
    private @Nullable Connection joined;
    private @Nullable Connection unjoined;

    JoinedConnections(EntityManager manager, StoreChoice store) {
        this.manager = manager;
        this.store = store;
    }

    /** The same, but a test's scripts reach the entities. */
    ConnectionHandle withTestScripts() {
        return new ConnectionHandle() {
            @Override
            public Connection getConnection() {
                return TestScripts.areRunning()
                        ? TestScripts.connect(manager.getEntityManagerFactory(), JoinedConnections.this)
                        : JoinedConnections.this.getConnection();
            }

            @Override
            public void releaseConnection(Connection connection) {
                JoinedConnections.this.releaseConnection(connection);
            }
        };
    }

    @Override
    public Connection getConnection() {
        try {
            // Spring's synchronizations run when the transaction has ended, and is still bound to the thread.
            if (!manager.getTransaction().isActive()) {
                unjoined = dataSource().getConnection();
                return unjoined;
            }
            if (joined == null) {
                joined = store.isDataSource()
                        ? manager.unwrap(Session.class).doReturningWork(connection -> connection)
                        : besideTheStore();
                Integer isolation = TransactionSynchronizationManager.getCurrentTransactionIsolationLevel();
                if (isolation != null) {
                    joined.setTransactionIsolation(isolation);
                }
            }
            return joined;
        } catch (SQLException e) {
            throw new CannotGetJdbcConnectionException("Failed to obtain a JDBC connection", e);
        }
    }

    private DataSource dataSource() {
        return store.isDataSource()
                ? manager.getEntityManagerFactory()
                        .unwrap(Datastore.class)
                        .dataSource()
                        .orElseThrow()
                : store.databaseInMemory()
                        .orElseThrow(
                                () -> new InvalidDataAccessApiUsageException(
                                        "SQL cannot join this transaction, since the entities are not in the data source, and it would not be rolled back with them. Remove kindred.url, or run the SQL outside, as with @Transactional(propagation = NOT_SUPPORTED)."));
    }

    /** A database in memory outlives no crash, so it is enough that its transaction ends as the entities' has. */
    private Connection besideTheStore() throws SQLException {
        Connection connection = dataSource().getConnection();
        manager.unwrap(Session.class).getTransaction().registerSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {}

            @Override
            public void afterCompletion(int status) {
                try (connection) {
                    if (status == Status.STATUS_COMMITTED) {
                        connection.commit();
                    } else {
                        connection.rollback();
                    }
                } catch (SQLException e) {
                    throw new UncategorizedSQLException("Ending the transaction", null, e);
                }
            }
        });
        connection.setAutoCommit(false);
        return connection;
    }

    @Override
    public void releaseConnection(Connection connection) {
        JdbcUtils.closeConnection(unjoined);
        unjoined = null;
    }
}
