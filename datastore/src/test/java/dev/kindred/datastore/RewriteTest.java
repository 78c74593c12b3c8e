package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Changing many entities, and the types that they hold. */
@ParameterizedClass
@EnumSource(Backend.class)
class RewriteTest {
    private static final Query ALL = Query.kind("Item");
    private final TestStore store;
    private final Datastore datastore;

    RewriteTest(Backend backend) {
        store = backend.create();
        datastore = store.open();
        datastore.putAll(LongStream.rangeClosed(1, 500)
                .mapToObj(id -> Entity.builder(Key.of("Item", id))
                        .set("n", id)
                        .set("hits", 0)
                        .build())
                .toList());
    }

    @AfterEach
    void close() {
        try (store;
                datastore) {
            datastore.awaitIndexes();
            Soundness.assertSound(datastore);
        }
    }

    private static Entity plus(Entity item, String name, long amount) {
        return item.with(name, item.getLong(name) + amount);
    }

    private long sum(String name) {
        return datastore.list(ALL).stream()
                .mapToLong(item -> item.getLong(name))
                .sum();
    }

    @Test
    void anEntityThatStillMatchesIsChangedOnce() {
        RewriteProgress progress = datastore.rewrite(
                ALL.where(Filter.gt("n", 100)), item -> item.key().id() == 200 ? item : plus(item, "n", 1000));
        assertThat(progress).isEqualTo(new RewriteProgress(400, 399, true));
        assertThat(sum("n")).isEqualTo(500 * 501 / 2 + 399_000);
    }

    @Test
    void aNamedRewriteResumesAndLosesNoOtherWrite() {
        List<Long> heard = new ArrayList<>();
        assertThatThrownBy(() -> datastore.rewrite(
                        "raise",
                        ALL,
                        item -> {
                            if (item.key().id() == 333) {
                                throw new ArithmeticException();
                            }
                            return plus(item, "n", 1000);
                        },
                        progress -> heard.add(progress.seen())))
                .isInstanceOf(ArithmeticException.class);
        assertThat(heard).containsExactly(200L);
        assertThatThrownBy(() -> datastore.rewrite("raise", ALL.where(Filter.gt("n", 1)), item -> item, progress -> {}))
                .hasMessageContaining("Resume it with that query");

        AtomicInteger roles = new AtomicInteger();
        Threads.run(4, () -> {
            if (roles.incrementAndGet() % 2 == 0) {
                datastore.rewrite("raise", ALL, item -> plus(item, "n", 1000), progress -> {});
                return;
            }
            for (long id = 201; id <= 500; id += 6) {
                Key key = Key.of("Item", id);
                datastore.runInTransaction(
                        transaction -> transaction.put(plus(transaction.get(key).orElseThrow(), "hits", 1)));
            }
        });
        assertThat(datastore.rewrite("raise", ALL, item -> plus(item, "n", 1), progress -> {}))
                .isEqualTo(new RewriteProgress(500, 500, true));
        assertThat(sum("n")).isEqualTo(500 * 501 / 2 + 500_000);
        assertThat(sum("hits")).isEqualTo(100);
    }

    @Test
    void mistakesAreRefused() {
        assertThatThrownBy(() -> datastore.rewrite(ALL.orderBy(Sort.asc("n")), item -> item))
                .hasMessageContaining("only a kind, an ancestor and filters");
        assertThatThrownBy(() -> datastore.rewrite(ALL, item -> item.withKey(Key.of("Other", 1))))
                .hasMessageContaining("another key for Item(1)");
    }

    @Test
    void numbersOfADeclaredTypeCompareByValueFromAnIndex() {
        datastore.declare(
                List.of(KindSchema.of("Item").withType("n", Double.class).withIndex(Index.of("Item", Sort.asc("n")))));
        datastore.put(Entity.builder(Key.of("Item", 501)).set("n", 2.5).build());
        Query low = ALL.where(Filter.lt("n", 4)).where(Filter.gt("n", 1.5)).orderBy(Sort.asc("n"));
        assertThat(datastore.list(low)).extracting(item -> item.get("n")).containsExactly(2L, 2.5, 3L);
        datastore.awaitIndexes();
        assertThat(datastore.list(low)).extracting(item -> item.get("n")).containsExactly(2L, 2.5, 3L);
        assertThat(datastore.explain(low).entitiesRead()).isEqualTo(3);
    }

    @Test
    void aValueOfAnotherTypeFailsFiltersUntilItIsRewritten() {
        datastore.put(Entity.builder(Key.of("Item", 7)).set("n", "7").build());
        datastore.declare(List.of(KindSchema.of("Item").withType("n", Long.class)));
        Query low = ALL.where(Filter.lt("n", 10));
        assertThatThrownBy(() -> datastore.count(low))
                .hasMessageContaining("Property 'n' of Item(7) holds a String where a Long is declared");
        assertThat(datastore.count(ALL.where(Filter.eq("hits", 0)))).isEqualTo(499);

        datastore.rewrite(
                ALL, item -> item.get("n") instanceof String text ? item.with("n", Long.valueOf(text)) : item);
        assertThat(datastore.count(low)).isEqualTo(9);
        Threads.await(() -> !Engine.catalogsOf(datastore)
                .refresh()
                .kind("Item")
                .property("n")
                .hasHeld(ValueType.STRING));
        assertThat(datastore.explain(low).entitiesRead()).isEqualTo(9);

        datastore.put(Entity.builder(Key.of("Item", 8)).set("n", "8").build());
        assertThatThrownBy(() -> datastore.count(low)).hasMessageContaining("Item(8) holds a String");
    }
}
