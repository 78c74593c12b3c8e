package dev.kindred.datastore;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The default mode's answer to a query, by a plain filter and sort. */
final class QueryModel {
    private QueryModel() {}

    /** One result, and the values by which it is ordered. */
    private record Row(Entity result, List<Object> position) {}

    /** The query must have sorts, since the order without them is not modelled. */
    static List<Entity> answer(Collection<Entity> entities, Query query) {
        List<List<Filter>> branches = branches(new Filter.And(query.filters()));
        List<Sort> sorts = new ArrayList<>(query.sorts());
        query.projection().stream().sorted().map(Sort::asc).forEach(sorts::add);
        sorts.add(Sort.asc(Query.KEY));
        Comparator<Row> order = (a, b) -> {
            for (int i = 0; i < sorts.size(); i++) {
                int result = Values.compare(a.position().get(i), b.position().get(i));
                if (result != 0) {
                    return sorts.get(i).descending() ? -result : result;
                }
            }
            return 0;
        };
        Set<Object> seen = new HashSet<>();
        return entities.stream()
                .filter(entity -> inScope(entity.key(), query))
                .flatMap(entity -> branches.stream()
                        .filter(branch -> holds(entity, branch))
                        .flatMap(branch -> rows(entity, branch, query, sorts)))
                .sorted(order)
                .map(Row::result)
                .filter(result -> seen.add(query.isDistinct() ? result.properties() : result))
                .skip(query.offset())
                .limit(query.limit())
                .toList();
    }

    private static Stream<Row> rows(Entity entity, List<Filter> branch, Query query, List<Sort> sorts) {
        Entity bare = Entity.builder(entity.key()).build();
        Stream<Entity> results =
                Stream.of(query.isKeysOnly() || !query.projection().isEmpty() ? bare : entity);
        for (String name : query.projection()) {
            results = results.flatMap(
                    result -> counting(entity, branch, name).stream().map(value -> result.with(name, value)));
        }
        return results.map(result -> new Row(
                result,
                sorts.stream()
                        .map(sort -> query.projection().contains(sort.property())
                                ? result.get(sort.property())
                                : extreme(entity, branch, sort))
                        .toList()));
    }

    private static boolean inScope(Key key, Query query) {
        if (!key.namespace().equals(query.namespace())
                || !(query.kind() == null || key.kind().equals(query.kind()))) {
            return false;
        }
        return query.ancestor() == null
                || (query.isChildrenOnly()
                        ? query.ancestor().equals(key.parent())
                        : key.path().contains(query.ancestor()));
    }

    private static List<List<Filter>> branches(Filter filter) {
        if (filter instanceof Filter.Or or) {
            return or.filters().stream()
                    .flatMap(part -> branches(part).stream())
                    .toList();
        }
        if (!(filter instanceof Filter.And and)) {
            return List.of(List.of(filter));
        }
        List<List<Filter>> product = List.of(List.of());
        for (Filter part : and.filters()) {
            product = product.stream()
                    .flatMap(start -> branches(part).stream()
                            .map(end ->
                                    Stream.concat(start.stream(), end.stream()).toList()))
                    .toList();
        }
        return product;
    }

    private static List<Object> values(PropertyContainer from, String name) {
        if (name.equals(Query.KEY)) {
            return List.of(((Entity) from).key());
        }
        List<Object> values = new ArrayList<>();
        String[] parts = name.split("\\.", 2);
        for (Object value : from.get(parts[0]) instanceof List<?> list ? list : Arrays.asList(from.get(parts[0]))) {
            if (parts.length == 1) {
                values.add(value);
            } else if (value instanceof EmbeddedEntity embedded && embedded.has(parts[1])) {
                values.addAll(values(embedded, parts[1]));
            }
        }
        if (name.equals(RandomData.WITH_DEFAULT) && (values.isEmpty() || values.get(0) == null)) {
            return List.of(RandomData.DEFAULT);
        }
        return values.isEmpty() ? Collections.singletonList(null) : values;
    }

    private static String property(Filter filter) {
        return filter instanceof Filter.In in ? in.property() : ((Filter.Compare) filter).property();
    }

    private static boolean isInequality(Filter filter) {
        return filter instanceof Filter.Compare compare && compare.operator() != Filter.Operator.EQUAL;
    }

    private static boolean accepts(Filter filter, Object value) {
        if (filter instanceof Filter.In in) {
            return in.values().stream().anyMatch(listed -> Values.compare(value, listed) == 0);
        }
        int order = Values.compare(value, ((Filter.Compare) filter).value());
        return switch (((Filter.Compare) filter).operator()) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            case GREATER_OR_EQUAL -> order >= 0;
        };
    }

    private static List<Object> counting(Entity entity, List<Filter> branch, String name) {
        List<Filter> on =
                branch.stream().filter(filter -> property(filter).equals(name)).toList();
        List<Filter> inequalities = on.stream().filter(QueryModel::isInequality).toList();
        return values(entity, name).stream()
                .filter(value -> inequalities.isEmpty()
                        ? on.isEmpty() || on.stream().anyMatch(filter -> accepts(filter, value))
                        : inequalities.stream().allMatch(filter -> accepts(filter, value)))
                .toList();
    }

    private static boolean holds(Entity entity, List<Filter> branch) {
        return branch.stream()
                .allMatch(filter -> isInequality(filter)
                        ? !counting(entity, branch, property(filter)).isEmpty()
                        : values(entity, property(filter)).stream().anyMatch(value -> accepts(filter, value)));
    }

    private static Object extreme(Entity entity, List<Filter> branch, Sort sort) {
        List<Object> values = new ArrayList<>(counting(entity, branch, sort.property()));
        values.sort(Values::compare);
        return values.get(sort.descending() ? values.size() - 1 : 0);
    }
}
