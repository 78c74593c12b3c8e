package dev.kindred.appengine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.appengine.api.datastore.DatastoreServiceFactory;
import com.google.appengine.api.datastore.FetchOptions;
import com.google.appengine.api.datastore.Query;
import com.google.appengine.api.datastore.Query.FilterOperator;
import com.google.appengine.api.datastore.Query.SortDirection;
import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** JPA indexes an attribute only on demand, while App Engine's queries see only what is indexed. */
class JpaDataTest {
    private final String url = Backend.MEMORY.create().url();

    private final EntityManagerFactory factory = Kindred.open(url, Parcel.class);
    private final AppEngineBridge bridge = AppEngineBridge.install(url, Map.of(AppEngineBridge.APPLICATION_ID, "app"));

    @Entity(name = "Parcel")
    static class Parcel {
        @Id
        long id;

        String sender;
        long weight;
    }

    @AfterEach
    void close() {
        bridge.close();
        factory.close();
    }

    private void send(long id, String sender, long weight) {
        Parcel parcel = new Parcel();
        parcel.id = id;
        parcel.sender = sender;
        parcel.weight = weight;
        factory.runInTransaction(em -> em.persist(parcel));
    }

    private static List<Long> ids(Query query) {
        return DatastoreServiceFactory.getDatastoreService()
                .prepare(query)
                .asList(FetchOptions.Builder.withDefaults())
                .stream()
                .map(parcel -> parcel.getKey().getId())
                .toList();
    }

    @Test
    void theBridgeFiltersAndSortsByAttributesThatJpaHasNotIndexed() {
        Query fromAda = new Query("Parcel").setFilter(FilterOperator.EQUAL.of("sender", "ada"));
        Query heaviestFirst = new Query("Parcel").addSort("weight", SortDirection.DESCENDING);
        send(1, "ada", 20);
        send(2, "bob", 30);
        send(3, "ada", 10);

        assertThat(ids(fromAda)).containsExactly(1L, 3L);
        assertThat(ids(heaviestFirst)).containsExactly(2L, 1L, 3L);

        send(4, "ada", 25);

        assertThat(ids(fromAda)).containsExactly(1L, 3L, 4L);
        assertThat(ids(heaviestFirst)).containsExactly(2L, 4L, 1L, 3L);
    }
}
