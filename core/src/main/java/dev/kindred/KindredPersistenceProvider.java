package dev.kindred;

import dev.kindred.internal.hibernate.boot.KindredBootstrap;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.spi.PersistenceProvider;
import jakarta.persistence.spi.PersistenceUnitInfo;
import jakarta.persistence.spi.ProviderUtil;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The provider to name in {@code persistence.xml} or a {@link PersistenceConfiguration}. */
public final class KindredPersistenceProvider implements PersistenceProvider {
    private final PersistenceProvider hibernate =
            new KindredBootstrap(getClass().getName());

    @Override
    public @Nullable EntityManagerFactory createEntityManagerFactory(String unitName, @Nullable Map<?, ?> properties) {
        return hibernate.createEntityManagerFactory(unitName, properties);
    }

    @Override
    public @Nullable EntityManagerFactory createEntityManagerFactory(PersistenceConfiguration configuration) {
        return hibernate.createEntityManagerFactory(configuration);
    }

    @Override
    public EntityManagerFactory createContainerEntityManagerFactory(
            PersistenceUnitInfo info, @Nullable Map<?, ?> properties) {
        return hibernate.createContainerEntityManagerFactory(info, properties);
    }

    @Override
    public void generateSchema(PersistenceUnitInfo info, @Nullable Map<?, ?> properties) {
        hibernate.generateSchema(info, properties);
    }

    @Override
    public boolean generateSchema(String unitName, @Nullable Map<?, ?> properties) {
        return hibernate.generateSchema(unitName, properties);
    }

    @Override
    public ProviderUtil getProviderUtil() {
        return hibernate.getProviderUtil();
    }
}
