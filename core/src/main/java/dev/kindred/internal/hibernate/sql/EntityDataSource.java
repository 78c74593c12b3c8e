package dev.kindred.internal.hibernate.sql;

import dev.kindred.internal.hibernate.session.Unit;
import jakarta.persistence.EntityManagerFactory;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.jspecify.annotations.Nullable;

/** Connections to a unit's tables, for libraries that take a data source. */
public final class EntityDataSource implements DataSource {
    private final SessionFactoryImplementor factory;
    private final Unit unit;

    public EntityDataSource(EntityManagerFactory factory) {
        this.factory = factory.unwrap(SessionFactoryImplementor.class);
        if (this.factory.getServiceRegistry().getService(Unit.class) == null) {
            throw new IllegalArgumentException("The factory belongs to a persistence unit that does not use Kindred.");
        }
        this.unit = Unit.of(this.factory);
    }

    @Override
    public Connection getConnection() throws SQLException {
        return unit.tables().engine().connect(new JoiningHost(factory, unit));
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("The tables of entities have no users. Call getConnection().");
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter writer) {}

    /** Nothing logs in, so nothing waits. */
    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw new SQLException("Kindred's data source wraps no " + type + ".");
        }
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
