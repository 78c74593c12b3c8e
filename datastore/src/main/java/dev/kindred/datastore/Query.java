package dev.kindred.datastore;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable description of entities to find. Each method that takes an argument returns a changed copy.
 *
 * <p>Results come in the order of the sorts, or else of the property with an inequality; ties go by ascending key.
 */
public final class Query {
    /** The name under which filters and sorts see an entity's key. */
    public static final String KEY = "__key__";

    /** The name under which filters, sorts and declared indexes see an entity's key without its parent. */
    public static final String ID = "__id__";

    /** The name under which sorts see how well an entity fits the query's {@link Filter#search}; higher is better. */
    public static final String RANK = "__rank__";

    private final @Nullable String kind;
    private String namespace = "";
    private @Nullable Key ancestor;
    private boolean childrenOnly;
    private List<Filter> filters = List.of();
    private List<Sort> sorts = List.of();
    private List<String> projection = List.of();
    private @Nullable Set<String> needed;
    private boolean distinct;
    private boolean keysOnly;
    private boolean anyOrder;
    private boolean cached;
    private long offset;
    private long limit = Long.MAX_VALUE;
    private int expected;
    private @Nullable Cursor start;
    private @Nullable Cursor end;

    private Query(@Nullable String kind) {
        this.kind = kind;
    }

    public static Query kind(String kind) {
        return new Query(Objects.requireNonNull(kind, "A query needs a kind. For every kind, use Query.anyKind()."));
    }

    /** Entities of every kind. Such a query filters and sorts by key only. */
    public static Query anyKind() {
        return new Query(null);
    }

    private Query with(Consumer<Query> change) {
        Query copy = new Query(kind);
        copy.namespace = namespace;
        copy.ancestor = ancestor;
        copy.childrenOnly = childrenOnly;
        copy.filters = filters;
        copy.sorts = sorts;
        copy.projection = projection;
        copy.needed = needed;
        copy.distinct = distinct;
        copy.keysOnly = keysOnly;
        copy.anyOrder = anyOrder;
        copy.cached = cached;
        copy.offset = offset;
        copy.limit = limit;
        copy.expected = expected;
        copy.start = start;
        copy.end = end;
        change.accept(copy);
        return copy;
    }

    public Query inNamespace(String name) {
        if (ancestor != null && !ancestor.namespace().equals(name)) {
            throw new IllegalArgumentException("The ancestor " + ancestor + " is not in namespace '" + name + "'.");
        }
        return with(query -> query.namespace = Key.checkNamespace(name));
    }

    /** Only {@code key} itself and its descendants at any depth. The query takes the key's namespace. */
    public Query under(Key key) {
        return scoped(key, false);
    }

    /** Only entities whose parent is {@code key}. The query takes the key's namespace. */
    public Query childrenOf(Key key) {
        return scoped(key, true);
    }

    private Query scoped(Key key, boolean direct) {
        if (!key.isComplete() || !(namespace.isEmpty() || namespace.equals(key.namespace()))) {
            throw new IllegalArgumentException(
                    "The ancestor " + key + " must have an id or a name, and be in namespace '" + namespace + "'.");
        }
        return with(query -> {
            query.ancestor = key;
            query.childrenOnly = direct;
            query.namespace = key.namespace();
        });
    }

    /** Adds a filter; all of them must hold. */
    public Query where(Filter filter) {
        return with(query -> query.filters = append(filters, List.of(filter)));
    }

    /** Adds sorts after any that the query has. */
    public Query orderBy(Sort... more) {
        return with(query -> query.sorts = append(sorts, List.of(more)));
    }

    /** Drops the sorts and lets the indexes decide the order. A cursor may be refused after the indexes change. */
    public Query inAnyOrder() {
        return with(query -> {
            query.sorts = List.of();
            query.anyOrder = true;
        });
    }

    /** Returns only these properties: one result for each combination of their distinct values. */
    public Query project(String... properties) {
        return with(query -> query.projection = List.of(properties));
    }

    /** Keeps the first result for each combination of the projected values. */
    public Query distinct() {
        return with(query -> query.distinct = true);
    }

    /** Returns entities without properties, which spares reading them where an index holds the answer. */
    public Query keysOnly() {
        return with(query -> query.keysOnly = true);
    }

    /**
     * Says that the caller reads no other properties than these, which spares decoding the rest. The results are the same
     * entities, in the same order unless that is {@linkplain #inAnyOrder free}. They may lack other properties and their
     * version, so they must not be written back.
     */
    public Query needing(Set<String> properties) {
        return with(query -> query.needed = Set.copyOf(properties));
    }

    /** Has the results kept in the cache until their kind is next written. This starts a local one, unless the settings name another. */
    public Query cached() {
        return with(query -> query.cached = true);
    }

    public Query offset(long count) {
        return with(query -> query.offset = notNegative("offset", count));
    }

    public Query limit(long count) {
        return with(query -> query.limit = notNegative("limit", count));
    }

    /** Says how many results the caller will probably take, so that no more are read ahead. It changes no result. */
    public Query expecting(int count) {
        return with(query -> query.expected = (int) notNegative("expected count", count));
    }

