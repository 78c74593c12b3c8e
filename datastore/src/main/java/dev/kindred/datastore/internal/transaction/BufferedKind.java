package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.spi.ByteArrays;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's writes to one kind, arranged so that its queries look only at those that could be results. Small
 * indexes over them are built when a query first needs one, and only ever propose too much. Without those, a loop of
 * writes and queries would take quadratic time.
 */
final class BufferedKind {
    /** Up to this many candidates, trying each costs less than keeping them in order. */
    private static final int FEW = 16;

    private final Function<Key, @Nullable Entity> entityAt;
    private int writes;

    /** A key stands here once for each put to it. */
    private final List<Key> keys = new ArrayList<>();

    private final LazyIndex<Key> byAncestor = new LazyIndex<>(new HashMap<>());
    private final Map<String, LazyIndex<ByteBuffer>> byValue = new HashMap<>();
    private final Map<String, LazyIndex<byte[]>> inOrder = new HashMap<>();
    /** What the catalog said when the values were listed. */
    private @Nullable KindInfo info;

    /** It is filled when a query needs it, and may list keys that no longer match. */
    private final class LazyIndex<T> {
        private final Map<T, Set<Key>> byTerm;
        private int covered;

        LazyIndex(Map<T, Set<Key>> byTerm) {
            this.byTerm = byTerm;
        }

        Map<T, Set<Key>> filled(Function<Entity, List<T>> termsOf) {
            for (; covered < keys.size(); covered++) {
                Entity entity = entityAt.apply(keys.get(covered));
                for (T term : entity == null ? List.<T>of() : termsOf.apply(entity)) {
                    byTerm.computeIfAbsent(term, unused -> new HashSet<>()).add(keys.get(covered));
                }
            }
            return byTerm;
        }
    }

    /** @param entityAt gives what was last written under a key, or null if that was a deletion */
    BufferedKind(Function<Key, @Nullable Entity> entityAt) {
        this.entityAt = entityAt;
    }

    void add(Key key) {
        writes++;
        if (entityAt.apply(key) != null) {
            keys.add(key);
        }
    }

    int size() {
        return writes;
    }

    /** Adds entities among which are all that the query can give within its limit. */
    @SuppressWarnings("ReferenceEquality") // a kind is described anew only when the catalog changes
    void addCandidates(
            Query query, Catalog catalog, @Nullable KindInfo now, Predicate<Entity> isResult, List<Entity> into) {
        if (now != info) {
            info = now;
            byValue.clear();
            inOrder.clear();
        }
        List<Filter> filters = new ArrayList<>();
        addConjuncts(query.filters(), filters);
        Collection<Key> found = byEquality(query.ancestor(), filters);
        if (found.size() > FEW) {
            found = byOrder(query, filters, found, entity -> isResult.test(catalog.asWritten(entity)));
        }
        for (Key key : new LinkedHashSet<>(found)) {
            Entity entity = entityAt.apply(key);
            if (entity != null) {
                into.add(catalog.asWritten(entity));
            }
        }
    }

    private static void addConjuncts(List<Filter> filters, List<Filter> into) {
        for (Filter filter : filters) {
            if (filter instanceof Filter.And and) {
                addConjuncts(and.filters(), into);
            } else {
                into.add(filter);
            }
        }
    }

    private Collection<Key> byEquality(@Nullable Key ancestor, List<Filter> filters) {
        Collection<Key> fewest = ancestor == null
                ? keys
                : byAncestor.filled(entity -> entity.key().path()).getOrDefault(ancestor, Set.of());
        for (Filter filter : filters) {
            if (filter instanceof Filter.Compare compare && compare.operator() == Filter.Operator.EQUAL) {
                Collection<Key> equal = byValue.computeIfAbsent(
                                compare.property(), unused -> new LazyIndex<>(new HashMap<>()))
                        .filled(entity -> values(entity, compare.property()).stream()
                                .map(ByteBuffer::wrap)
                                .toList())
                        .getOrDefault(ByteBuffer.wrap(OrderedValues.encode(compare.value())), Set.of());
                fewest = equal.size() < fewest.size() ? equal : fewest;
            }
        }
        return fewest;
    }

