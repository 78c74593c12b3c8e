package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** In the default mode every query equals a plain filter and sort, whichever indexes exist. */
class QueryModelTest {
    private static final int SEEDS = Integer.getInteger("kindred.test.seeds", 8);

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

    private static void run(Datastore datastore, int seed) {
        RandomData data = new RandomData(seed);
        Map<Key, Entity> model = new HashMap<>();
        List<Index> indexes = new ArrayList<>();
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
        List<Key> expected = QueryModel.answer(model, query);
        String story = "seed " + seed + ": " + query + " by " + store.explain(query);
        assertThat(keys(store.list(query))).as(story).isEqualTo(expected);
        assertThat(store.count(query)).as(story).isEqualTo(expected.size());

        Query window = query.keysOnly().offset(data.below(5)).limit(data.below(8));
        assertThat(keys(store.list(window))).as(story).isEqualTo(QueryModel.answer(model, window));

        List<Key> paged = new ArrayList<>();
        int size = 1 + data.below(15);
        Page<Entity> page = null;
        do {
            page = store.page(
                    query, size, page == null ? null : Cursor.parse(page.next().toString()));
            paged.addAll(keys(page.items()));
        } while (page.hasMore() && paged.size() <= expected.size());
        assertThat(paged).as("paged, " + story).isEqualTo(expected);
    }

    private static List<Key> keys(List<Entity> entities) {
        return entities.stream().map(Entity::key).toList();
    }
}