    /** Only results after the cursor, which must come from the same query; null starts at the first. */
    public Query startAt(@Nullable Cursor cursor) {
        return with(query -> query.start = cursor);
    }

    /** Only results before the cursor, which must come from the same query. */
    public Query endAt(@Nullable Cursor cursor) {
        return with(query -> query.end = cursor);
    }

    /** This query in the opposite order, which takes this query's cursors. It must sort by {@link #KEY} last. */
    public Query reversed() {
        if (sorts.stream().noneMatch(sort -> sort.property().equals(KEY))) {
            throw new IllegalArgumentException("A query must sort by Query.KEY last to be reversed.");
        }
        if (!sorts.stream()
                .map(Sort::property)
                .takeWhile(name -> !name.equals(KEY))
                .toList()
                .containsAll(projection)) {
            throw new IllegalArgumentException("A query must sort by all that it projects to be reversed.");
        }
        return with(query -> query.sorts = sorts.stream().map(Sort::reversed).toList());
    }

    /** The properties that this query filters, sorts or projects by. */
    public Set<String> properties() {
        Set<String> names = new LinkedHashSet<>();
        Query unused = translated(
                name -> {
                    names.add(name);
                    return name;
                },
                (name, value) -> value);
        return names;
    }

    /**
     * This query in other terms.
     *
     * @param operands gives a filter's value from the new name of its property and the old value
     */
    public Query translated(
            UnaryOperator<String> names, BiFunction<String, @Nullable Object, @Nullable Object> operands) {
        return with(query -> {
            query.filters = translated(filters, names, operands, 1);
            Sort[] renamed = new Sort[sorts.size()];
            Arrays.setAll(
                    renamed,
                    i -> new Sort(
                            names.apply(sorts.get(i).property()), sorts.get(i).descending()));
            query.sorts = List.of(renamed);
            query.projection = projection.isEmpty()
                    ? projection
                    : projection.stream().map(names).toList();
        });
    }

    /** Filters that nest past the limit stay as they are, to be refused when the query runs. */
    private static List<Filter> translated(
            List<Filter> filters,
            UnaryOperator<String> names,
            BiFunction<String, @Nullable Object, @Nullable Object> operands,
            int depth) {
        List<Filter> all = new ArrayList<>(filters.size());
        for (Filter filter : filters) {
            if (filter instanceof Filter.Compare compare) {
                String name = names.apply(compare.property());
                all.add(new Filter.Compare(name, compare.operator(), operands.apply(name, compare.value())));
            } else if (filter instanceof Filter.In in) {
                String name = names.apply(in.property());
                all.add(new Filter.In(
                        name,
                        in.values().stream()
                                .map(value -> operands.apply(name, value))
                                .toList()));
            } else if (filter instanceof Filter.Search || depth > Limits.FILTER_DEPTH) {
                all.add(filter);
            } else if (filter instanceof Filter.And and) {
                all.add(new Filter.And(translated(and.filters(), names, operands, depth + 1)));
            } else {
                all.add(new Filter.Or(translated(((Filter.Or) filter).filters(), names, operands, depth + 1)));
            }
        }
        return all;
    }

    private static <T> List<T> append(List<T> list, List<T> more) {
        return list.isEmpty()
                ? more
                : Stream.concat(list.stream(), more.stream()).toList();
    }

    private static long notNegative(String what, long count) {
        if (count < 0) {
            throw new IllegalArgumentException("A query's " + what + " must not be negative, but is " + count + ".");
        }
        return count;
    }

    /** The kind, or null for every kind. */
    public @Nullable String kind() {
        return kind;
    }

    public String namespace() {
        return namespace;
    }

    public @Nullable Key ancestor() {
        return ancestor;
    }

    public boolean isChildrenOnly() {
        return childrenOnly;
    }

    public List<Filter> filters() {
        return filters;
    }

    public List<Sort> sorts() {
        return sorts;
    }

    public boolean isInAnyOrder() {
        return anyOrder && sorts.isEmpty();
    }

    public List<String> projection() {
        return projection;
    }

    /** What {@link #needing} said; null if the results have to be whole, as they do in the cache. */
    public @Nullable Set<String> needed() {
        return cached || keysOnly || !projection.isEmpty() ? null : needed;
    }

    public boolean isDistinct() {
        return distinct;
    }

    public boolean isCached() {
        return cached;
    }

    public boolean isKeysOnly() {
        return keysOnly;
    }

    public long offset() {
        return offset;
    }

    /** The limit, or {@code Long.MAX_VALUE} for none. */
    public long limit() {
        return limit;
    }

    /** What {@link #expecting} said, or 0. */
    public int expected() {
        return expected;
    }

    public @Nullable Cursor start() {
        return start;
    }

    public @Nullable Cursor end() {
        return end;
    }

    @Override
    public String toString() {
        return (kind == null ? "any kind" : kind)
                + (ancestor == null ? "" : " under " + ancestor)
                + (filters.isEmpty() ? "" : " where " + new Filter.And(filters))
                + (sorts.isEmpty() ? "" : " order by " + sorts);
    }
}
