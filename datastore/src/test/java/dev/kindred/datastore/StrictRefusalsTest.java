package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case is refused in strict mode before any store is asked, and works in the default mode. */
class StrictRefusalsTest {
    private static final Query ALL = Query.kind("K");
    private static final Key KEY = Key.of("K", 1);

    private final String url = Backend.MEMORY.create().url();
    private final Datastore strict = Datastore.open(url, Settings.DEFAULTS.withStrict(true));
    private final Datastore lenient = Datastore.open(url);

    @AfterEach
    void close() {
        strict.close();
        lenient.close();
    }

    private static Filter in(String property, int count) {
        return Filter.in(property, IntStream.range(0, count).boxed().toList());
    }

    static Stream<Query> refusedQueries() {
        return Stream.of(
                ALL.where(Filter.gt("a", 0)).where(Filter.ne("b", 0)),
                ALL.where(Filter.gt("a", 0)).where(Filter.ge(Query.KEY, KEY)),
                ALL.where(Filter.gt("a", 0)).orderBy(Sort.asc("b")),
                ALL.where(Filter.eq("a", 1)).project("a"),
                ALL.where(Filter.gt("a", 0)).project("b").distinct(),
                ALL.where(in("a", 31)).orderBy(Sort.asc("b")),
                ALL.where(in("a", 6)).where(in("b", 6)).orderBy(Sort.asc(Query.KEY)),
                ALL.where(new Filter.Or(
                        IntStream.range(0, 31).mapToObj(i -> Filter.eq("a", i)).toList())),
                ALL.where(in("a", 2)).orderBy(Sort.asc("b")).keysOnly(),
                Query.anyKind().orderBy(Sort.desc(Query.KEY)),
                Query.kind(Metadata.KIND).orderBy(Sort.desc(Query.KEY)));
    }

    @ParameterizedTest
    @MethodSource
    void refusedQueries(Query query) {
        lenient.put(OnEachStore.entity(KEY, "a", 1, "b", 1));

        assertThatThrownBy(() -> strict.list(query))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("strict mode");
        assertThatThrownBy(() -> strict.count(query)).isInstanceOf(IllegalArgumentException.class);
        assertThat(lenient.list(query)).hasSize(1);
    }

    @Test
    void splitQueriesHaveNoCursorButMayBeLongWhereNothingIsMerged() {
        lenient.put(OnEachStore.entity(KEY, "a", 1));
        for (Query query : List.of(
                ALL.where(in("a", 200)), ALL.where(in("a", 31)).orderBy(Sort.asc("a")), ALL.where(Filter.ne("a", 0)))) {
            try (Results results = strict.run(query)) {
                assertThat(results).toIterable().hasSize(1);
                assertThat(results.cursor()).isNull();
            }
            assertThatThrownBy(() -> strict.page(query, 5, null))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContainingAll("no cursor", "offset");
            assertThatThrownBy(() -> strict.list(
                            query.startAt(lenient.page(query, 1, null).next())))
                    .hasMessageContaining("no cursor");
        }
    }

    @Test
    void equalAlternativesAreOneSubQuery() {
        Query query = ALL.where(Filter.or(Filter.le("a", 0), Filter.le("a", 0)))
                .orderBy(Sort.desc("a"))
                .keysOnly();

        assertThat(strict.page(query, 1, null).next()).isNotNull();
    }

    @Test
    void aMissingIndexIsNamedAndThenServes() {
        Map<Query, String> needs = Map.of(
                ALL.under(KEY).orderBy(Sort.desc("a")), "K(ancestor, a desc)",
                ALL.where(Filter.eq("b", 1)).where(Filter.gt("a", 0)), "K(b, a)",
                ALL.where(Filter.eq("a", 1)).where(Filter.ge("a", 1)), "K(a, a)",
                ALL.orderBy(Sort.desc(Query.KEY)), "K(__key__ desc)",
                ALL.where(Filter.eq("c", 1)).project("b", "a"), "K(c, a, b)");
        lenient.put(OnEachStore.entity(KEY, "a", 1, "b", 1, "c", 1));
        try (Datastore answering = Datastore.open(url, strict.settings().withRequireIndexes(false))) {
            needs.keySet().forEach(query -> assertThat(answering.list(query)).hasSize(1));
        }

        needs.forEach((query, index) -> {
            assertThatThrownBy(() -> strict.list(query))
                    .hasMessageContaining(index)
                    .isInstanceOfSatisfying(MissingIndexException.class, e -> lenient.declare(e.index()));
            assertThat(strict.list(query)).hasSize(1);
        });
    }

    @Test
    void indexesWithOneEndingShareTheEqualities() {
        strict.declare(Index.of("K", Sort.asc("a"), Sort.desc("s")), Index.of("K", Sort.asc("b"), Sort.desc("s")));
        strict.putAll(List.of(
                OnEachStore.entity(KEY, "a", 1, "b", 1, "s", 1), OnEachStore.entity(Key.of("K", 2), "a", 1, "b", 1)));
        Query both = ALL.where(Filter.eq("a", 1)).where(Filter.eq("b", 1));

        assertThat(strict.list(both.orderBy(Sort.desc("s")).keysOnly())).containsExactly(OnEachStore.entity(KEY));
        assertThat(strict.explain(both.orderBy(Sort.desc("s"))).plan()).contains("zigzag");
        assertThatThrownBy(() -> strict.list(both.orderBy(Sort.asc("s")))).isInstanceOf(MissingIndexException.class);
    }

    /** Each gives an entity that is at the limit for 0, and just past it for 1. */
    static Stream<IntFunction<Entity>> limits() {
        return Stream.of(
                over -> OnEachStore.entity(KEY, "v", "é".repeat(750) + "x".repeat(over)),
                over -> OnEachStore.entity(KEY, "v", List.of(1, new byte[1_500 + over])),
                over -> OnEachStore.entity(KEY, "v", new Tagged(2, "x".repeat(2_083 + over), true)),
                over -> Entity.builder(KEY)
                        .setUnindexed("v", new byte[1_048_487 + over])
                        .build(),
                over -> Entity.builder(KEY)
                        .setUnindexed("v", List.of(new byte[500_000], new byte[548_000 + 1_000 * over]))
                        .build(),
                over -> OnEachStore.entity(Key.of("K", "n".repeat(1_500 + over))),
                over -> OnEachStore.entity(
                        KEY, "v", IntStream.range(0, 20_000 + over).boxed().toList()),
                over -> OnEachStore.entity(Stream.iterate(KEY, key -> key.child("K", 1))
                        .skip(99 + over)
                        .findFirst()
                        .orElseThrow()),
                over -> OnEachStore.entity(
                        KEY,
                        "v",
                        Stream.iterate(
                                        EmbeddedEntity.builder().build(),
                                        inner -> EmbeddedEntity.builder()
                                                .set("e", inner)
                                                .build())
                                .skip(19 + over)
                                .findFirst()
                                .orElseThrow()));
    }

    @ParameterizedTest
    @MethodSource
    void limits(IntFunction<Entity> entity) {
        assertThat(strict.get(strict.put(entity.apply(0)))).contains(entity.apply(0));
        assertThatThrownBy(() -> strict.put(entity.apply(1)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("Strict mode allows");
        assertThat(lenient.get(lenient.put(entity.apply(1)))).contains(entity.apply(1));
    }
}
