package dev.kindred.evolution;

import static java.util.stream.Collectors.joining;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One store that several versions of an application use in turn. */
final class Versions {
    /** The classes that a version shares with others. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface With {
        Class<?>[] value();
    }

    final TestStore store;

    Versions(Backend backend) {
        store = backend.create();
    }

    EntityManagerFactory open(Class<?> version) {
        return Scenario.kindred(store, List.of(classesOf(version)));
    }

    /** A version is an entity class, or a class that holds some. */
    static Class<?>[] classesOf(Class<?> version) {
        return version.isAnnotationPresent(jakarta.persistence.Entity.class)
                ? new Class<?>[] {version}
                : Stream.concat(
                                Stream.of(version.getDeclaredClasses()),
                                Stream.of(version.getAnnotationsByType(With.class))
                                        .flatMap(with -> Stream.of(with.value())))
                        .toArray(Class<?>[]::new);
    }

    void as(Class<?> version, Consumer<EntityManager> work) {
        try (EntityManagerFactory factory = open(version)) {
            factory.runInTransaction(work);
        }
    }

    void move(Class<?> version) {
        Kindred.moveData(store.url(), classesOf(version));
    }

    /** Each result as text, with the items of a row between spaces. */
    static List<String> rows(EntityManager em, String query) {
        return em.createQuery(query, Object[].class).getResultList().stream()
                .map(row -> Stream.of(row).map(String::valueOf).collect(joining(" ")))
                .toList();
    }

    List<String> rows(Class<?> version, String query) {
        try (EntityManagerFactory factory = open(version)) {
            return factory.callInTransaction(em -> rows(em, query));
        }
    }

    void closeSound() {
        try (store;
                Datastore datastore = store.open()) {
            datastore.awaitIndexes();
            Soundness.assertSound(datastore);
        }
    }
}
