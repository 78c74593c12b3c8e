package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What conflicts and what does not, one interleaving at a time. */
@ParameterizedClass
@EnumSource(Backend.class)
class IsolationTest {
    private static final Key A = Key.of("Thing", "a");
    private static final Key B = Key.of("Thing", "b");
    private static final Key OTHER = Key.of("Thing", "other");
    private static final Query PARTS = Query.kind("Part").under(A);

    private final Backend backend;
    private TestStore store;
    private Datastore datastore;

    IsolationTest(Backend backend) {
        this.backend = backend;
    }

    @BeforeEach
    void open() {
        store = backend.create();
        datastore = store.open();
        datastore.putAll(List.of(entity(A, 0), entity(B, 0), entity(A.child("Part", 1), 0)));
    }

    @AfterEach
    void close() {
        if (datastore != null) {
            datastore.close();
            store.close();
        }
    }

    private static Entity entity(Key key, long n) {
        return Entity.builder(key).set("n", n).build();
    }

    /** The key that the conflict names, if a transaction does this and writes, while another does that. */
    private Key conflict(Consumer<Transaction> first, Consumer<Datastore> meanwhile) {
        datastore.delete(OTHER);
        try (Transaction transaction = datastore.begin()) {
            first.accept(transaction);
            meanwhile.accept(datastore);
            transaction.put(entity(OTHER, 1));
            transaction.commit();
            assertThat(datastore.get(OTHER)).isPresent();
            return null;
        } catch (ConflictException e) {
            assertThat(datastore.get(OTHER)).isEmpty();
            assertThat(e).hasMessageContaining(e.key().toString());
            return e.key();
        }
    }

    @Test
    void aChangeToWhatWasReadConflicts() {
        Key absent = Key.of("NewKind", 1).inNamespace("new");
        assertThat(conflict(t -> t.get(A), d -> d.put(entity(A, 1)))).isEqualTo(A);
        assertThat(conflict(t -> t.get(absent), d -> d.put(entity(absent, 1)))).isEqualTo(absent);
        assertThat(conflict(t -> t.get(B), d -> d.delete(B))).isEqualTo(B);
        assertThat(conflict(t -> t.get(A), d -> {
                    d.delete(A);
                    d.put(entity(A, 1));
                }))
                .isEqualTo(A);
        assertThat(conflict(t -> t.list(PARTS), d -> d.put(entity(A.child("Part", 2), 0))))
                .isEqualTo(A);
        assertThat(conflict(t -> t.list(PARTS), d -> d.put(entity(A.child("Part", 2), 1))))
                .isEqualTo(A);
        assertThat(conflict(t -> t.count(PARTS), d -> d.delete(A.child("Part", 2))))
                .isEqualTo(A);
        assertThat(conflict(
                        t -> t.put(t.first(Query.kind("Thing")).orElseThrow().with("n", 5)), d -> d.put(entity(A, 2))))
                .isEqualTo(A);
        assertThat(datastore.get(A)).contains(entity(A, 2));
    }

    @Test
    void otherChangesDoNot() {
        assertThat(conflict(t -> t.get(A), d -> d.put(entity(A.child("Part", 2), 0))))
                .isNull();
        assertThat(conflict(t -> t.list(PARTS), d -> d.put(entity(A.child("Note", 1), 0))))
                .isNull();
        assertThat(conflict(t -> t.list(PARTS), d -> d.put(entity(A, 1)))).isNull();
        assertThat(conflict(t -> t.list(Query.kind("Thing")), d -> d.put(entity(B, 1))))
                .isNull();
        assertThat(conflict(t -> t.get(A), d -> d.declare(Index.of("Thing", Sort.desc("n"), Sort.asc("m")))))
                .isNull();
        assertThat(conflict(
                        t -> {
                            t.get(A);
                            t.put(entity(B, 7));
                        },
                        d -> d.put(entity(B, 8))))
                .isNull();
        assertThat(datastore.get(B)).contains(entity(B, 7));
        Soundness.assertSound(datastore);
    }

    @Test
    void aReaderKeepsItsSnapshotAndConflictsOnlyOverALock() {
        try (Transaction reader = datastore.begin();
                Transaction locker = datastore.begin()) {
            assertThat(reader.get(A)).contains(entity(A, 0));
            locker.lock(A);
            datastore.putAll(List.of(entity(A, 1), entity(B, 1)));
            assertThat(reader.list(Query.kind("Thing").where(Filter.eq("n", 0))))
                    .containsExactly(entity(A, 0), entity(B, 0));
            reader.commit();
            assertThatThrownBy(locker::commit).isInstanceOf(ConflictException.class);
        }
    }

    @Test
    void onlyConflictsAreRetriedAndOnlySoOften() {
        datastore.close();
        datastore = Datastore.open(store.url(), TestStore.SETTINGS.withAttempts(3));
        AtomicInteger runs = new AtomicInteger();
        assertThatThrownBy(() -> datastore.runInTransaction(transaction -> {
                    transaction.put(transaction.get(A).orElseThrow().with("n", -1));
                    datastore.put(entity(A, runs.incrementAndGet()));
                }))
                .isInstanceOf(ConflictException.class);
        assertThat(datastore.get(A)).contains(entity(A, 3));

        assertThatThrownBy(() -> datastore.runInTransaction(transaction -> {
                    transaction.put(entity(OTHER, runs.incrementAndGet()));
                    transaction.insert(entity(B, 1));
                }))
                .isInstanceOf(ConstraintException.class);
        assertThat(runs).hasValue(4);
        assertThat(datastore.get(OTHER)).isEmpty();
    }

    @Test
    void aCascadeMissesNoChildAndAChildNoOwner() {
        datastore.declare(List.of(KindSchema.of("Part").ownedBy("Thing")));
        assertThat(conflict(
                        t -> {
                            t.get(A);
                            t.delete(A);
                        },
                        d -> d.put(entity(A.child("Part", 2), 0))))
                .isEqualTo(A);
        assertThatThrownBy(() -> conflict(
                        t -> {
                            t.get(B);
                            t.put(entity(A.child("Part", 3), 0));
                        },
                        d -> d.delete(A)))
                .isInstanceOf(ConstraintException.class);
        assertThat(datastore.list(PARTS)).isEmpty();
    }
}
