package dev.kindred.datastore;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The default mode's answer to a query, by a plain filter and sort. */
final class QueryModel {
    private QueryModel() {}

    /** The query must have sorts, since the order without them is not modelled. */
    static List<Key> answer(Collection<Entity> entities, Query query) {
        List<List<Filter>> branches = branches(new Filter.And(query.filters()));
        Comparator<List<Object>> order = (a, b) -> {
            for (int i = 0; i < a.size(); i++) {
                int result = Values.compare(a.get(i), b.get(i));
                if (result != 0) {
                    return i < query.sorts().size() && query.sorts().get(i).descending() ? -result : result;
                }
            }
            return 0;
        };
        return entities.stream()
                .filter(entity -> entity.key().kind().equals(query.kind()) && inScope(entity.key(), query))
                .flatMap(entity -> branches.stream()
                        .filter(branch -> holds(entity, branch))
                        .map(branch -> position(entity, branch, query.sorts()))
                        .min(order)
                        .stream())
                .sorted(order)
                .map(position -> (Key) position.get(position.size() - 1))
                .skip(query.offset())
                .limit(query.limit())
                .toList();
    }

    private static boolean inScope(Key key, Query query) {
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

    private static List<Object> position(Entity entity, List<Filter> branch, List<Sort> sorts) {
        List<Object> position = new ArrayList<>();
        for (Sort sort : sorts) {
            List<Object> values = new ArrayList<>(counting(entity, branch, sort.property()));
            values.sort(Values::compare);
            position.add(values.get(sort.descending() ? values.size() - 1 : 0));
        }
        position.add(entity.key());
        return position;
    }
}
