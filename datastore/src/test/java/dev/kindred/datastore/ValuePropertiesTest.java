package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValuePropertiesTest extends OnEachStore {
    private RandomValues random() {
        return new RandomValues(backend.name().hashCode());
    }

    @Test
    void encodedOrderEqualsValueOrder() {
        List<Object> values = Stream.generate(random()::single).limit(400).toList();
        for (Object a : values) {
            for (Object b : values) {
                assertThat(Integer.signum(Values.compare(a, b)))
                        .as(() -> a + " against " + b)
                        .isEqualTo(Integer.signum(ValueOrder.compare(a, b)));
            }
        }
    }

    @Test
    void indexesFindAndOrderEveryValue() {
        RandomValues random = random();
        List<Entity> entities = IntStream.rangeClosed(1, 300)
                .mapToObj(id -> entity(Key.of("K", id), "v", random.single()))
                .toList();
        datastore.putAll(entities);
        Comparator<Entity> ascending = Comparator.comparing(entity -> entity.get("v"), ValueOrder::compare);
        Query all = Query.kind("K");

        assertThat(datastore.list(all.orderBy(Sort.asc("v"))))
                .isEqualTo(entities.stream().sorted(ascending).toList());
        assertThat(datastore.list(all.orderBy(Sort.desc("v"))))
                .isEqualTo(entities.stream().sorted(ascending.reversed()).toList());
        for (Entity probe : entities.subList(0, 30)) {
            assertThat(datastore.list(all.where(Filter.eq("v", probe.get("v")))))
                    .isEqualTo(entities.stream()
                            .filter(other -> ascending.compare(other, probe) == 0)
                            .toList());
            assertThat(datastore.count(all.where(Filter.gt("v", probe.get("v")))))
                    .isEqualTo(entities.stream()
                            .filter(other -> ascending.compare(other, probe) > 0)
                            .count());
        }
    }

    @Test
    void everyValueComesBackExactly() {
        RandomValues random = random();
        List<Entity> entities = IntStream.rangeClosed(1, 400)
                .mapToObj(id -> Entity.builder(random.key().child("K", id))
                        .set("v", random.any(3))
                        .setUnindexed("w", random.any(3))
                        .build())
                .toList();
        List<Key> keys = datastore.putAll(entities);
        reopen(settings());

        assertThat(datastore.getAll(keys).values()).containsExactlyElementsOf(entities);
    }

    @Test
    void largeBodiesComeBackAndLeaveNothingBehind() {
        byte[] noise = new byte[3 << 20];
        new Random(1).nextBytes(noise);
        Key key = Key.of("K", 1);
        for (Object value : List.of(
                noise,
                "text ".repeat(1_000_000),
                Arrays.copyOf(noise, 300_000),
                Arrays.copyOf(noise, 32_760),
                "short",
                noise)) {
            Entity entity = entity(key, "v", value, "n", 1);
            datastore.put(entity);

            assertThat(datastore.get(key)).contains(entity);
            assertThat(datastore.list(
                            Query.kind("K").where(Filter.eq("v", value)).orderBy(Sort.desc("n"))))
                    .containsExactly(entity);
        }
        datastore.delete(key);
        datastore.close();
        assertThat(store.dataRows()).isEmpty();
    }
}
