package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries read no more than their indexes and the sizes of their ranges call for, and give the same whatever they read. */
class PlanChoiceTest {
    private static final Query ALL = Query.kind("K");

    private final TestStore store = Backend.MEMORY.create();
    private final Datastore datastore = store.open();

    @AfterEach
    void close() {
        datastore.close();
        store.close();
    }

    private void fill(int count, BiConsumer<Long, Entity.Builder> properties) {
        datastore.putAll(LongStream.rangeClosed(1, count)
                .mapToObj(id -> {
                    Entity.Builder entity = Entity.builder(Key.of("K", id));
                    properties.accept(id, entity);
                    return entity.build();
                })
                .toList());
    }

    private static List<String> values(List<Entity> entities, String property) {
        return entities.stream()
                .map(entity -> entity.key() + " " + entity.get(property))
                .toList();
    }

    @Test
    void anIndexGivesEveryTypeBackAsTheEntityHasIt() {
        RandomValues random = new RandomValues(1);
        Map<String, List<Object>> byType = Stream.generate(random::single)
                .filter(Objects::nonNull)
                .limit(1_500)
                .collect(Collectors.groupingBy(value -> value.getClass().getSimpleName()));
        Set<String> unread = new TreeSet<>();
        byType.forEach((kind, values) -> {
            datastore.declare(List.of(KindSchema.of(kind)
                    .withSingleValue("v")
                    .withIndex(Index.of(kind, Sort.asc("group"), Sort.desc("v")))));
            datastore.put(
                    Entity.builder(Key.of(kind, "missing")).set("group", 1).build());
            datastore.putAll(values.stream()
                    .map(value -> Entity.builder(Key.incomplete(kind))
                            .set("group", 1)
                            .set("v", value)
                            .build())
                    .toList());
            Query query = Query.kind(kind).where(Filter.eq("group", 1)).orderBy(Sort.desc("v"));
            List<Entity> whole = datastore.list(query);
            for (Query part : List.of(query.needing(Set.of("v")), query.project("v"))) {
                assertThat(datastore.list(part))
                        .map(entity -> entity.get("v"))
                        .isEqualTo(whole.stream().map(entity -> entity.get("v")).toList());
                if (datastore.explain(part).entitiesRead() < values.size()) {
                    unread.add(kind);
                }
            }
        });
        assertThat(unread)
                .containsExactly(
                        "Boolean",
                        "Double",
                        "Instant",
                        "Key",
                        "LocalDate",
                        "LocalDateTime",
                        "LocalTime",
                        "Long",
                        "String",
                        "UUID");
    }

    @Test
    void filtersSortsAndSumsComeFromAnIndexThatHoldsTheirProperties() {
        datastore.declare(List.of(KindSchema.of("K")
                .withSingleValue("b")
                .withSingleValue("other")
                .withIndex(Index.of("K", Sort.asc("a"), Sort.asc("b"), Sort.asc("c")))));
        fill(
                300,
                (id, entity) -> entity.set("a", id % 10)
                        .setUnindexed("b", id)
                        .setUnindexed("c", id % 7)
                        .set("other", id));
        Query mine = ALL.where(Filter.eq("a", 3));
        for (Query query : List.of(
                mine.inAnyOrder(),
                mine.orderBy(Sort.desc("c")),
                mine.where(Filter.eq("c", 2)).orderBy(Sort.asc("b")))) {
            Query needing = query.needing(Set.of("b"));
            assertThat(values(datastore.list(needing), "b")).isEqualTo(values(datastore.list(query), "b"));
        }
        assertThat(datastore.explain(mine.inAnyOrder().needing(Set.of("b"))).entitiesRead())
                .isZero();
        assertThat(datastore
                        .explain(mine.orderBy(Sort.asc("b"), Sort.asc("c")).needing(Set.of("b")))
                        .entitiesRead())
                .isZero();
        assertThat(datastore.explain(mine.inAnyOrder().needing(Set.of("other"))).entitiesRead())
                .isEqualTo(30);
        try (Results results = datastore.run(mine.inAnyOrder().needing(Set.of("b")))) {
            assertThat(results.whole(results.next()).get("other")).isEqualTo(3L);
        }
    }

    @Test
    void aScanThatSeveralCoresDecodeKeepsItsOrderAndSeesLaterWrites() {
        fill(9_000, (id, entity) -> entity.setUnindexed("b", -id));
        Query scan = ALL.needing(Set.of("b"));
        List<Long> expected =
                LongStream.rangeClosed(1, 9_000).mapToObj(id -> -id).collect(Collectors.toCollection(ArrayList::new));
        assertThat(datastore.list(scan)).map(entity -> entity.getLong("b")).isEqualTo(expected);

        datastore.put(Entity.builder(Key.of("K", 8_000)).setUnindexed("b", 0).build());
        datastore.delete(Key.of("K", 5_000));
        expected.set(7_999, 0L);
        expected.remove(4_999);

        assertThat(datastore.list(scan)).map(entity -> entity.getLong("b")).isEqualTo(expected);
    }

