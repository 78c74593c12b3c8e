package dev.kindred.spring;

import dev.kindred.KindredPersistenceProvider;
import dev.kindred.datastore.Datastore;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.spi.PersistenceProvider;
import jakarta.persistence.spi.PersistenceUnitInfo;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.orm.jpa.vendor.HibernateJpaDialect;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** Spring's adapter for Hibernate, with Kindred's provider, settings and transactions. */
final class KindredVendorAdapter extends HibernateJpaVendorAdapter {
    private final PersistenceProvider provider = new KindredPersistenceProvider();
    private final HibernateJpaDialect dialect;
    private final Map<String, Object> settings;
    private final @Nullable Seed seed;

    KindredVendorAdapter(StoreChoice store, @Nullable Seed seed) {
        this.dialect = new KindredJpaDialect(store);
        this.seed = seed;
        this.settings = store.settings();
        setPrepareConnection(false);
    }

    @Override
    public PersistenceProvider getPersistenceProvider() {
        return provider;
    }

    @Override
    public HibernateJpaDialect getJpaDialect() {
        return dialect;
    }

    @Override
    public Map<String, Object> getJpaPropertyMap(PersistenceUnitInfo unit) {
        Map<String, Object> properties = new HashMap<>(super.getJpaPropertyMap(unit));
        properties.putAll(settings);
        return properties;
    }

    /** No bean can use the factory before this has run. */
    @Override
    public void postProcessEntityManagerFactory(EntityManagerFactory factory) {
        try {
            if (seed != null) {
                seed.loadInto(factory.unwrap(Datastore.class));
            }
        } catch (RuntimeException e) {
            // Spring closes only what has started, and an embedded store would stay locked.
            factory.close();
            throw e;
        }
    }
}
