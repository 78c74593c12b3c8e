package dev.kindred.internal.hibernate.adapter;

import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.engine.jdbc.connections.spi.DatabaseConnectionInfo;
import org.hibernate.engine.jdbc.env.internal.JdbcEnvironmentInitiator;
import org.hibernate.engine.transaction.jta.platform.internal.NoJtaPlatform;
import org.hibernate.engine.transaction.jta.platform.spi.JtaPlatform;

/** Takes JDBC and JTA out of a unit's services. */
public final class NoJdbc {
    private NoJdbc() {}

    public static void contribute(StandardServiceRegistryBuilder builder) {
        builder.addService(JtaPlatform.class, NoJtaPlatform.INSTANCE);
        builder.addService(ConnectionProvider.class, new NoConnections());
        builder.applySetting(AvailableSettings.ALLOW_METADATA_ON_BOOT, false);
        builder.addInitiator(new JdbcEnvironmentInitiator() {
            /** Hibernate would log a driver, a pool and a database's version that the unit does not have. */
            @Override
            protected void logConnectionInfo(DatabaseConnectionInfo info) {}
        });
    }
}
