package dev.kindred.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceConfiguration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A story told to a persistence unit, which notes what it observes so that two providers can be compared. */
public final class Scenario {
    private final EntityManagerFactory factory;
    private final List<String> observed = new ArrayList<>();

    private Scenario(EntityManagerFactory factory) {
        this.factory = factory;
    }

    /** Runs the story on plain Hibernate with H2 and on Kindred, and requires the same observations. */
    public static void agree(Backend backend, List<Class<?>> classes, Consumer<Scenario> story) {
        try (TestStore store = backend.create();
                EntityManagerFactory oracle = hibernate(classes);
                EntityManagerFactory kindred = kindred(store, classes)) {
            Scenario expected = new Scenario(oracle);
            story.accept(expected);
            Scenario actual = new Scenario(kindred);
            story.accept(actual);
            assertThat(actual.observed).isNotEmpty().containsExactlyElementsOf(expected.observed);
        }
    }

    public static EntityManagerFactory kindred(TestStore store, List<Class<?>> classes) {
        return Kindred.open(store.url(), Map.of("kindred.sync", false), classes.toArray(Class<?>[]::new));
    }

    public static EntityManagerFactory hibernate(List<Class<?>> classes) {
        PersistenceConfiguration configuration = new PersistenceConfiguration("oracle")
                .property(PersistenceConfiguration.JDBC_URL, "jdbc:h2:mem:" + UUID.randomUUID())
                .property(PersistenceConfiguration.SCHEMAGEN_DATABASE_ACTION, "create")
                .property("hibernate.auto_quote_keyword", true)
                .property("hibernate.hbm2ddl.halt_on_error", true);
        classes.forEach(configuration::managedClass);
        return configuration.createEntityManagerFactory();
    }

    public EntityManagerFactory factory() {
        return factory;
    }

    /** Runs one transaction in an entity manager of its own. */
    public void step(Consumer<EntityManager> work) {
        factory.runInTransaction(work);
    }

    public void see(Object... values) {
        observed.add(Arrays.deepToString(values));
    }

    /** Runs a transaction that must fail, and notes whether the failure is or was caused by the given type. */
    public void fails(Class<? extends Throwable> type, Consumer<EntityManager> work) {
        assertThatThrownBy(() -> step(work))
                .satisfies(failure -> assertThat(Stream.iterate(failure, Objects::nonNull, Throwable::getCause))
                        .hasAtLeastOneElementOfType(type));
        see(type.getSimpleName());
    }
}
