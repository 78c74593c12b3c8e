package dev.kindred.internal.hibernate.boot;

import dev.kindred.internal.hibernate.mapping.BootException;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.spi.PersistenceUnitInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.hibernate.jpa.HibernatePersistenceProvider;
import org.hibernate.jpa.boot.spi.EntityManagerFactoryBuilder;
import org.hibernate.jpa.boot.spi.PersistenceConfigurationDescriptor;
import org.hibernate.jpa.boot.spi.PersistenceUnitDescriptor;
import org.hibernate.jpa.boot.spi.ProviderChecker;
import org.jspecify.annotations.Nullable;

/** Hibernate's bootstrap, for the persistence units that name Kindred's provider. */
public final class KindredBootstrap extends HibernatePersistenceProvider {
    private final String providerName;

    public KindredBootstrap(String providerName) {
        this.providerName = providerName;
    }

    @Override
    public @Nullable EntityManagerFactory createEntityManagerFactory(String unitName, @Nullable Map<?, ?> properties) {
        return withOwnCause(() -> super.createEntityManagerFactory(unitName, properties));
    }

    @Override
    public EntityManagerFactory createContainerEntityManagerFactory(
            PersistenceUnitInfo info, @Nullable Map<?, ?> properties) {
        return withOwnCause(() -> super.createContainerEntityManagerFactory(info, properties));
    }

    @Override
    public @Nullable EntityManagerFactory createEntityManagerFactory(PersistenceConfiguration configuration) {
        if (!providerName.equals(configuration.provider())) {
            return null;
        }
        ClassLoader loader = configuration.managedClasses().stream()
                .findFirst()
                .map(Class::getClassLoader)
                .orElse(getClass().getClassLoader());
        return withOwnCause(() -> builder(new PersistenceConfigurationDescriptor(configuration), null, loader)
                .build());
    }

    @Override
    protected @Nullable EntityManagerFactoryBuilder getEntityManagerFactoryBuilderOrNull(
            @Nullable String unitName, @Nullable Map<?, ?> properties) {
        for (PersistenceUnitDescriptor unit : locatePersistenceUnits(wrap(properties), null, null)) {
            if ((unitName == null || unit.getName().equals(unitName))
                    && providerName.equals(ProviderChecker.extractRequestedProviderName(unit, wrap(properties)))) {
                return builder(unit, properties, null);
            }
        }
        return null;
    }

    @Override
    protected EntityManagerFactoryBuilder getEntityManagerFactoryBuilder(
            PersistenceUnitInfo info, @Nullable Map<?, ?> properties) {
        return super.getEntityManagerFactoryBuilder(info, switchedOn(properties));
    }

    private EntityManagerFactoryBuilder builder(
            PersistenceUnitDescriptor unit, @Nullable Map<?, ?> properties, @Nullable ClassLoader loader) {
        return getEntityManagerFactoryBuilder(unit, switchedOn(properties), loader);
    }

    private static Map<Object, Object> switchedOn(@Nullable Map<?, ?> properties) {
        Map<Object, Object> all = new HashMap<>(wrap(properties));
        all.put(KindredServices.SWITCH, true);
        return all;
    }

    /** Hibernate reports every failure as "Unable to build"; Kindred's own say what to do, so they go on top. */
    private static <T extends @Nullable Object> T withOwnCause(Supplier<T> boot) {
        try {
            return boot.get();
        } catch (PersistenceException e) {
            throw Objects.requireNonNullElse(BootException.behind(e), e);
        }
    }
}
