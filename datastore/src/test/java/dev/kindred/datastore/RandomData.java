package dev.kindred.datastore;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded entities, indexes and queries over so few values that filters and ties are common. */
final class RandomData {
    static final String WITH_DEFAULT = "late";
    static final long DEFAULT = 2;

    private static final List<String> PROPERTIES =
            List.of("a", "b", "text", "list", "sparse", "mixed", "e.x", WITH_DEFAULT);

    private final Random random;

    RandomData(long seed) {
        this.random = new Random(seed);
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private <T> List<T> upTo(int most, Supplier<T> element) {
        return Stream.generate(element).limit(random.nextInt(most + 1)).toList();
    }

    private Key parent() {
        Key root = Key.of(oneOf(List.of("P", "K")), 1 + random.nextInt(2));
        return random.nextInt(3) == 0 ? root.child("K", 1 + random.nextInt(2)) : root;
    }

    Key key() {
        Key key = random.nextInt(5) == 0 ? Key.of("K", "n" + random.nextInt(5)) : Key.of("K", 1 + random.nextInt(40));
        return random.nextBoolean() ? key : key.withParent(parent());
    }

    private Object value(String property) {
        return switch (property) {
            case Query.KEY -> key();
            case "text" -> "x".repeat(oneOf(List.of(0, 125, 126, 127, 200))) + (char) ('a' + random.nextInt(3));
            case "mixed" -> oneOf(Arrays.asList(null, 1L, 2L, true, "s", 1.5, new BigDecimal("1.50"), Key.of("K", 1)));
            default -> (long) random.nextInt(4);
        };
    }

    Entity entity() {
        Key key = random.nextInt(8) == 0 ? parent().child("C", 1 + random.nextInt(3)) : key();
        Entity.Builder builder = Entity.builder(random.nextInt(10) == 0 ? key.inNamespace("other") : key)
                .set("a", value("a"))
                .set("b", value("b"))
                .set("text", random.nextInt(4) == 0 ? upTo(3, () -> value("text")) : value("text"))
                .set("list", upTo(3, () -> value("list")))
                .set("mixed", value("mixed"), random.nextInt(20) > 0)
                .set(
                        "e",
                        upTo(
                                2,
                                () -> EmbeddedEntity.builder()
                                        .set("x", value("e.x"))
                                        .build()));
        if (random.nextBoolean()) {
            builder.set(WITH_DEFAULT, random.nextInt(4) == 0 ? null : value(WITH_DEFAULT));
        }
        return (random.nextBoolean() ? builder.set("sparse", value("sparse")) : builder).build();
    }

    private Sort sort() {
        return new Sort(oneOf(PROPERTIES), random.nextBoolean());
    }

    Index index() {
        List<Sort> columns = new ArrayList<>(upTo(2, this::sort));
        columns.add(sort());
        return new Index("K", columns, random.nextInt(3) == 0, false);
    }

    private Filter filter(int depth) {
        String property = random.nextInt(12) == 0 ? Query.KEY : oneOf(PROPERTIES);
        return switch (random.nextInt(depth < 2 ? 9 : 7)) {
            case 0, 1, 2 -> Filter.eq(property, value(property));
            case 3, 4, 5 -> new Filter.Compare(property, oneOf(List.of(Filter.Operator.values())), value(property));
            case 6 -> Filter.in(property, Arrays.asList(value(property), value(property), value(property)));
            case 7 -> Filter.or(filter(depth + 1), filter(depth + 1));
            default -> Filter.and(filter(depth + 1), filter(depth + 1));
        };
    }

    Query query(List<Index> indexes) {
        return switch (random.nextInt(10)) {
            case 0 -> kindless();
            case 1 -> Query.kind("K").inNamespace("other").orderBy(sort());
            case 2, 3 -> projecting(ofOneKind(indexes));
            case 4 -> distinct();
            default -> ofOneKind(indexes);
        };
    }

    private Query kindless() {
        Query query = random.nextBoolean()
                ? Query.anyKind()
                : random.nextBoolean()
                        ? Query.anyKind().under(parent())
                        : Query.anyKind().childrenOf(parent());
        return query.where(new Filter.And(upTo(
                        2, () -> new Filter.Compare(Query.KEY, oneOf(List.of(Filter.Operator.values())), key()))))
                .orderBy(new Sort(Query.KEY, random.nextBoolean()));
    }

    /** Projects properties without equalities, since a sort on such a one is dropped. */
    private Query projecting(Query query) {
        return query.project(Stream.of(oneOf(PROPERTIES), oneOf(PROPERTIES))
                .distinct()
                .filter(name -> !hasEquality(query, name))
                .toArray(String[]::new));
    }

    private Query distinct() {
        Query query = projecting(Query.kind("K").where(new Filter.And(upTo(1, () -> filter(0)))));
        return query.projection().isEmpty()
                ? distinct()
                : query.distinct()
                        .orderBy(query.projection().stream()
                                .map(name -> new Sort(name, random.nextBoolean()))
                                .toArray(Sort[]::new));
    }

    private static boolean hasEquality(Query query, String property) {
        return query.toString().contains(property + " = ") || query.toString().contains(property + " IN ");
    }

    /** Half of these are shaped after one of the indexes. */
    private Query ofOneKind(List<Index> indexes) {
        Query query = Query.kind("K");
        if (random.nextInt(3) == 0) {
            query = random.nextBoolean() ? query.under(parent()) : query.childrenOf(parent());
        }
        List<Sort> sorts = upTo(2, this::sort);
        if (!indexes.isEmpty() && random.nextBoolean()) {
            List<Sort> columns = oneOf(indexes).columns();
            int fixed = random.nextInt(columns.size() + 1);
            for (Sort column : columns.subList(0, fixed)) {
                String name = column.property();
                query = query.where(Filter.in(
                        name,
                        Stream.generate(() -> value(name))
                                .limit(1L + random.nextInt(2))
                                .toList()));
            }
            boolean flip = random.nextBoolean();
            sorts = columns.stream()
                    .skip(fixed)
                    .map(sort -> flip ? sort.reversed() : sort)
                    .toList();
        }
        for (Filter filter : upTo(2, () -> filter(0))) {
            query = query.where(filter);
        }
        query = query.orderBy(distinctProperties(sorts));
        // Sorts that equalities make pointless are dropped, and the order is then an inequality's.
        Query unkeyed = query;
        return query.sorts().stream().allMatch(sort -> hasEquality(unkeyed, sort.property())) || random.nextInt(3) == 0
                ? query.orderBy(new Sort(Query.KEY, random.nextBoolean()))
                : query;
    }

    private static Sort[] distinctProperties(List<Sort> sorts) {
        Set<String> seen = new HashSet<>();
        return sorts.stream().filter(sort -> seen.add(sort.property())).toArray(Sort[]::new);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }
}
