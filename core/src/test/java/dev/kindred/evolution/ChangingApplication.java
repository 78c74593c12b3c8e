package dev.kindred.evolution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.ownership.DefaultText;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An application whose class keeps changing, beside a plain model of its data. The newest version and the one before it
 * both write and query. The steps follow from the seed, so a process that is killed goes on after the last one stored.
 */
final class ChangingApplication {
    private static final Key PROGRESS = Key.of("Progress", 1);
    private static final int ITEMS = 30;

    private final String url;
    private final Random random;

    /** By id and field number, each value as text. */
    private final Map<Long, Map<Integer, String>> model = new TreeMap<>();

    private final List<Generation> generations = new ArrayList<>(List.of(Generation.FIRST, Generation.FIRST));
    private final Map<Generation, EntityManagerFactory> running = new HashMap<>();
    private int compared;

    private ChangingApplication(String url, long seed) {
        this.url = url;
        this.random = new Random(seed);
    }

    /** Takes a URL, a seed and a count of steps, and prints each step that it has checked. */
    public static void main(String[] arguments) {
        run(arguments[0], Long.parseLong(arguments[1]), Integer.parseInt(arguments[2]), System.out::println);
    }

    /** Returns how many answers it compared. */
    static int run(String url, long seed, int steps, Consumer<Integer> checked) {
        long done;
        try (Datastore datastore = Datastore.open(url)) {
            done = datastore
                    .get(PROGRESS)
                    .map(progress -> progress.getLong("step"))
                    .orElse(0L);
        }
        ChangingApplication application = new ChangingApplication(url, seed);
        try {
            for (int step = 1; step <= steps; step++) {
                application.step(step, step > done);
                if (step > done) {
                    checked.accept(step);
                }
            }
        } finally {
            application.running.values().forEach(EntityManagerFactory::close);
        }
        return application.compared;
    }

    private void step(int step, boolean real) {
        if (random.nextInt(3) == 0) {
            generations.add(generations.get(1).next(random));
            Generation retired = generations.remove(0);
            if (!generations.contains(retired) && running.containsKey(retired)) {
                running.remove(retired).close();
            }
        }
        // A file has one owner, so there each version starts anew, as in a rollback.
        Generation writer = generations.get(random.nextInt(2));
        List<Consumer<EntityManager>> writes =
                Stream.generate(() -> write(writer)).limit(6).toList();
        boolean awaits = random.nextInt(6) == 0;
        if (!real) {
            return;
        }
        factory(writer).runInTransaction(em -> {
            writes.forEach(write -> write.accept(em));
            em.unwrap(Datastore.class)
                    .put(Entity.builder(PROGRESS).set("step", step).build());
        });
        if (awaits) {
            factory(writer).unwrap(Datastore.class).awaitIndexes();
        }
        for (Generation reader : List.of(writer, generations.get(writer.equals(generations.get(0)) ? 1 : 0))) {
            factory(reader).runInTransaction(em -> reader.fields().forEach(field -> check(em, reader, field, step)));
        }
    }

