package dev.kindred.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CollectionOnlyEmbeddableTest {
    @Embeddable
    static class Labels {
        @ElementCollection
        Set<String> tags = new HashSet<>();
    }

    @Entity(name = "Parcel")
    static class Parcel {
        @Id
        long id = 1;

        @Embedded
        Labels labels = new Labels();
    }

    @Test
    void replacingItsCollectionIsWrittenThoughNothingElseChanges() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Kindred.open(store.url(), Parcel.class)) {
            Parcel parcel = new Parcel();
            parcel.labels.tags.add("old");
            factory.runInTransaction(manager -> manager.persist(parcel));
            factory.runInTransaction(
                    manager -> manager.find(Parcel.class, 1L).labels.tags = new HashSet<>(Set.of("new")));
            factory.runInTransaction(manager ->
                    assertThat(manager.find(Parcel.class, 1L).labels.tags).containsExactly("new"));
        }
    }
}
