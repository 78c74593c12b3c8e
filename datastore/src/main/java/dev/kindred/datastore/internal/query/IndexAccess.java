package dev.kindred.datastore.internal.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.internal.index.IndexColumns;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A way to find a superset of one branch's entities: some leading columns are fixed by equalities, and the next, or
 * else the path, is bounded.
 *
 * @param fixed the equality for each leading column
 */
record IndexAccess(IndexSource source, Query query, Branch branch, List<EqualityFilter> fixed) {
    /** Past this, IN lists on several columns are checked on the entities instead of being multiplied out. */
    private static final int MAX_COMBINATIONS = 10_000;

    /** Every way in which a source is sure to list all of the branch's entities. */
    static List<IndexAccess> all(IndexSource source, Query query, Branch branch) {
        List<IndexAccess> ways = new ArrayList<>();
        extend(new IndexAccess(source, query, branch, List.of()), ways);
        return ways;
    }

    /** The numbers of the declared indexes among some accesses. */
    static List<Integer> declaredIds(List<List<IndexAccess>> groups) {
        List<Integer> indexes = new ArrayList<>(1);
        for (List<IndexAccess> accesses : groups) {
            for (IndexAccess access : accesses) {
                if (access.source.isDeclared()) {
                    indexes.add(access.source.declaredId());
                }
            }
        }
        return indexes;
    }

    private static void extend(IndexAccess access, List<IndexAccess> ways) {
        if (access.missesNothing()) {
            ways.add(access);
        }
        if (!access.rest().isEmpty()) {
            for (EqualityFilter equality :
                    access.branch.equalitiesOn(access.rest().get(0).property())) {
                if (!access.fixed.contains(equality)
                        && (access.combinations() == 1
                                || access.combinations() * equality.ranks.size() <= MAX_COMBINATIONS)) {
                    List<EqualityFilter> more = new ArrayList<>(access.fixed);
                    more.add(equality);
                    extend(new IndexAccess(access.source, access.query, access.branch, more), ways);
                }
            }
        }
    }

    private boolean missesNothing() {
        InequalityFilter bounds = bounds();
        return source.absent().isEmpty()
                || source.absent().stream()
                        .noneMatch(value -> fixed.isEmpty()
                                ? bounds == null || bounds.accepts(value)
                                : fixed.get(0).accepts(value));
    }

    long combinations() {
        long combinations = 1;
        for (EqualityFilter equality : fixed) {
            combinations *= equality.ranks.size();
        }
        return combinations;
    }

    /** The columns that vary within a range. */
    List<Sort> rest() {
        return source.columns().subList(fixed.size(), source.columns().size());
    }

    private String boundedProperty() {
        return rest().isEmpty() ? Query.KEY : rest().get(0).property();
    }

    private @Nullable InequalityFilter bounds() {
        return branch.inequalities().get(boundedProperty());
    }

    /** Whether a bound is longer than what an index keeps of a value, so that the ranges take in its neighbours. */
    boolean hasCutBound() {
        InequalityFilter bounds = bounds();
        return bounds != null
                && !rest().isEmpty()
                && bounds.intervals().stream().anyMatch(Interval::hasCutEnd);
    }

    private @Nullable EqualityFilter keyList() {
        List<EqualityFilter> keys = rest().isEmpty() ? branch.equalitiesOn(Query.KEY) : List.of();
        return keys.isEmpty() || combinations() > 1 ? null : keys.get(0);
    }

    /** What the ranges themselves ensure: equalities, inequalities, and the ancestor's key. */
    Set<Object> ensures() {
        Set<Object> ensured = new HashSet<>(fixed);
        if (bounds() != null) {
            ensured.add(bounds());
        }
        if (keyList() != null) {
            ensured.add(keyList());
        }
        if (query.ancestor() != null && (source.byAncestor() || rest().isEmpty())) {
            ensured.add(query.ancestor());
        }
        return ensured;
    }

    /** Whether the ranges, merged, come in the given order. */
    boolean gives(Order order) {
        for (EqualityFilter list : order.lists()) {
            if (!fixed.contains(list) && !list.equals(keyList())) {
                return false;
            }
        }
        List<Sort> varying = new ArrayList<>(order.sorts());
        varying.removeIf(this::isFixed);
        if (varying.equals(rest())) {
            return true;
        }
        varying.replaceAll(Sort::reversed);
        return varying.equals(rest());
    }

