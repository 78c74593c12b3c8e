package dev.kindred.appengine;

import static com.google.appengine.api.datastore.FetchOptions.Builder.withDefaults;
import static com.google.appengine.api.datastore.Query.FilterOperator.GREATER_THAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.appengine.api.datastore.*;
import dev.kindred.datastore.testing.Backend;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The bridge with {@code kindred.strict=false}. */
class FirestoreModeTest {
    private final AppEngineBridge bridge =
            AppEngineBridge.install(Backend.MEMORY.create().url(), Map.of("kindred.strict", "false"));
    private final DatastoreService service = DatastoreServiceFactory.getDatastoreService();

    @AfterEach
    void close() {
        bridge.close();
    }

    private static Entity note(long id, long a, long b) {
        Entity note = new Entity("Note", id);
        note.setProperty("a", a);
        note.setProperty("b", b);
        return note;
    }

    private int count(Transaction transaction) {
        return service.prepare(transaction, new Query("Note")).countEntities(withDefaults());
    }

    @Test
    void aTransactionSpansAnyGroupsAndStillMissesItsOwnWrites() {
        Transaction transaction = service.beginTransaction();
        service.put(
                transaction,
                LongStream.rangeClosed(1, 600).mapToObj(id -> note(id, 0, 0)).toList());
        assertThat(count(transaction)).isZero();
        assertThat(service.get(transaction, List.of(KeyFactory.createKey("Note", 1))))
                .isEmpty();
        transaction.commit();
        assertThat(count(null)).isEqualTo(600);
    }

    @Test
    void aQueryWithoutAnAncestorConflictsWithWhatItWouldNowFind() {
        Transaction transaction = service.beginTransaction();
        service.put(transaction, note(1 + count(transaction), 0, 0));
        service.put((Transaction) null, note(7, 0, 0));
        assertThatThrownBy(transaction::commit).isInstanceOf(ConcurrentModificationException.class);
    }

    @Test
    void siblingsDoNotConflict() {
        Key parent = KeyFactory.createKey("Folder", 1);
        Transaction transaction = service.beginTransaction();
        service.put(transaction, new Entity("Note", 1, parent));
        service.put((Transaction) null, new Entity("Note", 2, parent));
        transaction.commit();
        assertThat(count(null)).isEqualTo(2);
    }

    @Test
    void inequalitiesMayTouchSeveralPropertiesAndStillSeeOnlyIndexedValues() {
        Entity unindexed = note(4, 5, 5);
        unindexed.setUnindexedProperty("b", 5);
        service.put(List.of(note(1, 1, 3), note(2, 2, 2), note(3, 0, 9), note(5, 9, 0), unindexed));
        Query both = new Query("Note")
                .setFilter(Query.CompositeFilterOperator.and(GREATER_THAN.of("a", 0), GREATER_THAN.of("b", 0)))
                .addSort("b");
        assertThat(service.prepare(both).asList(withDefaults()))
                .extracting(found -> found.getKey().getId())
                .containsExactly(2L, 1L);
    }
}