    /** Narrows the candidates to the first few in the query's order, or else to a range that it asks for. */
    private Collection<Key> byOrder(
            Query query, List<Filter> filters, Collection<Key> all, Predicate<Entity> isResult) {
        Sort first = query.sorts().isEmpty() ? null : query.sorts().get(0);
        if (first != null
                && !first.property().equals(Query.RANK)
                && !query.isDistinct()
                && query.limit() < all.size() - query.offset()) {
            return walk(first, filters, query.offset() + query.limit(), all, isResult);
        }
        for (Filter filter : filters) {
            if (filter instanceof Filter.Compare compare && isRange(compare)) {
                return walk(Sort.asc(compare.property()), filters, Long.MAX_VALUE, all, entity -> false);
            }
        }
        return all;
    }

    /** Goes through a property's values until enough results lie behind, or trying all would have been quicker. */
    private Collection<Key> walk(
            Sort sort, List<Filter> filters, long wanted, Collection<Key> all, Predicate<Entity> isResult) {
        NavigableMap<byte[], Set<Key>> range = range(sort.property(), filters);
        Iterator<Map.Entry<byte[], Set<Key>>> groups =
                (sort.descending() ? range.descendingMap() : range).entrySet().iterator();
        List<Key> met = new ArrayList<>();
        for (long results = 0; results < wanted && groups.hasNext(); ) {
            Map.Entry<byte[], Set<Key>> group = groups.next();
            if (met.size() + group.getValue().size() > all.size()) {
                return all;
            }
            for (Iterator<Key> members = group.getValue().iterator(); members.hasNext(); ) {
                Entity entity = entityAt.apply(members.next());
                List<byte[]> values = entity == null ? List.of() : values(entity, sort.property());
                if (entity == null || values.stream().noneMatch(value -> Arrays.equals(value, group.getKey()))) {
                    members.remove();
                } else {
                    met.add(entity.key());
                    // One with several values may sort by a later one.
                    results += values.size() == 1 && isResult.test(entity) ? 1 : 0;
                }
            }
            if (group.getValue().isEmpty()) {
                groups.remove();
            }
        }
        return met;
    }

    /** The values that a result can sort by. An equality may make that one outside the bounds, so it lifts them. */
    private NavigableMap<byte[], Set<Key>> range(String property, List<Filter> filters) {
        NavigableMap<byte[], Set<Key>> all = (NavigableMap<byte[], Set<Key>>)
                inOrder.computeIfAbsent(property, unused -> new LazyIndex<>(new TreeMap<>(ByteArrays.ORDER)))
                        .filled(entity -> values(entity, property));
        byte[] low = null;
        byte[] high = null;
        for (Filter filter : filters) {
            if (filter instanceof Filter.Compare compare && compare.property().equals(property) && isRange(compare)) {
                byte[] bound = OrderedValues.encode(compare.value());
                if (compare.operator() == Filter.Operator.LESS || compare.operator() == Filter.Operator.LESS_OR_EQUAL) {
                    high = high == null || ByteArrays.ORDER.compare(bound, high) < 0 ? bound : high;
                } else {
                    low = low == null || ByteArrays.ORDER.compare(bound, low) > 0 ? bound : low;
                }
            } else if (Query.anyKind().where(filter).properties().contains(property)) {
                return all;
            }
        }
        if (low != null && high != null && ByteArrays.ORDER.compare(low, high) > 0) {
            return Collections.emptyNavigableMap();
        }
        NavigableMap<byte[], Set<Key>> above = low == null ? all : all.tailMap(low, true);
        return high == null ? above : above.headMap(high, true);
    }

    private static boolean isRange(Filter.Compare compare) {
        return compare.operator() != Filter.Operator.EQUAL && compare.operator() != Filter.Operator.NOT_EQUAL;
    }

    private List<byte[]> values(Entity entity, String property) {
        return PropertyValues.all(info == null ? entity : info.renames().asWritten(entity), property, info).stream()
                .map(OrderedValues::encode)
                .toList();
    }
}
