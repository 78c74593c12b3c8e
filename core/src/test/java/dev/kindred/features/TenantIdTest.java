package dev.kindred.features;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.sqlmapping.Outcomes;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.TenantId;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Where {@code @TenantId} may stand, and what it does, against Hibernate on H2. */
class TenantIdTest {
    @Entity(name = "Animal")
    static class Animal {
        @Id
        long id;

        @TenantId
        @Nullable
        Long farm;

        @ManyToOne(fetch = FetchType.LAZY)
        @Nullable
        Breed breed;
    }

    @Entity(name = "Goat")
    static class Goat extends Animal {}

    @Entity(name = "Breed")
    static class Breed {
        @Id
        long id;
    }

    @Embeddable
    static class Mark implements Serializable {
        long serial;

        @TenantId
        @Nullable
        Long farm;

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Mark mark && serial == mark.serial && Objects.equals(farm, mark.farm);
        }

        @Override
        public int hashCode() {
            return Long.hashCode(serial);
        }
    }

    @Entity(name = "Tag")
    static class Tag {
        @EmbeddedId
        Mark mark = new Mark();
    }

    @Test
    void eachTenantHasItsOwnAndSharesTheRest() {
        Scenario.agree(Backend.MEMORY, List.of(Animal.class, Goat.class, Breed.class, Tag.class), story -> {
            SessionFactory factory = story.factory().unwrap(SessionFactory.class);
            BiConsumer<Long, Consumer<Session>> as = (farm, work) -> {
                try (Session session =
                        factory.withOptions().tenantIdentifier((Object) farm).openSession()) {
                    session.inTransaction(transaction -> work.accept(session));
                }
            };
            as.accept(1L, session -> session.persist(new Breed()));
            for (long id = 1; id <= 4; id++) {
                Animal animal = id < 3 ? new Animal() : new Goat();
                animal.id = id;
                Tag tag = new Tag();
                tag.mark.serial = (id + 1) / 2;
                as.accept(id % 2, session -> {
                    animal.breed = session.getReference(Breed.class, 0L);
                    session.persist(animal);
                    session.persist(tag);
                });
            }
            for (long farm = 0; farm < 3; farm++) {
                as.accept(farm, session -> {
                    for (String hql : List.of(
                            "select id, farm from Animal",
                            "select id from Goat",
                            "select mark.serial, mark.farm from Tag",
                            "select b.id, a.id from Breed b left join Animal a on a.breed = b",
                            "select max(id) from Animal")) {
                        story.see(
                                hql,
                                Outcomes.sorted(
                                        session.createQuery(hql, Object[].class).getResultList()));
                    }
                    story.see(
                            session.find(Animal.class, 3L) == null,
                            session.createMutationQuery("delete from Goat").executeUpdate());
                });
            }
            assertThatThrownBy(factory::openSession).hasMessageContaining("no tenant identifier");
        });
    }

    @Entity(name = "Stray")
    static class Stray extends Breed {
        @TenantId
        @Nullable
        Long farm;
    }

    @Test
    void whatWouldNotKeepTenantsApartIsRefused() {
        assertThatThrownBy(() -> Kindred.open(
                        "kindred:mem:refused", Map.of("kindred.tenants", "schema"), Breed.class, Stray.class))
                .hasMessageContainingAll("Stray.farm cannot be a @TenantId", "kindred.tenants can only be namespace");
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory =
                        Kindred.open(store.url(), Map.of("kindred.tenants", "namespace"), Breed.class)) {
            assertThatThrownBy(() -> factory.runInTransaction(em -> em.find(Breed.class, 1L)))
                    .hasMessageContaining("the session has no tenant");
        }
    }
}
