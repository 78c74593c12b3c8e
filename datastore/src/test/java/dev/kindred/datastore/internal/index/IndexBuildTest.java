package dev.kindred.datastore.internal.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Writes that fall between the declaration of an index and its filling. */
class IndexBuildTest {
    private final TestStore store = Backend.MEMORY.create();
    private final Datastore datastore = store.open();

    @AfterEach
    void close() {
        datastore.close();
    }

    /** Declares as a process would that then stalls, so that no worker starts. */
    private void declareOnly(KindSchema schema) {
        Engine.catalogsOf(datastore).onChange(() -> {});
        Engine.catalogsOf(datastore).change((before, declarations, batch) -> declarations.declare(schema));
    }

    private static Entity user(long id, Object name) {
        return Entity.builder(Key.of("User", id)).setUnindexed("name", name).build();
    }

    @Test
    void mendingADuplicateLeavesTheOtherEntityItsEntry() {
        datastore.putAll(LongStream.rangeClosed(1, 700)
                .mapToObj(id -> user(id, id == 700 ? 1 : id))
                .toList());
        declareOnly(KindSchema.of("User")
                .withIndex(Index.of("User", Sort.asc("name")).asUnique()));
        assertThatThrownBy(datastore::awaitIndexes).isInstanceOf(ConstraintException.class);

        datastore.putAll(List.of(user(700, 700), user(2, -2), user(699, -699)));
        datastore.awaitIndexes();
        Soundness.assertSound(datastore);
        assertThatThrownBy(() -> datastore.put(user(701, 1))).isInstanceOf(ConstraintException.class);
    }

    @Test
    void theLargeStepsOfAnIdleStoreMissNoEntity() {
        datastore.putAll(LongStream.rangeClosed(1, 9_000)
                .mapToObj(id -> user(id, id * 7_919 % 9_000))
                .toList());
        declareOnly(KindSchema.of("User").withIndex(Index.of("User", Sort.asc("name"))));

        datastore.awaitIndexes();

        assertThat(datastore.list(Query.kind("User").orderBy(Sort.asc("name"))))
                .map(user -> user.getLong("name"))
                .isEqualTo(LongStream.range(0, 9_000).boxed().toList());
        Soundness.assertSound(datastore);
    }

    @Test
    void anotherProcessTakesOverABuildThatItHearsOf() {
        datastore.putAll(
                LongStream.rangeClosed(1, 700).mapToObj(id -> user(id, id)).toList());
        try (Datastore other = store.open()) {
            declareOnly(KindSchema.of("User").withIndex(Index.of("User", Sort.asc("name"))));
            assertThat(datastore.indexes()).extracting(IndexStatus::state).containsExactly(IndexStatus.State.BUILDING);
            assertThat(other.count(Query.kind("User").where(Filter.le("name", 10))))
                    .isEqualTo(10);
            Threads.await(() -> datastore.indexes().get(0).state() == IndexStatus.State.READY);
        }
        Soundness.assertSound(datastore);
    }

    @Test
    void aNewUnindexedReferenceIsKeptBeforeItsIndexIsFilled() {
        Key team = datastore.put(Entity.builder(Key.of("Team", 1)).build());
        datastore.put(Entity.builder(Key.of("User", 1)).build());
        declareOnly(KindSchema.of("User").withReference("name", "Team"));
        datastore.put(user(2, team));
        assertThatThrownBy(() -> datastore.delete(team)).isInstanceOf(ConstraintException.class);
    }

    @Test
    void anIndexThatCannotBeFilledHoldsUpNoOther() {
        List<Long> many = LongStream.range(0, 500).boxed().toList();
        datastore.put(
                Entity.builder(Key.of("User", 1)).set("a", many).set("b", many).build());
        Index modest = Index.of("User", Sort.asc("a"), Sort.asc("c"));
        datastore.declare(Index.of("User", Sort.asc("a"), Sort.asc("b")), modest);
        Threads.await(() ->
                Engine.catalogsOf(datastore).latest().kind("User").index(modest).state() == IndexStatus.State.READY);
        assertThatThrownBy(datastore::awaitIndexes).hasMessageContaining("User(1) would have more than");

        datastore.put(Entity.builder(Key.of("User", 1)).set("a", many).build());
        datastore.awaitIndexes();
        Soundness.assertSound(datastore);
    }
}
