package dev.kindred.spring;

import dev.kindred.datastore.Datastore;
import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.sql.SQLException;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.datasource.ConnectionHandle;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What JdbcTemplate and its like get in a JPA transaction. A transaction that runs no SQL takes no connection. */
final class JoinedConnections implements ConnectionHandle {
    private final EntityManager manager;
    private final boolean storeIsDataSource;
    private @Nullable Connection joined;

    JoinedConnections(EntityManager manager, boolean storeIsDataSource) {
        this.manager = manager;
        this.storeIsDataSource = storeIsDataSource;
    }

    @Override
    public Connection getConnection() {
        if (!storeIsDataSource) {
            throw new InvalidDataAccessApiUsageException(
                    "SQL cannot join this transaction, since the entities are not in the data source, and it would not be rolled back with them. Set spring.datasource.url and no kindred.url, or run the SQL outside, as with @Transactional(propagation = NOT_SUPPORTED).");
        }
        if (!manager.getTransaction().isActive()) {
            return afterCompletion();
        }
        if (joined == null) {
            joined = manager.unwrap(Session.class).doReturningWork(connection -> {
                Integer isolation = TransactionSynchronizationManager.getCurrentTransactionIsolationLevel();
                if (isolation != null) {
                    connection.setTransactionIsolation(isolation);
                }
                return connection;
            });
        }
        return joined;
    }
    /** Spring's synchronizations run when the transaction has ended, and is still bound to the thread. */
    private Connection afterCompletion() {
        try {
            return manager.getEntityManagerFactory()
                    .unwrap(Datastore.class)
                    .dataSource()
                    .orElseThrow()
                    .getConnection();
        } catch (SQLException e) {
            throw new CannotGetJdbcConnectionException("Failed to obtain a JDBC connection", e);
        }
    }
    /** The transaction's own connection ignores this. */
    @Override
    public void releaseConnection(Connection connection) {
        JdbcUtils.closeConnection(connection);
    }
}
