package dev.kindred.hibernate.boot;

import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.cfg.AvailableSettings;

/** Plugs in the dialect and the services that run queries. */
final class QueryWiring {
    private QueryWiring() {}

    static void contribute(StandardServiceRegistryBuilder builder) {
        builder.applySetting(AvailableSettings.DIALECT, new StorageDialect());
    }
}
