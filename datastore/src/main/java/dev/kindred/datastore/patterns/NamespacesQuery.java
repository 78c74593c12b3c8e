package dev.kindred.datastore.patterns;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.SearchFields;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One query run in several namespaces, with the results merged by its sorts. */
final class NamespacesQuery {
    private static final KindSchema NO_DEFAULTS = KindSchema.of("Any");

    private final Query query;
    private final Function<Datastore, List<String>> namespacesIn;

    NamespacesQuery(Query query, Function<Datastore, List<String>> namespacesIn) {
        if (query.ancestor() != null || !query.namespace().isEmpty() || query.start() != null || query.end() != null) {
            throw new IllegalArgumentException(
                    "An ancestor, a namespace or a cursor belongs to one bucket. Run such a query on the datastore, in that bucket's namespace.");
        }
        if (query.isDistinct() || !query.projection().isEmpty()) {
            throw new IllegalArgumentException(
                    "A query across buckets gives entities or keys. Take the projection out, or run it in each bucket.");
        }
        this.query = query;
        this.namespacesIn = namespacesIn;
    }

    /** No namespace need give more than the whole query may skip and take. */
    private Query in(String namespace) {
        long needed = query.offset() + query.limit();
        return query.inNamespace(namespace).offset(0).limit(needed < 0 ? Long.MAX_VALUE : needed);
    }

    long count(Datastore datastore) {
        long all = datastore.transact(
                snapshot -> namespacesIn.apply(datastore.joining(() -> snapshot)).stream()
                        .mapToLong(namespace -> snapshot.count(in(namespace)))
                        .sum(),
                Transaction.Option.SNAPSHOT);
        return Math.min(query.limit(), Math.max(0, all - query.offset()));
    }

    /** A bucket's next result. */
    private record NextResult(Entity entity, List<@Nullable Object> sortValues, int bucket, Results rest) {}

    void forEach(Datastore datastore, Consumer<Entity> action) {
        if (query.isKeysOnly()
                && query.sorts().stream().anyMatch(sort -> !sort.property().equals(Query.KEY))) {
            throw new IllegalArgumentException(
                    "Buckets are merged by the values of their entities. Load the entities, or sort by key only.");
        }
        // Strict mode has no defaults in its queries.
        KindSchema schema =
                query.sorts().isEmpty() || datastore.settings().mode().seesIndexedValuesOnly()
                        ? NO_DEFAULTS
                        : schemaIn(datastore);
        datastore.runInTransaction(
                snapshot -> merge(snapshot, namespacesIn.apply(datastore.joining(() -> snapshot)), schema, action),
                Transaction.Option.SNAPSHOT);
    }

    private KindSchema schemaIn(Datastore datastore) {
        return datastore.kinds().stream()
                .filter(kind -> kind.kind().equals(query.kind()))
                .findFirst()
                .orElse(NO_DEFAULTS);
    }

    private void merge(Transaction snapshot, List<String> namespaces, KindSchema schema, Consumer<Entity> action) {
        Queue<NextResult> heads = new PriorityQueue<>(this::compare);
        BiConsumer<Integer, Results> advance = (bucket, results) -> {
            if (results.hasNext()) {
                Entity entity = results.next();
                List<@Nullable Object> values = new ArrayList<>();
                query.sorts().forEach(sort -> values.add(sortValue(entity, sort.property(), schema)));
                heads.add(new NextResult(entity, values, bucket, results));
            }
        };
        int opened = 0;
        for (long passed = 0; passed - query.offset() < query.limit(); passed++) {
            // Without a sort, a bucket is not read until those before it have ended.
            for (;
                    opened < namespaces.size()
                            && (heads.isEmpty() || !query.sorts().isEmpty());
                    opened++) {
                advance.accept(opened, snapshot.run(in(namespaces.get(opened))));
            }
            NextResult head = heads.poll();
            if (head == null) {
                return;
            }
            if (passed >= query.offset()) {
                action.accept(head.entity());
            }
            advance.accept(head.bucket(), head.rest());
        }
    }

    private int compare(NextResult a, NextResult b) {
        for (int i = 0; i < query.sorts().size(); i++) {
            int order = Values.compare(a.sortValues().get(i), b.sortValues().get(i));
            if (order != 0) {
                return query.sorts().get(i).descending() ? -Integer.signum(order) : order;
            }
        }
        return Integer.compare(a.bucket(), b.bucket());
    }

    private long rankOf(Entity entity, KindSchema schema) {
        List<Filter> searches =
                query.filters().stream().filter(NamespacesQuery::searches).toList();
        SearchFields fields = schema.features().search();
        if (fields == null || searches.size() != 1 || !(searches.get(0) instanceof Filter.Search search)) {
            throw new IllegalArgumentException(
                    "Buckets are merged by the rank of one search. Give the query one, in a where of its own.");
        }
        return fields.rank(entity, search.text());
    }

    private static boolean searches(Filter filter) {
        List<Filter> parts = filter instanceof Filter.And and
                ? and.filters()
                : filter instanceof Filter.Or or ? or.filters() : List.of();
        return filter instanceof Filter.Search || parts.stream().anyMatch(NamespacesQuery::searches);
    }

    private @Nullable Object sortValue(Entity entity, String column, KindSchema schema) {
        return schema.collations()
                .getOrDefault(column, Collation.ofColumn(column))
                .apply(unfolded(entity, Collation.propertyOf(column), schema));
    }

    private @Nullable Object unfolded(Entity entity, String property, KindSchema schema) {
        if (property.equals(Query.RANK)) {
            return rankOf(entity, schema);
        }
        if (property.equals(Query.KEY) || property.equals(Query.ID)) {
            return property.equals(Query.KEY)
                    ? entity.key()
                    : entity.key().withParent(null).inNamespace("");
        }
        Object value = valueAt(entity, property);
        if (value instanceof List) {
            throw new IllegalArgumentException(
                    "Buckets cannot be merged by '%s', which is a list in %s. Sort by a single value."
                            .formatted(property, entity.key()));
        }
        boolean staysNull = entity.has(property) && schema.keepsNull(property);
        return inDeclaredClass(
                value == null && !staysNull ? schema.defaults().get(property) : value,
                schema.types().get(property));
    }

    /** Where a class of numbers is declared, each bucket has sorted the numbers of all classes by value. */
    private static @Nullable Object inDeclaredClass(@Nullable Object value, @Nullable Class<?> declared) {
        return value instanceof Number number && declared != null ? Values.comparedAs(declared, number) : value;
    }

    private static @Nullable Object valueAt(PropertyContainer container, String path) {
        for (int dot = path.indexOf('.'); dot > 0 && !container.has(path); dot = path.indexOf('.', dot + 1)) {
            Object above = container.get(path.substring(0, dot));
            if (above instanceof EmbeddedEntity embedded) {
                return valueAt(embedded, path.substring(dot + 1));
            }
            if (above instanceof List) {
                return above;
            }
        }
        return container.get(path);
    }
}
