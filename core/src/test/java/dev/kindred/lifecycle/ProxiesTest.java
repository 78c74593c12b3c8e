package dev.kindred.lifecycle;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.io.Serializable;
import java.util.List;
import org.hibernate.Hibernate;
import org.hibernate.internal.util.SerializationHelper;
import org.junit.jupiter.api.Test;

class ProxiesTest {
    @Entity(name = "Shelf")
    static class Shelf implements Serializable {
        private static final long serialVersionUID = 1;

        @Id
        long id = 1;

        String label = "top";

        String label() {
            return label;
        }
    }

    @Entity(name = "Lid")
    static final class Lid {
        @Id
        long id = 1;

        String colour = "red";
    }

    @Entity(name = "Jar")
    static class Jar {
        @Id
        long id = 1;

        @ManyToOne(fetch = FetchType.LAZY)
        Shelf shelf = new Shelf();

        @ManyToOne(fetch = FetchType.LAZY)
        Lid lid = new Lid();
    }

    @Test
    void aProxyIsSerializableAndAFinalClassLoadsWithoutOne() {
        Scenario.agree(Backend.MEMORY, List.of(Shelf.class, Lid.class, Jar.class), story -> {
            story.step(manager -> {
                Jar jar = new Jar();
                List.of(jar.shelf, jar.lid, jar).forEach(manager::persist);
            });
            story.step(manager -> {
                Jar jar = manager.find(Jar.class, 1L);
                Shelf copy = (Shelf) SerializationHelper.clone(jar.shelf);
                story.see(Hibernate.isInitialized(jar.shelf), Hibernate.isInitialized(copy));
                story.see(manager.merge(copy).label());
                story.see(Hibernate.isInitialized(jar.lid), jar.lid.colour);
            });
        });
    }
}