    private EntityManagerFactory factory(Generation generation) {
        if (url.startsWith("kindred:file:") && !running.containsKey(generation)) {
            running.values().forEach(EntityManagerFactory::close);
            running.clear();
        }
        return running.computeIfAbsent(generation, unused -> {
            try {
                return Kindred.open(url, Map.of("kindred.sync", false), generation.generate());
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private String read(Map<Integer, String> item, Generation.Field field) {
        String value = item.get(field.number());
        if (value == null && field.type().isPrimitive()) {
            return Objects.requireNonNullElse(field.whenMissing(), "0");
        }
        return item.containsKey(field.number()) ? value : field.whenMissing();
    }

    /** Changes the model, and gives the same change to the store. */
    private Consumer<EntityManager> write(Generation generation) {
        long id = 1L + random.nextInt(ITEMS);
        boolean isNew = !model.containsKey(id);
        Map<Integer, String> item = model.computeIfAbsent(id, unused -> new HashMap<>());
        Map<Generation.Field, String> values = new HashMap<>();
        for (Generation.Field field : generation.fields()) {
            String value =
                    !field.type().isPrimitive() && random.nextInt(5) == 0 ? null : String.valueOf(random.nextInt(4));
            if (isNew || (random.nextBoolean() && !Objects.equals(value, read(item, field)))) {
                item.put(field.number(), value);
                values.put(field, value);
            }
        }
        boolean removes = !isNew && random.nextInt(8) == 0;
        if (removes) {
            model.remove(id);
        }
        return em -> {
            Class<?> type = em.getMetamodel().getEntities().iterator().next().getJavaType();
            try {
                Object entity = isNew ? type.getConstructor().newInstance() : em.find(type, id);
                type.getField("id").set(entity, id);
                for (Map.Entry<Generation.Field, String> value : values.entrySet()) {
                    type.getField(value.getKey().name()).set(entity, typed(value.getKey(), value.getValue()));
                }
                if (removes) {
                    em.remove(entity);
                } else {
                    em.persist(entity);
                }
                em.flush();
                em.clear();
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        };
    }

    private static Object typed(Generation.Field field, String text) {
        if (field.type() == List.class) {
            return new ArrayList<>(text == null ? List.of() : List.of(text));
        }
        return text == null ? null : DefaultText.parse(text, field.type().getName(), null);
    }

    private static String text(Object value) {
        if (value instanceof List<?> list) {
            return list.isEmpty() ? null : text(list.get(0));
        }
        return value instanceof Number number ? String.valueOf(number.intValue()) : (String) value;
    }

    private void check(EntityManager em, Generation generation, Generation.Field field, int step) {
        Function<Long, String> value = id -> read(model.get(id), field);
        BiConsumer<String, Stream<Long>> gives = (clauses, expected) -> {
            String query = "select e.id from " + generation.name() + " e " + clauses.replace("F", "e." + field.name());
            assertThat(em.createQuery(query, Long.class).getResultList())
                    .as("step %d, %s: %s", step, generation, query)
                    .isEqualTo(expected.toList());
            compared++;
        };
        String wanted = String.valueOf(step % 4);
        String literal = field.isText() ? "'" + wanted + "'" : wanted;
        Stream<Long> equal = model.keySet().stream().filter(id -> wanted.equals(value.apply(id)));
        for (Object entity :
                em.createQuery("from " + generation.name(), Object.class).getResultList()) {
            try {
                assertThat(text(entity.getClass().getField(field.name()).get(entity)))
                        .as("step %d, %s", step, field)
                        .isEqualTo(value.apply(entity.getClass().getField("id").getLong(entity)));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
        if (field.type() == List.class) {
            gives.accept("where " + literal + " member of F order by e.id", equal);
            return;
        }
        Comparator<Long> byValue = Comparator.comparing(value, Comparator.nullsFirst(Comparator.naturalOrder()));
        gives.accept("where F = " + literal + " order by e.id", equal);
        gives.accept("where F is null order by e.id", model.keySet().stream().filter(id -> value.apply(id) == null));
        gives.accept(
                "where F < " + literal + " order by F desc, e.id",
                model.keySet().stream()
                        .filter(id -> value.apply(id) != null && value.apply(id).compareTo(wanted) < 0)
                        .sorted(byValue.reversed()));
        gives.accept(
                "order by F, e.id limit 10",
                model.keySet().stream().sorted(byValue).limit(10));
        Generation.Field second = generation.index().indexOf(field.number()) == 0
                ? generation.field(generation.index().get(1))
                : null;
        if (second != null && second.type() != List.class) {
            Comparator<Long> bySecond = Comparator.comparing(
                    id -> read(model.get(id), second), Comparator.nullsFirst(Comparator.naturalOrder()));
            gives.accept(
                    "where F = " + literal + " order by e." + second.name() + " desc, e.id",
                    model.keySet().stream()
                            .filter(id -> wanted.equals(value.apply(id)))
                            .sorted(bySecond.reversed()));
        }
        Map<String, Long> groups = new HashMap<>();
        em.createQuery(
                        "select %1$s, count(*) from %2$s group by %1$s".formatted(field.name(), generation.name()),
                        Object[].class)
                .getResultList()
                .forEach(group -> assertThat(groups.put(String.valueOf(text(group[0])), (Long) group[1]))
                        .isNull());
        assertThat(groups)
                .isEqualTo(model.keySet().stream()
                        .collect(Collectors.groupingBy(id -> String.valueOf(value.apply(id)), Collectors.counting())));
    }
}
