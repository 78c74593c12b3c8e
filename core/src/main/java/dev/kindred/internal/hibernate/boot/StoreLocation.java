package dev.kindred.internal.hibernate.boot;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Settings;
import dev.kindred.internal.hibernate.mapping.BootException;
import jakarta.persistence.PersistenceConfiguration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.engine.jndi.spi.JndiService;
import org.hibernate.service.ServiceRegistry;
import org.jspecify.annotations.Nullable;

/** Opens the store that a unit's settings name. */
final class StoreLocation {
    static final String URL = "kindred.url";
    private static final String DEFAULT_URL = "kindred:file:./kindred-data";

    private StoreLocation() {}

    @SuppressWarnings("deprecation") // Hibernate's own names for the JDBC settings are still in use
    static Datastore open(Map<String, Object> properties, ServiceRegistry services) {
        Map<String, Object> all = new HashMap<>(properties);
        all.computeIfAbsent(
                "kindred.user",
                unused -> first(properties, AvailableSettings.JAKARTA_JDBC_USER, AvailableSettings.USER));
        all.computeIfAbsent(
                "kindred.password",
                unused -> first(properties, AvailableSettings.JAKARTA_JDBC_PASSWORD, AvailableSettings.PASS));
        Object source = first(
                properties,
                PersistenceConfiguration.JDBC_DATASOURCE,
                AvailableSettings.JAKARTA_NON_JTA_DATASOURCE,
                AvailableSettings.DATASOURCE);
        Object url = source != null
                ? properties.get(URL)
                : first(properties, URL, AvailableSettings.JAKARTA_JDBC_URL, AvailableSettings.URL);
        try {
            Settings settings = Settings.from(all);
            if (url != null || source == null) {
                return Datastore.open(url == null ? DEFAULT_URL : url.toString().strip(), settings);
            }
            Object found = source instanceof String name
                    ? services.requireService(JndiService.class).locate(name)
                    : source;
            return Datastore.open((DataSource) found, settings);
        } catch (DatastoreException | IllegalArgumentException e) {
            throw new BootException(String.valueOf(e.getMessage()), e);
        }
    }

    private static @Nullable Object first(Map<String, Object> properties, String... names) {
        return Stream.of(names)
                .map(properties::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
