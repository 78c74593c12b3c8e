package dev.kindred.internal.hibernate.boot;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Settings;
import dev.kindred.internal.hibernate.mapping.BootException;
import jakarta.persistence.PersistenceConfiguration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.engine.jndi.JndiException;
import org.hibernate.engine.jndi.spi.JndiService;
import org.hibernate.service.ServiceRegistry;
import org.jspecify.annotations.Nullable;

/** Opens the store that a unit's settings name. */
final class StoreLocation {
    static final String URL = "kindred.url";
    private static final String DEFAULT_URL = "kindred:file:./kindred-data";

    /** The settings by which JPA, Hibernate, its pools and Spring reach a database or log in to it. */
    private static final Pattern NAMES_A_DATABASE =
            Pattern.compile("(?i)kindred\\.(user|password)|spring\\.datasource\\..*"
                    + "|(javax|jakarta)\\.persistence\\.(jdbc\\..*|.*data-?source)"
                    + "|(hibernate\\.)?connection\\.(url|datasource|provider_class|driver_class|username|password)"
                    + "|hibernate\\.(hikari|c3p0|agroal|ucp|dbcp|vibur)\\..*");

    private final Map<String, Object> properties;
    private final ServiceRegistry services;
    private @Nullable DataSource dataSource;

    StoreLocation(Map<String, Object> properties, ServiceRegistry services) {
        this.properties = properties;
        this.services = services;
    }

    /** The unit's own, which is looked up once; null if it has none. */
    synchronized @Nullable DataSource dataSource() {
        if (dataSource == null) {
            Object source = namedSource();
            dataSource = (DataSource)
                    (source instanceof String name
                            ? services.requireService(JndiService.class).locate(name)
                            : source);
        }
        return dataSource;
    }

    @SuppressWarnings("deprecation") // Hibernate's own name for it is still in use
    private @Nullable Object namedSource() {
        return first(
                properties,
                PersistenceConfiguration.JDBC_DATASOURCE,
                AvailableSettings.JAKARTA_NON_JTA_DATASOURCE,
                AvailableSettings.DATASOURCE);
    }

    @SuppressWarnings("deprecation") // Hibernate's own names for the JDBC settings are still in use
    Datastore open() {
        Map<String, Object> all = new HashMap<>(properties);
        all.computeIfAbsent(
                "kindred.user",
                unused -> first(properties, AvailableSettings.JAKARTA_JDBC_USER, AvailableSettings.USER));
        all.computeIfAbsent(
                "kindred.password",
                unused -> first(properties, AvailableSettings.JAKARTA_JDBC_PASSWORD, AvailableSettings.PASS));
        Object source = namedSource();
        Object url = source != null
                ? properties.get(URL)
                : first(properties, URL, AvailableSettings.JAKARTA_JDBC_URL, AvailableSettings.URL);
        try {
            all.computeIfAbsent(
                    "kindred.isolation", unused -> isolationOf(properties.get(AvailableSettings.ISOLATION)));
            Settings settings = Settings.from(all);
            if (url != null && (source == null || !url.toString().isEmpty())) {
                return Datastore.open(url.toString().strip(), settings);
            }
            if (source == null) {
                refuseUnreadDatabase(properties);
                return Datastore.open(DEFAULT_URL, settings);
            }
            return Datastore.open(requireNonNull(dataSource()), settings);
        } catch (DatastoreException | JndiException | IllegalArgumentException e) {
            throw new BootException(String.valueOf(e.getMessage()), e);
        }
    }

    /** JDBC's level, which Hibernate takes by its number or its name. */
    private static @Nullable Isolation isolationOf(@Nullable Object level) {
        String name = String.valueOf(level).strip().toUpperCase(Locale.ROOT).replace("TRANSACTION_", "");
        return level == null || name.isEmpty()
                ? null
                : switch (name) {
                    case "1", "READ_UNCOMMITTED", "2", "READ_COMMITTED" -> Isolation.READ_COMMITTED;
                    case "4", "REPEATABLE_READ" -> Isolation.REPEATABLE_READ;
                    case "8", "SERIALIZABLE" -> Isolation.SERIALIZABLE;
                    default ->
                        throw new IllegalArgumentException(AvailableSettings.ISOLATION
                                + " must be READ_COMMITTED, REPEATABLE_READ or SERIALIZABLE, not '" + level + "'.");
                };
    }

    /** The default store is for a unit that names none. One that has tried to would come up empty, beside its data. */
    private static void refuseUnreadDatabase(Map<String, Object> properties) {
        // Hibernate reads the system properties once, when its first unit boots.
        Map<String, Object> all = new TreeMap<>(properties);
        System.getProperties().forEach((name, value) -> all.putIfAbsent(name.toString(), value));
        all.computeIfAbsent("KINDRED_URL", System::getenv);
        all.forEach((name, value) -> {
            boolean ours = name.toLowerCase(Locale.ROOT).contains("kindred");
            if (value instanceof DataSource
                    || NAMES_A_DATABASE.matcher(name).matches()
                    || (String.valueOf(value).matches("(?is)\\s*(jdbc|kindred|mongodb\\S*):.*")
                            && (ours || System.getProperty(name) == null))) {
                throw new BootException(
                        "%s speaks of a database, but Kindred does not find one there, and the unit names no store. Give the unit %s, %s or %s. To keep the entities in a local directory, set %2$s=%5$s."
                                .formatted(
                                        name,
                                        URL,
                                        AvailableSettings.JAKARTA_JDBC_URL,
                                        AvailableSettings.JAKARTA_NON_JTA_DATASOURCE,
                                        DEFAULT_URL));
            }
        });
    }

    private static @Nullable Object first(Map<String, Object> properties, String... names) {
        return Stream.of(names)
                .map(properties::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