    @Test
    void theSmallestRangeIsReadAndALargeOneGivesWayToAScan() {
        fill(2_000, (id, entity) -> entity.set("a", id).set("b", -id).set("common", id % 2));
        for (boolean first : List.of(true, false)) {
            Explanation read = datastore.explain(ALL.where(Filter.gt("a", first ? 1_700 : 300))
                    .where(Filter.gt("b", first ? -2_001 : -301))
                    .orderBy(Sort.asc("common"), Sort.asc("a")));
            assertThat(read.indexes()).hasToString(first ? "[K(a)]" : "[K(b)]");
            assertThat(read.indexEntriesRead()).isEqualTo(300);
        }
        Query half = ALL.where(Filter.eq("common", 1));
        assertThat(datastore.explain(half).indexes()).isEmpty();
        assertThat(datastore.explain(half).suggestedIndex()).isNull();
        assertThat(datastore.list(half)).hasSize(1_000).isEqualTo(datastore.list(half.limit(5_000)));
        assertThat(datastore.explain(half.limit(10)).entitiesRead()).isEqualTo(10);
    }

    @Test
    void aLoopOfLookupsWithoutAnIndexScansOnlyAFewTimes() {
        fill(1_000, (id, entity) -> entity.setUnindexed("code", id % 500));
        try (Transaction transaction = datastore.begin()) {
            for (long code = 1; code < 400; code++) {
                assertThat(transaction.list(ALL.where(Filter.eq("code", code))))
                        .map(entity -> entity.key().id())
                        .containsExactly(code, code + 500);
            }
            transaction.delete(Key.of("K", 7));
            transaction.put(Entity.builder(Key.of("K", 8)).set("code", 7).build());
            assertThat(transaction.list(ALL.where(Filter.eq("code", 7))))
                    .map(entity -> entity.key().id())
                    .containsExactly(8L, 507L);
        }
        assertThat(datastore.statistics().entitiesRead()).isLessThan(7_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void repeatedAndPartialQueriesEqualTheModel(int seed) {
        RandomData data = new RandomData(seed);
        List<Index> indexes =
                Stream.generate(data::index).limit(seed == 1 ? 0 : 12).toList();
        KindSchema schema = KindSchema.of("K").withDefault(RandomData.WITH_DEFAULT, RandomData.DEFAULT);
        for (String name : List.of("a", "b", "text", "list", "sparse", "mixed", RandomData.WITH_DEFAULT)) {
            schema = schema.withIndexOnDemand(name);
        }
        datastore.declare(List.of(schema.withSingleValue("a").withSingleValue("b")));
        datastore.declare(indexes.toArray(Index[]::new));
        List<Entity> model = LongStream.rangeClosed(1, 900)
                .mapToObj(id -> data.entity().withKey(Key.of("K", id)))
                .toList();
        datastore.putAll(model);
        for (int i = 0; i < 40; i++) {
            Query query = data.query(indexes).limit(i % 2 == 0 ? 3 : Long.MAX_VALUE);
            List<Entity> expected = QueryModel.answer(model, query);
            try (Transaction transaction = datastore.begin()) {
                for (int run = 0; run < 6; run++) {
                    assertThat(transaction.list(query)).as("%s", query).isEqualTo(expected);
                }
                assertThat(values(transaction.list(query.needing(Set.of("b"))), "b"))
                        .as("%s", query)
                        .isEqualTo(values(expected, "b"));
            }
        }
    }

    @Test
    void anIndexThatComesDuringATransactionIsNoConflict() {
        Key top = Key.of("P", 1);
        datastore.declare(List.of(KindSchema.of("K").withIndexOnDemand("a").withIndexOnDemand("b")));
        for (long id = 1; id <= 3; id++) {
            datastore.put(
                    Entity.builder(top.child("K", id)).set("a", 1).set("b", -id).build());
        }
        try (Transaction transaction = datastore.begin()) {
            assertThat(transaction.list(
                            ALL.childrenOf(top).where(Filter.lt("b", 0)).inAnyOrder()))
                    .hasSize(3);
            datastore.declare(Index.of("K", Sort.asc("b")).byAncestor());
            datastore.awaitIndexes();
            datastore.put(Entity.builder(top.child("Other", 1)).build());
            transaction.put(Entity.builder(Key.of("Total", 1)).build());
            transaction.commit();
        }
        assertThat(datastore.get(Key.of("Total", 1))).isPresent();
    }
}
