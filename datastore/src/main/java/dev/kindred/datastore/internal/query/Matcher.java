package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.SearchFields;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.internal.text.Document;
import dev.kindred.datastore.internal.text.TextQuery;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The meaning of a query: whether an entity is among its results, and at which positions. Indexes only propose
 * entities to it, and it is skipped only where the catalog proves that every entry is a result. So no index can change
 * what a query gives.
 */
final class Matcher {
    private final Query query;
    private final List<Branch> branches;
    private final Order order;
    private final @Nullable KindInfo kind;
    private final boolean indexedOnly;
    private final Predicate<Entity> expired;
    /** The properties whose values make up a position, in the order of its parts. */
    private final List<Sort> columns;

    Matcher(
            Query query,
            List<Branch> branches,
            Order order,
            @Nullable KindInfo kind,
            Mode mode,
            Predicate<Entity> expired) {
        this.expired = expired;
        this.query = query;
        this.branches = branches;
        this.order = order;
        this.kind = kind;
        this.indexedOnly = mode.seesIndexedValuesOnly();
        this.columns = query.projection().isEmpty() ? order.sorts() : withProjected(order.sorts(), query.projection());
    }

    private static List<Sort> withProjected(List<Sort> sorts, List<String> projection) {
        List<Sort> all = new ArrayList<>(sorts);
        for (String property : new TreeSet<>(projection)) {
            if (all.stream().noneMatch(sort -> sort.property().equals(property))) {
                all.add(Sort.asc(property));
            }
        }
        return all;
    }

    private record Value(@Nullable Object plain, byte[] ordered) {}

    boolean inScope(Key key) {
        Key ancestor = query.ancestor();
        if (ancestor == null) {
            return key.namespace().equals(query.namespace());
        }
        return query.isChildrenOnly() ? ancestor.equals(key.parent()) : key.isWithin(ancestor);
    }

    /** The entity's results: none, one, or for a projection one for each combination of values. */
    Collection<Match> match(Entity entity, @Nullable StoredEntity stored) {
        if (!inScope(entity.key()) || expired.test(entity)) {
            return List.of();
        }
        SearchFields fields = kind == null ? null : kind.features().search();
        Document document = fields == null ? null : new Document(entity, fields);
        Map<String, List<Value>> cache = new HashMap<>();
        Function<String, List<Value>> values = name -> cache.computeIfAbsent(
                name,
                unused -> document != null && name.equals(IndexInfo.WORDS)
                        ? encoded(name, document.weights().keySet())
                        : valuesOf(entity, name));
        // Several branches may give the same result, which then stands at its first position.
        Map<Position, Match> byProjection = new TreeMap<>();
        for (Branch branch : branches) {
            TextQuery search = branch.search();
            if (holds(branch, values) && (search == null || search.matches(requireNonNull(document)))) {
                if (document != null) {
                    cache.put(Query.RANK, encoded(Query.RANK, List.of(search == null ? 0 : search.rank(document))));
                }
                for (List<Value> row : rows(branch, values)) {
                    byProjection.merge(
                            projected(row),
                            new Match(position(entity, row, values), entity::key, stored, result(entity, stored, row)),
                            BinaryOperator.minBy(Match.ORDER));
                }
            }
        }
        return byProjection.values();
    }

    byte[][] orderedValues(Entity entity, String column) {
        List<Value> values = valuesOf(entity, column);
        byte[][] ordered = new byte[values.size()][];
        Arrays.setAll(ordered, i -> values.get(i).ordered());
        return ordered;
    }

    /**
     * Those of many entities that pass the filters, which must not search.
     *
     * @param columns gives the {@link #orderedValues} of each entity, or null for one that is to be tested {@code alone}
     */
    BitSet passing(int entities, Function<String, byte[][][]> columns, IntPredicate alone) {
        BitSet passing = new BitSet(entities);
        BitSet undecided = new BitSet();
        for (Branch branch : branches) {
            BitSet left = new BitSet(entities);
            left.set(0, entities);
            branch.equalities()
                    .forEach(equality -> narrow(left, undecided, columns.apply(equality.property), equality::accepts));
            branch.inequalities()
                    .forEach((column, inequality) ->
                            narrow(left, undecided, columns.apply(column), inequality::accepts));
            passing.or(left);
        }
        undecided.stream().forEach(entity -> passing.set(entity, alone.test(entity)));
        return passing;
    }

    private static void narrow(BitSet left, BitSet undecided, byte[][][] column, Predicate<byte[]> test) {
        for (int entity = left.nextSetBit(0); entity >= 0; entity = left.nextSetBit(entity + 1)) {
            byte[][] values = column[entity];
            boolean passes = false;
            for (int i = 0; values != null && i < values.length && !passes; i++) {
                passes = test.test(values[i]);
            }
            if (values == null) {
                undecided.set(entity);
            } else if (!passes) {
                left.clear(entity);
            }
        }
    }

