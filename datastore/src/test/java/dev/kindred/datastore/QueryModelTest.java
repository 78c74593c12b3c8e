package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** In the default mode every query equals a plain filter and sort, whichever indexes exist. */
class QueryModelTest {
    private static final int SEEDS = Integer.getInteger("kindred.test.seeds", 5);

    @ParameterizedTest
    @EnumSource(Backend.class)
    void queriesEqualTheModel(Backend backend) {
        for (int seed = 0; seed < (backend == Backend.MEMORY ? SEEDS : 1); seed++) {
            try (TestStore store = backend.create();
                    Datastore datastore = store.open()) {
                run(datastore, seed);
            }
        }
    }

    /** Queries find a transaction's writes through lookups, which each further write makes stale. */
    @Test
    void soDoQueriesBetweenTheWritesOfOneTransaction() {
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomData data = new RandomData(seed);
            Map<Key, Entity> model = new HashMap<>();
            try (TestStore store = Backend.MEMORY.create();
                    Datastore datastore = store.open()) {
                datastore.declare(List.of(KindSchema.of("K").withDefault(RandomData.WITH_DEFAULT, RandomData.DEFAULT)));
                try (Transaction transaction = datastore.begin()) {
                    for (int step = 0; step < 150; step++) {
                        Entity entity = data.entity();
                        model.put(transaction.put(entity), entity);
                        if (step % 4 == 0) {
                            Key key = data.key();
                            transaction.delete(key);
                            model.remove(key);
                        }
                        Query query =
                                data.query(List.of()).offset(data.below(3)).limit(data.below(5));
                        assertThat(transaction.list(query))
                                .as("seed %d: %s", seed, query)
                                .isEqualTo(QueryModel.answer(model.values(), query));
                    }
                }
            }
        }
    }

    /** Plans and decoded entities are kept, and must not outlive what they rest on. */
    @Test
    void soDoQueriesOfOneShapeAsValuesAndDataChange() {
        RandomData data = new RandomData(2);
        Map<Key, Entity> model = new HashMap<>();
        try (TestStore store = Backend.MEMORY.create();
                Datastore datastore = store.open()) {
            for (int round = 0; round < 60; round++) {
                // The ids collide in a hash table, and later rounds bring entities without the property, or with a
                // list.
                Object n = round > 40 ? List.of(data.below(3), data.below(3)) : (Object) data.below(3);
                List<Entity> twins = Stream.of(1L + data.below(9), 1L + data.below(9) + (1 << 20))
                        .map(id -> Entity.builder(Key.of("K", id)).set("a", 1))
                        .map(
                                round / 10 == 2
                                        ? Entity.Builder::build
                                        : builder -> builder.set("n", n).build())
                        .toList();
                datastore.putAll(twins);
                twins.forEach(entity -> model.put(entity.key(), entity));
                if (round == 30) {
                    datastore.declare(Index.of("K", Sort.asc("a"), Sort.desc("n")));
                    datastore.awaitIndexes();
                }
                for (Long value : Arrays.asList(2L, 0L, null)) {
                    for (Query query : List.of(
                            Query.kind("K").where(Filter.eq("n", value)),
                            Query.kind("K").where(Filter.ge("n", value)).orderBy(Sort.desc("n")),
                            Query.kind("K")
                                    .where(Filter.eq("a", value == null ? 1 : value))
                                    .orderBy(Sort.desc("n")))) {
                        List<Entity> expected = QueryModel.answer(model.values(), query);
                        assertThat(datastore.list(query))
                                .as("round %d: %s", round, query)
                                .isEqualTo(expected);
                        assertThat(datastore.count(query))
                                .as("round %d: %s", round, query)
                                .isEqualTo(expected.size());
                    }
                }
            }
        }
    }

    /** The store counts and skips these by itself, unless ties, lists or long values are in the way. */
    @ParameterizedTest
    @EnumSource(Backend.class)
    void soDoCountsAndDeepOffsets(Backend backend) {
        RandomData data = new RandomData(1);
        List<Entity> model = IntStream.rangeClosed(1, 400)
                .mapToObj(id -> data.entity()
                        .withKey(Key.of("K", id))
                        .with("n", data.below(150))
                        .with("long", "x".repeat(100 + data.below(40)) + data.below(9)))
                .toList();
        Query all = Query.kind("K");
        List<Query> queries = new ArrayList<>(List.of(
                all.where(Filter.eq("list", 1)),
                all.where(Filter.gt("list", 0)).orderBy(Sort.asc("list")),
                all.where(Filter.gt("n", 20)).where(Filter.le("n", 120)).orderBy(Sort.asc("n")),
                all.where(Filter.lt("long", "x".repeat(135) + 5)).orderBy(Sort.desc("long")),
                all.where(Filter.gt("long", "x".repeat(105))).orderBy(Sort.asc("long"))));
        for (boolean descending : List.of(false, true)) {
            Sort byKey = new Sort(Query.KEY, descending);
            queries.add(all.orderBy(byKey));
            for (Sort sort :
                    List.of(Sort.asc("n"), Sort.desc("n"), Sort.desc("a"), Sort.asc("long"), Sort.desc("long"))) {
                queries.add(all.orderBy(sort, byKey));
                queries.add(all.where(Filter.eq("b", 1)).orderBy(sort, byKey));
            }
        }
        try (TestStore store = backend.create();
                Datastore datastore = store.open()) {
            datastore.declare(Index.of("K", Sort.asc("b"), Sort.desc("n")));
            datastore.putAll(model);
            datastore.awaitIndexes();
            for (Query query : queries) {
                List<Entity> expected = QueryModel.answer(model, query);
                assertThat(datastore.count(query)).as("%s", query).isEqualTo(expected.size());
                for (int offset : List.of(50 + data.below(40), data.below(400), expected.size(), 500)) {
                    Query window = query.offset(offset).limit(3);
                    assertThat(datastore.list(window)).as("%s", window).isEqualTo(QueryModel.answer(model, window));
                    assertThat(datastore.list(query.startAt(cursorAfter(datastore, query, offset))
                                    .limit(3)))
                            .as("after %s", window)
                            .isEqualTo(QueryModel.answer(model, window));
                }
            }
            Explanation deep =
                    datastore.explain(all.orderBy(Sort.desc("n")).offset(350).limit(3));
            assertThat(deep.indexEntriesRead()).isLessThan(50);
        }
    }

    private static void run(Datastore datastore, int seed) {
        RandomData data = new RandomData(seed);
        Map<Key, Entity> model = new HashMap<>();
        List<Index> indexes = new ArrayList<>();
        datastore.declare(List.of(KindSchema.of("K").withDefault(RandomData.WITH_DEFAULT, RandomData.DEFAULT)));
        for (int round = 0; round < 6; round++) {
            indexes.add(data.index());
            datastore.declare(indexes.toArray(Index[]::new));
            try (Transaction transaction = datastore.begin()) {
                for (int i = 0; i < 40; i++) {
                    Entity entity = data.entity();
                    model.put(transaction.put(entity), entity);
                }
                for (int i = 0; i < 8; i++) {
                    Key key = data.key();
                    transaction.delete(key);
                    model.remove(key);
                }
                for (int i = 0; i < 8; i++) {
                    check(transaction, model.values(), data.query(indexes), data, seed);
                }
                transaction.commit();
            }
            for (int i = 0; i < 30; i++) {
                if (i == 5) {
                    datastore.awaitIndexes();
                }
                check(datastore, model.values(), data.query(indexes), data, seed);
            }
        }
    }

    private static void check(Operations store, Collection<Entity> model, Query query, RandomData data, int seed) {
        List<Entity> expected = QueryModel.answer(model, query);
        String story = "seed " + seed + ": " + query + " by " + store.explain(query);
        assertThat(store.list(query)).as(story).isEqualTo(expected);
        assertThat(store.count(query)).as(story).isEqualTo(expected.size());

        Query window = (query.projection().isEmpty() ? query.keysOnly() : query)
                .offset(data.below(5))
                .limit(data.below(8));
        assertThat(store.list(window)).as(story).isEqualTo(QueryModel.answer(model, window));

        List<Entity> paged = new ArrayList<>();
        int size = 1 + data.below(15);
        Page<Entity> page = null;
        do {
            page = store.page(
                    query, size, page == null ? null : Cursor.parse(page.next().toString()));
            paged.addAll(page.items());
        } while (page.hasMore() && paged.size() <= expected.size());
        assertThat(paged).as("paged, " + story).isEqualTo(expected);
        checkCursors(store, query, expected, data, story);
    }

    private static void checkCursors(
            Operations store, Query query, List<Entity> expected, RandomData data, String story) {
        int to = data.below(expected.size() + 1);
        int from = data.below(to + 1);
        Query between = query.startAt(cursorAfter(store, query, from)).endAt(cursorAfter(store, query, to));
        assertThat(store.list(between)).as("between cursors, " + story).isEqualTo(expected.subList(from, to));
        // An entity with a list stands elsewhere in the opposite order.
        List<String> sorted = query.sorts().stream().map(Sort::property).toList();
        if (sorted.contains(Query.KEY)
                && query.projection().isEmpty()
                && Collections.disjoint(sorted, List.of("text", "list", "e.x"))) {
            List<Entity> before = new ArrayList<>(expected.subList(0, to));
            Collections.reverse(before);
            assertThat(store.list(query.reversed().startAt(between.end())))
                    .as("reversed, " + story)
                    .isEqualTo(before);
        }
    }

    private static Cursor cursorAfter(Operations store, Query query, int count) {
        try (Results results = store.run(query.offset(count).limit(0))) {
            return results.cursor();
        }
    }
}
