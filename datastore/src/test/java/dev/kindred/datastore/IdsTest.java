package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindred.datastore.testing.Backend;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IdsTest extends OnEachStore {
    private static final Key NEW = Key.incomplete("K");

    private long put(Key key) {
        return datastore.put(entity(key)).id();
    }

    @Test
    void idsCountFromOnePerKindAndNeverLandOnAnEntity() {
        Key parent = Key.of("P", 1);
        assertThat(List.of(put(NEW), put(NEW), put(Key.incomplete("L")))).containsExactly(1L, 2L, 1L);

        List<Entity> byHand = LongStream.range(3, 200)
                .filter(id -> id % 50 != 0)
                .mapToObj(id -> Key.of("K", id))
                .flatMap(key -> Stream.of(
                        key,
                        Key.of("K", key.id() + 200).withParent(parent),
                        Key.of("K", key.id() + 400).inNamespace("n")))
                .map(key -> entity(key, "byHand", true))
                .toList();
        datastore.putAll(byHand);
        reopen(settings().withAttempts(1));
        for (int i = 0; i < 10; i++) {
            List.of(NEW, NEW.withParent(parent), NEW.inNamespace("n")).forEach(this::put);
        }

        assertThat(datastore.getAll(byHand.stream().map(Entity::key).toList()).values())
                .containsExactlyElementsOf(byHand);
        assertThat(datastore.count(Query.kind("K"))
                        + datastore.count(Query.kind("K").inNamespace("n")))
                .isEqualTo(byHand.size() + 32);
    }

    @Test
    void reservedIdsAreNeverGenerated() {
        assertThat(put(NEW)).isEqualTo(1);
        assertThat(datastore.allocateIdRange(Key.of("K", 5), 10)).isEqualTo(IdRangeState.EMPTY);
        assertThat(put(NEW)).isEqualTo(11);
        assertThat(datastore.allocateIdRange(Key.of("K", 2), 4)).isEqualTo(IdRangeState.CONTENTION);
        assertThat(datastore.allocateIdRange(Key.of("K", 11), 500)).isEqualTo(IdRangeState.COLLISION);
        assertThat(datastore.allocateIds("K", 100)).isEqualTo(501);
        reopen(settings());

        assertThat(put(NEW)).isEqualTo(601);
        assertThatThrownBy(() -> datastore.allocateIds("K", 0)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> datastore.allocateIdsThrough("K", Long.MAX_VALUE))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void allocatedRangesPassOverIdsGivenByHandAnywhere() {
        Key parent = Key.of("P", 1);
        datastore.declare(List.of(KindSchema.of("Located").locatedById()));
        Stream.of(
                        Key.of("K", 2),
                        Key.of("K", 5).inNamespace("n"),
                        parent.child("Child", 2),
                        parent.child("Beside", 1),
                        parent.child("Located", 3))
                .forEach(this::put);
        datastore.putAll(LongStream.rangeClosed(1, 1_000)
                .mapToObj(id -> entity(Key.of("Dense", id)))
                .toList());
        reopen(settings());

        assertThat(datastore.allocateIds("K", 3)).isEqualTo(6);
        assertThat(datastore.allocateIds("Child", 3)).isEqualTo(3);
        assertThat(datastore.allocateIds(parent.incompleteChild("Beside"), 3)).isEqualTo(2);
        assertThat(datastore.allocateIds(Key.incomplete("Located"), 3)).isEqualTo(4);
        assertThat(datastore.allocateIdRange(Key.of("Located", 3), 3)).isEqualTo(IdRangeState.COLLISION);
        assertThat(datastore.allocateIds("Dense", 1)).isEqualTo(1_001);
    }

    @Test
    void aNewEntityDoesNotTakeTheIdOfOneThatIsRewrittenBesideIt() {
        assumeTrue(backend != Backend.FILE, "A directory has one process");
        put(Key.of("K", 1_000));
        Key taken = NEW.withId(put(NEW) + 1);
        try (Datastore other = store.open()) {
            other.put(entity(taken));
        }

        List<Key> keys = datastore.transact(transaction -> {
            assertThat(transaction.get(taken)).isPresent();
            return transaction.putAll(List.of(entity(taken, "kept", true), entity(NEW)));
        });

        assertThat(keys).doesNotHaveDuplicates();
        assertThat(datastore.get(taken).orElseThrow().has("kept")).isTrue();
    }

    @Test
    void allocatedIdsPassOverThoseOfOpenTransactionsAndOfOtherProcesses() {
        assumeTrue(backend != Backend.FILE, "A directory has one process");
        assertThat(datastore.allocateId(NEW).id()).isEqualTo(1);
        try (Datastore other = store.open();
                Transaction open = datastore.begin()) {
            other.putAll(List.of(entity(Key.of("K", 2)), entity(Key.of("K", 3)), entity(Key.of("L", 1))));
            open.put(entity(Key.of("L", 3)));

            assertThat(datastore.allocateId(NEW).id()).isEqualTo(4);
            assertThat(datastore.allocateIds("L", 2)).isEqualTo(4);
        }
    }

    @Test
    void scatteredIdsAreAppEnginesAndPassOverImportedOnes() {
        reopen(settings().withScatteredIds(true).withAttempts(1));
        put(Key.of("L", 5629499534213120L));

        assertThat(List.of(put(NEW), put(NEW), put(NEW)))
                .containsExactly(5629499534213120L, 5066549580791808L, 6192449487634432L);
        assertThat(put(Key.incomplete("L"))).isEqualTo(5066549580791808L);
    }
}
