package dev.kindred.internal.hibernate.boot;

import dev.kindred.datastore.internal.sql.SqlMode;
import dev.kindred.internal.evolution.Evolution;
import dev.kindred.internal.hibernate.adapter.DeferredProxies;
import dev.kindred.internal.hibernate.adapter.NoJdbc;
import dev.kindred.internal.hibernate.adapter.Persisters;
import dev.kindred.internal.hibernate.adapter.Transactions;
import dev.kindred.internal.hibernate.compat.Internals;
import dev.kindred.internal.hibernate.mapping.BootException;
import dev.kindred.internal.hibernate.mapping.Refusals;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.hibernate.tables.UnitSources;
import java.util.Map;
import org.hibernate.Version;
import org.hibernate.boot.registry.StandardServiceInitiator;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.persister.spi.PersisterClassResolver;
import org.hibernate.resource.transaction.spi.TransactionCoordinatorBuilder;
import org.hibernate.service.spi.ServiceContributor;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.hibernate.tool.schema.spi.SchemaManagementTool;

/** Replaces Hibernate's SQL services, in the units that name Kindred's provider or set {@code kindred.url}. */
public final class KindredServices implements ServiceContributor {
    static final String SWITCH = "dev.kindred.provider";
    private static final String SQL_MODE = "kindred.sql_mode";
    private static final String CACHE = "kindred.cache";
    private static final String HIBERNATE_VERSIONS = "7\\.4\\.[1-9].*";

    @Override
    public void contribute(StandardServiceRegistryBuilder builder) {
        Map<String, Object> settings = builder.getSettings();
        if (settings.containsKey(UnitSources.PLAIN)
                || (!settings.containsKey(SWITCH) && settings.get(StoreLocation.URL) == null)) {
            return;
        }
        if (!Version.getVersionString().matches(HIBERNATE_VERSIONS)) {
            throw new BootException("Kindred needs Hibernate ORM 7.4, from 7.4.1 on, but the class path has "
                    + Version.getVersionString() + ". Pin hibernate-core to the latest of 7.4.");
        }
        requireH2();
        Refusals refusals = new Refusals();
        SupportedSettings.check(settings, refusals);
        builder.addInitiator(new UnitInitiator(refusals));
        builder.addService(UnitSources.class, new UnitSources(settings));
        NoJdbc.contribute(builder);
        builder.addInitiator(new DeferredProxies.Initiator());

        builder.addService(PersisterClassResolver.class, new Persisters());
        builder.addService(TransactionCoordinatorBuilder.class, new Transactions());
        builder.addInitiator(new SchemaActionsInitiator());

        if (!Internals.flag(settings, AvailableSettings.USE_SECOND_LEVEL_CACHE, true) && settings.get(CACHE) == null) {
            builder.applySetting(CACHE, "none");
        }
        // Caches of Hibernate's would not see the writes of the native API or of other processes.
        builder.applySetting(AvailableSettings.USE_SECOND_LEVEL_CACHE, false);
        builder.applySetting(AvailableSettings.USE_QUERY_CACHE, false);
        CacheModeSettings.passOn(builder);
        if (settings.get(AvailableSettings.CRITERIA_PLAN_CACHE_ENABLED) == null) {
            builder.applySetting(AvailableSettings.CRITERIA_PLAN_CACHE_ENABLED, true);
        }
        QueryWiring.contribute(builder);
    }

    /** Maven leaves H2 out of an application that declares it for its tests, which would pass, while a native query fails. */
    private static void requireH2() {
        try {
            Class.forName("org.h2.Driver", false, KindredServices.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new BootException(
                    "Kindred needs H2 at run time on every store, to run SQL over entities, but the class path lacks it. If your build excludes com.h2database:h2 or gives it the scope test, remove that.",
                    e);
        }
    }

    private record SchemaActionsInitiator() implements StandardServiceInitiator<SchemaManagementTool> {
        @Override
        public Class<SchemaManagementTool> getServiceInitiated() {
            return SchemaManagementTool.class;
        }

        @Override
        public SchemaManagementTool initiateService(Map<String, Object> settings, ServiceRegistryImplementor registry) {
            return new SchemaActions(registry);
        }
    }

    private record UnitInitiator(Refusals refusals) implements StandardServiceInitiator<Unit> {
        @Override
        public Class<Unit> getServiceInitiated() {
            return Unit.class;
        }

        @Override
        public Unit initiateService(Map<String, Object> settings, ServiceRegistryImplementor registry) {
            StoreLocation location = new StoreLocation(settings, registry);
            Unit unit = new Unit(
                    location::open,
                    location::dataSource,
                    Internals.flag(settings, Evolution.MOVE_DATA, false),
                    refusals);
            if (settings.get(SQL_MODE) != null) {
                try {
                    unit.setSqlMode(SqlMode.named(String.valueOf(settings.get(SQL_MODE))));
                } catch (IllegalArgumentException e) {
                    refusals.accept(String.valueOf(e.getMessage()));
                }
            }
            return unit;
        }
    }
}
