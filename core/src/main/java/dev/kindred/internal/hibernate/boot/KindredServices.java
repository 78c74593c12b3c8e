package dev.kindred.internal.hibernate.boot;

import dev.kindred.internal.evolution.Evolution;
import dev.kindred.internal.hibernate.mapping.BootException;
import dev.kindred.internal.hibernate.mapping.Refusals;
import dev.kindred.internal.hibernate.persist.Persisters;
import dev.kindred.internal.hibernate.persist.Transactions;
import dev.kindred.internal.hibernate.persist.Unit;
import java.util.Map;
import org.hibernate.Version;
import org.hibernate.boot.registry.StandardServiceInitiator;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.engine.jdbc.connections.spi.DatabaseConnectionInfo;
import org.hibernate.engine.jdbc.env.internal.JdbcEnvironmentInitiator;
import org.hibernate.engine.transaction.jta.platform.internal.NoJtaPlatform;
import org.hibernate.engine.transaction.jta.platform.spi.JtaPlatform;
import org.hibernate.internal.util.config.ConfigurationHelper;
import org.hibernate.persister.spi.PersisterClassResolver;
import org.hibernate.resource.transaction.spi.TransactionCoordinatorBuilder;
import org.hibernate.service.spi.ServiceContributor;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.hibernate.tool.schema.spi.SchemaManagementTool;

/** Replaces Hibernate's SQL services, in the units that name Kindred's provider or set {@code kindred.url}. */
public final class KindredServices implements ServiceContributor {
    static final String SWITCH = "dev.kindred.provider";
    private static final String CACHE = "kindred.cache";
    private static final String HIBERNATE_VERSIONS = "7\\.4\\.[1-9].*";

    @Override
    public void contribute(StandardServiceRegistryBuilder builder) {
        Map<String, Object> settings = builder.getSettings();
        if (!settings.containsKey(SWITCH) && settings.get(StoreLocation.URL) == null) {
            return;
        }
        if (!Version.getVersionString().matches(HIBERNATE_VERSIONS)) {
            throw new BootException("Kindred needs Hibernate ORM 7.4, from 7.4.1 on, but the class path has "
                    + Version.getVersionString() + ". Pin hibernate-core to the latest of 7.4.");
        }
        Refusals refusals = new Refusals();
        SupportedSettings.check(settings, refusals);
        builder.addInitiator(new UnitInitiator(refusals));
        builder.addInitiator(new UnloggedJdbcEnvironment());
        builder.addInitiator(new DeferredProxies.Initiator());
        builder.addService(JtaPlatform.class, NoJtaPlatform.INSTANCE);
        builder.addService(ConnectionProvider.class, new NoConnections());
        builder.addService(PersisterClassResolver.class, new Persisters());
        builder.addService(TransactionCoordinatorBuilder.class, new Transactions());
        builder.addService(SchemaManagementTool.class, new SchemaActions());
        builder.applySetting(AvailableSettings.ALLOW_METADATA_ON_BOOT, false);
        if (!ConfigurationHelper.getBoolean(AvailableSettings.USE_SECOND_LEVEL_CACHE, settings, true)
                && settings.get(CACHE) == null) {
            builder.applySetting(CACHE, "none");
        }
        // Caches of Hibernate's would not see the writes of the native API or of other processes.
        builder.applySetting(AvailableSettings.USE_SECOND_LEVEL_CACHE, false);
        builder.applySetting(AvailableSettings.USE_QUERY_CACHE, false);
        QueryWiring.contribute(builder);
    }

    /** Hibernate would log a driver, a pool and a database's version that the unit does not have. */
    private static final class UnloggedJdbcEnvironment extends JdbcEnvironmentInitiator {
        @Override
        protected void logConnectionInfo(DatabaseConnectionInfo info) {}
    }

    private record UnitInitiator(Refusals refusals) implements StandardServiceInitiator<Unit> {
        @Override
        public Class<Unit> getServiceInitiated() {
            return Unit.class;
        }

        @Override
        public Unit initiateService(Map<String, Object> settings, ServiceRegistryImplementor registry) {
            return new Unit(
                    () -> StoreLocation.open(settings, registry),
                    ConfigurationHelper.getBoolean(Evolution.MOVE_DATA, settings),
                    refusals);
        }
    }
}