    private boolean isFixed(Sort sort) {
        return branch.fixedValue(sort) != null || fixedColumn(sort) >= 0;
    }

    /** The leading column whose value is the one that the entities of a range sort by, or -1. */
    private int fixedColumn(Sort sort) {
        List<EqualityFilter> on = branch.equalitiesOn(sort.property());
        return on.size() == 1 && !branch.inequalities().containsKey(sort.property()) ? fixed.indexOf(on.get(0)) : -1;
    }

    /** The order in which one range comes when read forward. */
    Order ownOrder() {
        return new Order(List.of(), rest(), false);
    }

    /** The ranges, to be read in an order that this access {@linkplain #gives gives}, or else in its own. */
    List<RangePlan> ranges(@Nullable Order order) {
        List<RangePlan> ranges = new ArrayList<>();
        addRanges(source.prefix(), new ArrayList<>(), order, ranges);
        return ranges;
    }

    private void addRanges(byte[] prefix, List<byte[]> values, @Nullable Order order, List<RangePlan> into) {
        if (values.size() < fixed.size()) {
            boolean descending = source.columns().get(values.size()).descending();
            for (byte[] value : fixed.get(values.size()).ranks.keySet()) {
                values.add(value);
                addRanges(ByteArrays.concat(prefix, IndexColumns.of(value, descending)), values, order, into);
                values.remove(values.size() - 1);
            }
            return;
        }
        InequalityFilter bounds = bounds();
        EqualityFilter keys = keyList();
        List<Interval> intervals = bounds == null ? List.of(Interval.ALL) : bounds.intervals();
        if (keys != null) {
            intervals = keys.ranks.keySet().stream()
                    .filter(key -> bounds == null || bounds.accepts(key))
                    .map(Interval::only)
                    .toList();
        }
        Key ancestor = query.ancestor();
        byte[] pathStart = source.byAncestor() && ancestor != null ? KeyPaths.encode(ancestor) : ByteArrays.EMPTY;
        for (Interval interval : intervals) {
            Range range = rest().isEmpty()
                    ? pathRange(prefix, interval, pathStart)
                    : interval.ofColumn(prefix, rest().get(0).descending());
            if (!range.isEmpty()) {
                into.add(
                        order == null
                                ? new RangePlan(this, ownOrder(), range, prefix, new byte[rest().size()][], pathStart)
                                : new RangePlan(
                                        this, order, range, prefix, constants(order, values, interval), pathStart));
            }
        }
    }

    private Range pathRange(byte[] prefix, Interval interval, byte[] pathStart) {
        // The range is worked out over whole paths, and then loses the part that the rows leave out.
        ByteWriter scope = new ByteWriter().put(prefix);
        Key ancestor = query.ancestor();
        if (ancestor != null) {
            KeyPaths.write(scope, ancestor);
            if (query.isChildrenOnly()) {
                scope.terminated(source.kind().name().getBytes(UTF_8));
            }
        }
        byte[] start = scope.toArray();
        Range range = Range.between(start, scope.put(0xFF).toArray());
        range = interval.ofPaths(range, prefix, OrderedValues.keyPrefix(query.namespace()).length);
        if (range.isEmpty() || pathStart.length == 0) {
            return range;
        }
        UnaryOperator<byte[]> shortened = bound ->
                ByteArrays.concat(prefix, Arrays.copyOfRange(bound, prefix.length + pathStart.length, bound.length));
        return Range.between(shortened.apply(range.from()), shortened.apply(range.to()));
    }

    /** The parts of a position that all entries of one range share; null for those that come from its columns. */
    private byte[][] constants(Order order, List<byte[]> values, Interval interval) {
        byte[][] constants = new byte[order.keyPart()][];
        int part = 0;
        for (EqualityFilter list : order.lists()) {
            byte[] value = fixed.contains(list) ? values.get(fixed.indexOf(list)) : interval.low();
            constants[part++] = Order.rankPart(requireNonNull(list.ranks.get(value)));
        }
        for (Sort sort : order.sorts()) {
            byte[] value = branch.fixedValue(sort);
            if (value == null && fixedColumn(sort) >= 0) {
                value = values.get(fixedColumn(sort));
            }
            if (value != null) {
                constants[part] = IndexColumns.of(value, sort.descending());
            }
            part++;
        }
        return constants;
    }

    @Override
    public String toString() {
        return source.index() == null ? "scan " + source.kind().name() : "index " + source.index();
    }
}
