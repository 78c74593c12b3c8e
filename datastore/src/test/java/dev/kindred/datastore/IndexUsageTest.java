package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the store remembers of the indexes that are used and lacked, and of conflicts. */
class IndexUsageTest {
    private static final Index BY_AUTHOR = Index.of("Post", Sort.asc("author"), Sort.desc("likes"));
    private static final Query BEST =
            Query.kind("Post").where(Filter.eq("author", 1)).orderBy(Sort.desc("likes"));

    private final TestStore store = Backend.MEMORY.create();

    @BeforeEach
    void post() {
        try (Datastore datastore = store.open()) {
            datastore.putAll(LongStream.rangeClosed(1, 50)
                    .mapToObj(id -> Entity.builder(Key.of("Post", id))
                            .set("author", id % 5)
                            .set("likes", id)
                            .set("a", List.of(1, 2))
                            .set("b", List.of(1, 2))
                            .build())
                    .toList());
        }
    }

    @Test
    void anotherProcessSeesWhatWasLackedUntilItIsDeclared() {
        long rows;
        try (Datastore datastore = store.open()) {
            assertThat(datastore.list(BEST)).hasSize(10).isEqualTo(datastore.list(BEST));
            Statistics counted = datastore.statistics();
            assertThat(List.of(counted.queries(), counted.queriesWithoutIndex(), counted.commits()))
                    .containsExactly(2L, 2L, 0L);
            rows = counted.entitiesRead() + counted.indexEntriesRead();
        }
        try (Datastore datastore = store.open()) {
            assertThat(datastore.indexSuggestions()).containsExactly(new IndexSuggestion(BY_AUTHOR, 2, rows));
            assertThat(BY_AUTHOR.toAnnotation())
                    .isEqualTo("@Table(indexes = @Index(columnList = \"author, likes desc\"))");
            datastore.declare(BY_AUTHOR);
            assertThat(datastore.indexSuggestions()).isEmpty();
        }
    }

    @Test
    void anIndexIsListedWithItsLastUseAndDroppedOnRequest() {
        try (Datastore datastore = store.open()) {
            datastore.declare(BY_AUTHOR, Index.of("Post", Sort.asc("likes")).asUnique());
            datastore.awaitIndexes();
        }
        try (Datastore datastore = store.open()) {
            assertThat(datastore.indexes()).noneMatch(index -> index.isUnusedSince(Instant.now()));
            assertThat(datastore.indexes())
                    .filteredOn(index -> index.isUnusedSince(Instant.now().plus(Duration.ofHours(2))))
                    .extracting(IndexStatus::index)
                    .containsExactly(BY_AUTHOR);
            datastore.dropIndex(BY_AUTHOR);
            assertThat(datastore.list(BEST)).hasSize(10);
            datastore.awaitIndexes();
            assertThat(datastore.indexes()).hasSize(1);
            assertThatThrownBy(() -> datastore.dropIndex(BY_AUTHOR)).hasMessageContaining("There is no index");
            Soundness.assertSound(datastore);
        }
    }

    @Test
    void autoBuildsWhatRecursUnlessItWouldMultiplyLists() {
        try (Datastore datastore = Datastore.open(store.url(), Settings.from(Map.of("kindred.indexes", "auto")))) {
            for (int i = 0; i < 3; i++) {
                assertThat(datastore.indexes()).isEmpty();
                assertThat(datastore.list(
                                Query.kind("Post").where(Filter.eq("a", 1)).orderBy(Sort.asc("b"))))
                        .hasSize(50);
                assertThat(datastore.list(BEST)).hasSize(10);
            }
            Threads.await(() -> datastore.explain(BEST).indexes().equals(List.of(BY_AUTHOR)));
            assertThat(datastore.indexes()).extracting(IndexStatus::index).containsExactly(BY_AUTHOR);
        }
    }

    @Test
    void anIndexWithMoreColumnsServesACount() {
        try (Datastore datastore = store.open()) {
            datastore.declare(
                    List.of(KindSchema.of("Note").withIndex(Index.of("Note", Sort.asc("author"), Sort.desc("tags")))));
            for (long id = 1; id <= 9; id++) {
                datastore.put(Entity.builder(Key.of("Note", id))
                        .setUnindexed("author", id % 3)
                        .build());
            }
            Query mine = Query.kind("Note").where(Filter.eq("author", 1));
            datastore.put(datastore.get(Key.of("Note", 1)).orElseThrow().with("tags", "a"));
            assertThat(datastore.count(mine)).isEqualTo(3);
            assertThat(datastore.explain(mine.inAnyOrder().keysOnly()).entitiesRead())
                    .isZero();
            datastore.put(datastore.get(Key.of("Note", 1)).orElseThrow().with("tags", List.of("a", "b")));
            assertThat(datastore.count(mine)).isEqualTo(3);
        }
    }

    @Test
    void aUniqueIndexNamesTheEntitiesThatBreakIt() {
        try (Datastore datastore = store.open()) {
            assertThatThrownBy(() -> datastore.declare(
                            Index.of("Post", Sort.asc("author")).asUnique()))
                    .hasMessageContaining("Post(1) and Post(6), Post(2) and Post(7)");
        }
    }

    @Test
    void aPropertyWithoutAnIndexGuardsItsTargetsOnceItIsAReference() {
        try (Datastore datastore = Datastore.open(store.url(), Settings.DEFAULTS.withBackgroundWrites(false))) {
            KindSchema notes = KindSchema.of("Note").withIndexOnDemand("post");
            datastore.declare(List.of(notes));
            datastore.put(Entity.builder(Key.of("Note", 1))
                    .set("post", Key.of("Post", 1))
                    .build());
            datastore.declare(List.of(notes.withReference("post", "Post")));
            assertThat(datastore.indexes()).map(IndexStatus::state).containsExactly(IndexStatus.State.READY);
            assertThatThrownBy(() -> datastore.delete(Key.of("Post", 1))).isInstanceOf(ConstraintException.class);
        }
    }

    @Test
    void conflictsAreCountedByGroup() {
        Key post = Key.of("Post", 1);
        try (Datastore datastore = store.open();
                Transaction late = datastore.begin()) {
            late.put(late.get(post).orElseThrow().with("likes", 0));
            datastore.delete(post);
            assertThatThrownBy(late::commit).isInstanceOf(ConflictException.class);
            assertThat(List.of(
                            datastore.statistics().commits(),
                            datastore.statistics().conflicts()))
                    .containsExactly(1L, 1L);
        }
        try (Datastore datastore = store.open()) {
            assertThat(datastore.conflictsByGroup()).isEqualTo(Map.of(post, 1L));
        }
    }
}