    private List<Value> valuesOf(Entity entity, String column) {
        String name = Collation.propertyOf(column);
        return encoded(
                column, indexedOnly ? PropertyValues.indexed(entity, name) : PropertyValues.all(entity, name, kind));
    }

    private List<Value> encoded(String column, Collection<?> plain) {
        List<Value> values = new ArrayList<>();
        Collation collation = Collation.ofColumn(column);
        for (Object value : plain) {
            values.add(new Value(
                    value,
                    OrderedValues.encode(
                            indexedOnly && kind != null ? kind.compared(column, value) : collation.apply(value))));
        }
        return values;
    }

    private static boolean holds(Branch branch, Function<String, List<Value>> values) {
        for (EqualityFilter equality : branch.equalities()) {
            if (!any(values.apply(equality.property), equality::accepts)) {
                return false;
            }
        }
        for (Map.Entry<String, InequalityFilter> inequality :
                branch.inequalities().entrySet()) {
            if (!any(values.apply(inequality.getKey()), inequality.getValue()::accepts)) {
                return false;
            }
        }
        return true;
    }

    private static boolean any(List<Value> values, Predicate<byte[]> test) {
        for (Value value : values) {
            if (test.test(value.ordered())) {
                return true;
            }
        }
        return false;
    }

    /** A value for each column: every one that counts where it {@link #multiplies} the results, and else the first in its direction. */
    private List<List<Value>> rows(Branch branch, Function<String, List<Value>> values) {
        List<List<Value>> rows = List.of(List.of());
        for (Sort column : columns) {
            List<Value> counting = new ArrayList<>(values.apply(column.property()));
            counting.removeIf(value -> !branch.counts(column.property(), value.ordered()));
            if (counting.size() > 1 && !multiplies(column.property())) {
                Comparator<Value> ascending = Comparator.comparing(Value::ordered, ByteArrays.ORDER);
                counting = List.of(Collections.min(counting, column.descending() ? ascending.reversed() : ascending));
            }
            if ((long) rows.size() * counting.size() > Limits.INDEX_ENTRIES) {
                throw new IllegalArgumentException("Projecting " + query.projection() + " gives one entity more than "
                        + Limits.INDEX_ENTRIES + " results. Project one list at a time.");
            }
            List<List<Value>> longer = new ArrayList<>();
            for (List<Value> start : rows) {
                for (Value value : counting) {
                    List<Value> row = new ArrayList<>(start);
                    row.add(value);
                    longer.add(row);
                }
            }
            rows = longer;
        }
        return rows;
    }

    /** On App Engine a projection has a result for each index entry, so also for each element of a list that only orders it. */
    private boolean multiplies(String property) {
        return query.projection().contains(property)
                || (indexedOnly
                        && !query.projection().isEmpty()
                        && !query.isDistinct()
                        && branches.size() == 1
                        && (branches.get(0).equalitiesOn(property).isEmpty()
                                || branches.get(0).inequalities().containsKey(property)));
    }

    private Position projected(List<Value> row) {
        List<byte[]> parts = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            if (multiplies(columns.get(i).property())) {
                parts.add(row.get(i).ordered());
            }
        }
        return new Position(parts.toArray(byte[][]::new));
    }

    private Position position(Entity entity, List<Value> row, Function<String, List<Value>> values) {
        List<byte[]> parts = new ArrayList<>();
        for (EqualityFilter list : order.lists()) {
            int rank = Integer.MAX_VALUE;
            for (Value value : values.apply(list.property)) {
                rank = Math.min(rank, list.ranks.getOrDefault(value.ordered(), rank));
            }
            parts.add(Order.rankPart(rank));
        }
        for (int i = 0; i < columns.size(); i++) {
            parts.add(Order.directed(row.get(i).ordered(), columns.get(i).descending()));
        }
        parts.add(order.keyPart(), order.keyPart(KeyPaths.encode(entity.key())));
        return new Position(parts.toArray(byte[][]::new));
    }

    private @Nullable Entity result(Entity entity, @Nullable StoredEntity stored, List<Value> row) {
        if (query.projection().isEmpty()) {
            return stored == null ? entity : null;
        }
        Entity.Builder projection = Entity.builder(entity.key());
        for (int i = 0; i < columns.size(); i++) {
            if (query.projection().contains(columns.get(i).property())) {
                projection.set(
                        Collation.propertyOf(columns.get(i).property()),
                        row.get(i).plain());
            }
        }
        return projection.build();
    }
}
