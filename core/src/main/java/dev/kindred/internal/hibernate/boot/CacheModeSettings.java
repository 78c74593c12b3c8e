package dev.kindred.internal.hibernate.boot;

import dev.kindred.datastore.internal.collect.Enums;
import dev.kindred.internal.hibernate.mapping.BootException;
import jakarta.persistence.CacheRetrieveMode;
import jakarta.persistence.CacheStoreMode;
import java.util.EnumSet;
import java.util.function.Function;
import org.hibernate.CacheMode;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.cfg.AvailableSettings;

/** A unit's cache modes. Left alone they have no effect, since Hibernate's defaults under their old names win over them. */
final class CacheModeSettings {
    private CacheModeSettings() {}

    static void passOn(StandardServiceRegistryBuilder builder) {
        passOn(
                builder,
                AvailableSettings.JAKARTA_SHARED_CACHE_RETRIEVE_MODE,
                CacheRetrieveMode.class,
                CacheMode::getJpaRetrieveMode);
        passOn(
                builder,
                AvailableSettings.JAKARTA_SHARED_CACHE_STORE_MODE,
                CacheStoreMode.class,
                CacheMode::getJpaStoreMode);
    }

    /** @param asJpa for a unit that gives one of Hibernate's modes, with which Hibernate starts too */
    private static <E extends Enum<E>> void passOn(
            StandardServiceRegistryBuilder builder, String setting, Class<E> type, Function<CacheMode, E> asJpa) {
        Object value = builder.getSettings().get(setting);
        if (value != null) {
            String name = value.toString().strip();
            E mode = Enums.named(type, name)
                    .or(() -> Enums.named(CacheMode.class, name).map(asJpa))
                    .orElseThrow(() -> new BootException(
                            setting + " is '" + value + "'. Set it to one of " + EnumSet.allOf(type) + "."));
            builder.applySetting(setting, mode);
            builder.applySetting(setting.replace("jakarta.", "javax."), mode);
        }
    }
}
