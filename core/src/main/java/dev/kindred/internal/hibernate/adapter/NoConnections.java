package dev.kindred.internal.hibernate.adapter;

import java.sql.Connection;
import java.sql.SQLException;
import org.hibernate.HibernateException;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;

/** Makes sure that no SQL for a mapped table reaches a database. */
final class NoConnections implements ConnectionProvider {
    private static final long serialVersionUID = 1;

    @Override
    public Connection getConnection() {
        throw new HibernateException(
                "This needs a JDBC connection, which Kindred does not hand to Hibernate. Use Session.doWork or a native query.");
    }

    @Override
    public void closeConnection(Connection connection) throws SQLException {
        connection.close();
    }

    @Override
    public boolean supportsAggressiveRelease() {
        return true;
    }

    @Override
    public boolean isUnwrappableAs(Class<?> type) {
        return type.isInstance(this);
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return type.cast(this);
    }
}
