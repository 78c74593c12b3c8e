package dev.kindred.benchmarks.subject;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.KindredPersistenceProvider;
import dev.kindred.benchmarks.model.Model;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Settings;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceConfiguration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.hibernate.jpa.HibernatePersistenceProvider;

/** Who is timed. All but {@link #SYNCED} are equally durable. */
public enum Contender {
    /** Through JPA, with the default settings and so with indexes on demand. */
    KINDRED,
    /** With no index but those that the peers have. */
    HAND_PICKED,
    /** The embedded store with a sync for each commit, which the peers do not have. */
    SYNCED,
    /** With direct commits in the place of the journal. */
    DIRECT,
    /** Through JPA on a pool of the application's, as under Spring Boot. */
    POOLED,
    NATIVE,
    BRIDGE,
    HIBERNATE,
    ECLIPSELINK,
    GOOGLE;

    public boolean isPeer() {
        return this == HIBERNATE || this == ECLIPSELINK || this == GOOGLE;
    }

    public boolean isJpa() {
        return this != NATIVE && this != BRIDGE && this != GOOGLE;
    }

    public boolean runsOn(Location.Kind store, Model model) {
        return (isJpa() || model == Model.BLOG)
                && switch (this) {
                    case BRIDGE, GOOGLE -> store == Location.Kind.APPENGINE;
                    case SYNCED -> store == Location.Kind.EMBEDDED;
                    case DIRECT, POOLED -> store.isServer();
                    default -> store != Location.Kind.APPENGINE;
                };
    }

    public Subject open(
            Location location, Model model, Population population, boolean caches, Map<String, String> settings) {
        return switch (this) {
            case BRIDGE -> AppEngineSubject.onBridge(population);
            case GOOGLE -> AppEngineSubject.onGoogle(population);
            case NATIVE ->
                new NativeSubject(Datastore.open(location.kindredUrl(), Settings.DEFAULTS.withSync(false)), population);
            default -> {
                List<HikariDataSource> pools = new ArrayList<>();
                yield new JpaSubject(
                        factory(
                                model.name(),
                                location,
                                population.process == 0,
                                caches,
                                isPeer() ? Map.of() : settings,
                                pools::add),
                        model,
                        population,
                        caches,
                        () -> pools.forEach(HikariDataSource::close));
            }
        };
    }

    /** Opens a persistence unit, tuned as the provider's documentation advises. */
    public EntityManagerFactory factory(
            String unit,
            Location location,
            boolean createSchema,
            boolean caches,
            Map<String, String> settings,
            Consumer<HikariDataSource> opened) {
        Map<String, Object> properties = new HashMap<>(Caches.settings(this, unit, caches));
        properties.putAll(settings);
        if (this == DIRECT) {
            properties.put("kindred.journal", false);
        }
        properties.put(PersistenceConfiguration.SCHEMAGEN_DATABASE_ACTION, createSchema ? "create" : "none");
        if (isPeer() || this == POOLED) {
            // With auto-commit on, EclipseLink reads outside any database transaction, which is its fastest way.
            HikariDataSource pool = location.pool(this != HIBERNATE, isPeer());
            opened.accept(pool);
            properties.put("jakarta.persistence.nonJtaDataSource", pool);
        } else {
            properties.put("kindred.url", location.kindredUrl());
            properties.put("kindred.sync", this == SYNCED);
        }
        return switch (this) {
            case HIBERNATE -> {
                properties.putAll(Map.of(
                        "hibernate.connection.provider_disables_autocommit", true,
                        "hibernate.jdbc.batch_size", 50,
                        "hibernate.order_inserts", true,
                        "hibernate.order_updates", true));
                yield new HibernatePersistenceProvider().createEntityManagerFactory(unit, properties);
            }
            case ECLIPSELINK -> {
                properties.putAll(Map.of(
                        "eclipselink.jdbc.batch-writing", "JDBC",
                        "eclipselink.jdbc.batch-writing.size", "50",
                        "eclipselink.persistence-context.close-on-commit", "true",
                        "eclipselink.ddl-generation.index-foreign-keys",
                                String.valueOf(location.kind() != Location.Kind.MYSQL),
                        "eclipselink.logging.level", "WARNING"));
                yield new org.eclipse.persistence.jpa.PersistenceProvider()
                        .createEntityManagerFactory(unit, properties);
            }
            default -> {
                properties.put("jakarta.persistence.provider", KindredPersistenceProvider.class.getName());
                yield requireNonNull(new KindredPersistenceProvider().createEntityManagerFactory(unit, properties));
            }
        };
    }
}
