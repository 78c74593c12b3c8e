package dev.kindred.evolution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.testing.Backend;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceConfiguration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One store and one H2 database that versions of an application use in turn. Plain Hibernate is the oracle. */
final class BesideTables implements AutoCloseable {
    final Versions versions = new Versions(Backend.MEMORY);
    private final String database = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
    private final Map<String, Object> settings = new HashMap<>();
    private boolean created;

    /** Names tables and columns as Spring Boot does. */
    void useSnakeCase() {
        settings.put(
                "hibernate.physical_naming_strategy",
                "org.hibernate.boot.model.naming.PhysicalNamingStrategySnakeCaseImpl");
    }

    EntityManagerFactory kindred(Class<?> version) {
        return Kindred.open(versions.store.url(), settings, Versions.classesOf(version));
    }

    /** Only the first version makes tables, so the others must fit them. */
    private EntityManagerFactory hibernate(Class<?> version) {
        PersistenceConfiguration configuration = new PersistenceConfiguration("oracle")
                .properties(settings)
                .property(PersistenceConfiguration.JDBC_URL, database)
                .property("hibernate.hbm2ddl.halt_on_error", true)
                .property("hibernate.hbm2ddl.auto", created ? "validate" : "create-only");
        created = true;
        Stream.of(Versions.classesOf(version)).forEach(configuration::managedClass);
        return configuration.createEntityManagerFactory();
    }

    void write(Class<?> version, Consumer<EntityManager> work) {
        try (EntityManagerFactory oracle = hibernate(version);
                EntityManagerFactory kindred = kindred(version)) {
            oracle.runInTransaction(work);
            kindred.runInTransaction(work);
        }
    }

    /** Each query must find something, and the same in both. */
    void agree(Class<?> version, String... queries) {
        try (EntityManagerFactory oracle = hibernate(version);
                EntityManagerFactory kindred = kindred(version)) {
            for (String query : queries) {
                List<String> expected = oracle.callInTransaction(em -> Versions.rows(em, query));
                List<String> actual = kindred.callInTransaction(em -> Versions.rows(em, query));
                assertThat(actual).as(query).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
            }
        }
    }

    void refuses(Class<?> version, String... words) {
        assertThatThrownBy(() -> kindred(version).close()).hasMessageContainingAll(words);
    }

    /** Leaves the catalog as a release that recorded no relational names would have. */
    void forgetRelationalNames() {
        try (Datastore datastore = versions.store.open()) {
            datastore.retract(datastore.kinds().stream()
                    .map(kind -> {
                        Map<String, String> notes = new HashMap<>(kind.notes());
                        notes.keySet().removeIf(name -> !name.matches("__table__.*|__id_columns__|.*\\.\\$column .*"));
                        return KindSchema.of(kind.kind()).withNotes(notes);
                    })
                    .toList());
        }
    }

    @Override
    public void close() {
        versions.closeSound();
    }
}
