package dev.kindred.internal.plan;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.table.IdForm;
import dev.kindred.internal.model.KindModel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The best way to find the entities of one source, given the slots that are filled before it.
 *
 * <p>In order of preference: by key, if a condition names the keys; under their parents; or by a datastore query with
 * all that a {@link Restriction} can push down. It takes on the query's ORDER BY only if the datastore sorts each key
 * exactly as SQL does, nulls included. Where the step will get many rows, the query becomes a {@link Join}, which
 * serves a batch of them at once.
 */
final class AccessPath {
    static final int BY_KEY = 100;
    private static final int BY_PARENT = 70;

    /** Reading in the query's order is worth more than a range, since the scan can then stop early. */
    private static final int FOR_ORDER = Restriction.BY_RANGE + 5;

    private static final BitSet NO_SLOTS = new BitSet();

    private final Source.Entities source;
    private final Column.Finder columns;
    private final BitSet known;
    private final boolean paged;
    private final @Nullable KeyLookup keys;
    private final @Nullable KeyLookup parents;
    private final @Nullable List<Sort> sorts;
    private final List<OrderAndLimit.Order> orders;

    /** The conditions that can be tested once the entity is there. */
    private final List<Expr> own = new ArrayList<>();

    /** The conditions that need more, such as the elements of its lists. */
    private final List<Expr> later = new ArrayList<>();

    AccessPath(
            Source.Entities source,
            List<Expr> conditions,
            Map<Integer, Source.ElementSource> lists,
            BitSet known,
            List<OrderAndLimit.Order> orders,
            boolean paged) {
        int slot = source.slot();
        this.source = source;
        this.columns = new Column.Finder(slot, lists);
        this.known = known;
        this.paged = paged;
        this.orders = orders;
        BitSet after = source.declared();
        after.or(known);
        conditions.forEach(condition -> (SlotUsage.of(condition).isWithin(after) ? own : later).add(condition));
        KindModel kind = source.type().kind();
        keys = paged
                ? null
                : KeyLookup.find(
                        own, known, value -> value.equals(new Access.ReferenceAccess(slot, kind)) ? kind : null);
        KeyLookup owners = KeyLookup.find(
                own,
                known,
                value -> value instanceof Access.OwnerAccess owner && owner.slot() == slot ? owner.ownerKind() : null);
        parents = keys == null && owners != null && (owners.isSingle() || !paged) ? owners : null;
        sorts = keys == null && (parents == null || parents.isSingle()) ? sorts(orders) : null;
    }

    private @Nullable List<Sort> sorts(List<OrderAndLimit.Order> orders) {
        if (orders.isEmpty() || !orders.stream().allMatch(order -> isLocal(order.key()))) {
            return null;
        }
        Map<String, Sort> found = new LinkedHashMap<>();
        KindModel kind = source.type().kind();
        Expr reference = new Access.ReferenceAccess(source.slot(), kind);
        Expr id = new Expr.Id(reference, kind);
        boolean keysSortAsIds = kind.ids().form() != IdForm.TEXT && (parents != null || !kind.isLocated());
        for (OrderAndLimit.Order order : orders) {
            boolean byId = order.key().equals(reference) || order.key().equals(id);
            if (byId && keysSortAsIds) {
                found.put(Query.KEY, new Sort(Query.KEY, order.descending()));
                break;
            }
            if (order.key() instanceof TextSearch rank
                    && rank.isRankUnder(
                            Stream.concat(own.stream(), later.stream()).toList())) {
                found.putIfAbsent(Query.RANK, new Sort(Query.RANK, order.descending()));
                continue;
            }
            Column column = columns.find(order.key());
            if (column == null
                    || !column.isFaithful()
                    || !column.isOrdered()
                    || (order.nullsFirst() == order.descending() && !column.is(Column.ColumnTrait.NEVER_NULL))) {
                return null;
            }
            found.putIfAbsent(column.property(), new Sort(column.property(), order.descending()));
            if (byId) {
                break;
            }
        }
        return List.copyOf(found.values());
    }

    int selectivity() {
        if (keys != null) {
            return BY_KEY + (keys.isSingle() ? FOR_ORDER + 1 : 0);
        }
        int narrowing = parents != null
                ? BY_PARENT
                : Math.max(
                        restriction(own, known).selectivity(),
                        restriction(later, known).selectivity());
        return narrowing + (isSorted() ? FOR_ORDER : 0);
    }

    /** Whether a condition ties the entity, or the elements of its lists, to the row. */
    boolean isJoined() {
        return own.stream()
                        .anyMatch(condition -> !isLocal(condition)
                                && SlotUsage.of(condition).slots.get(source.slot()))
                || joinEquality() != null;
    }

    boolean isSorted() {
        return sorts != null;
    }

    boolean isSingle() {
        return keys != null && keys.isSingle();
    }

    /** The conditions that the step sees to. */
    List<Expr> tested() {
        return keys != null ? List.of(keys.condition()) : own;
    }

    /** The restriction to the entities that refer to one of those which another path finds; null if they are not so joined. */
    @Nullable
    Restriction narrowedBy(AccessPath other) {
        Expr reference = new Access.ReferenceAccess(
                other.source.slot(), other.source.type().kind());
        for (Expr condition : later) {
            for (Equality equality : Equality.in(condition, other.source.declared())) {
                Column column = equality.known().equals(reference) ? columns.find(equality.unknown()) : null;
                if (column != null && column.is(Column.ColumnTrait.INDEXED) && !other.isSingle()) {
                    return new Restriction.SemiJoin(
                            column,
                            Planner.plan(Select.of(new QueryBlock(List.of(other.source), other.own), reference)));
                }
            }
        }
        return null;
    }

    /**
     * The step that adds the entities.
     * @param readLater tells what the later steps read, apart from that of a source which this step takes on
     * @param once whether it gets just one row in the whole run
     * @param narrowing a restriction that follows from a later step
     */
    Step step(Function<@Nullable Source, SlotUsage> readLater, boolean once, @Nullable Restriction narrowing) {
        SlotUsage read = readLater.apply(null);
        if (keys != null) {
            Scan all = all(read, List.of());
            return new Step.Load(
                    source,
                    keys,
                    new HashJoin(
                            all,
                            new Access.ReferenceAccess(source.slot(), keys.kind()),
                            false,
                            null,
                            all.projection()));
        }
        List<Expr> rest = new ArrayList<>(own);
        if (parents != null) {
            rest.remove(parents.condition());
        }
        Scan each = each(read, rest, narrowing);
        if (once || paged) {
            return each;
        }
        if (parents != null) {
            Expr owner = new Access.OwnerAccess(source.slot(), parents.kind());
            return parents.isSingle() && !parents.areIds()
                    ? join(each, rest, new Equality(owner, parents.values(), false), null, null, readLater)
                    : each;
        }
        Equality equality = joinEquality();
        if (equality != null) {
            Column column = columns.find(equality.unknown());
            Source.ElementSource list = columns.lists().values().stream()
                    .filter(elements -> SlotUsage.of(equality.unknown()).slots.get(elements.slot()))
                    .findFirst()
                    .orElse(null);
            return list == null || sorts == null ? join(each, rest, equality, column, list, readLater) : each;
        }
        for (Expr condition : own) {
            if (condition instanceof BooleanExpr.Contains contains && isMembership(contains)) {
                Column column = columns.elementOf(contains.list(), List.of());
                if (column != null) {
                    rest.remove(contains);
                    return join(
                            each,
                            rest,
                            new Equality(contains.list(), contains.element(), false),
                            column,
                            null,
                            readLater);
                }
            }
        }
        return sorts != null
                        || restriction(own, known).selectivity()
                                > restriction(own, NO_SLOTS).selectivity()
                ? each
                : join(each, rest, null, null, null, readLater);
    }

    /** Whether it looks in one of the entity's lists for a single value of the row. */
    private boolean isMembership(BooleanExpr.Contains contains) {
        SlotUsage element = SlotUsage.of(contains.element());
        return isLocal(contains.list())
                && !element.isEmpty()
                && element.isWithin(known)
                && !Grouping.givesCandidates(contains.element());
    }

    private Join join(
            Scan each,
            List<Expr> conditions,
            @Nullable Equality equality,
            @Nullable Column column,
            Source.@Nullable ElementSource list,
            Function<@Nullable Source, SlotUsage> readLater) {
        List<Expr> residual = conditions.stream()
                .filter(condition -> !isLocal(condition) && !isDecidedByTable(condition, equality, column))
                .toList();
        Expr key = equality == null ? null : equality.unknown();
        Scan all = all(
                readLater.apply(null).and(residual).and(key == null ? List.of() : List.of(key)),
                conditions.stream().filter(this::isLocal).toList());
        boolean keyIsList = list == null && column != null && column.is(Column.ColumnTrait.ELEMENT);
        Projection kept = Projection.of(source.slot(), readLater.apply(list).and(residual), List.of());
        return new Join(
                new HashJoin(all, key, keyIsList, list, kept),
                each,
                equality == null ? null : equality.known(),
                column,
                BooleanExpr.and(residual),
                sorts == null ? OrderAndLimit.NONE : new OrderAndLimit(orders, Constant.NULL, Constant.NULL));
    }

    /** References that a hash table finds equal are equal. */
    private boolean isDecidedByTable(Expr condition, @Nullable Equality equality, @Nullable Column column) {
        return equality != null
                && column != null
                && column.type() == Key.class
                && column.isFaithful()
                && Equality.in(condition, known).contains(equality);
    }

    /** The scan for conditions that do not depend on the row. */
    private Scan all(SlotUsage read, List<Expr> conditions) {
        return new Scan(
                source,
                null,
                BooleanExpr.and(conditions),
                restriction(conditions, NO_SLOTS),
                restriction(later, NO_SLOTS),
                List.of(),
                Projection.of(source.slot(), read, conditions),
                false);
    }

    /** The scan for one row. */
    private Scan each(SlotUsage read, List<Expr> conditions, @Nullable Restriction narrowing) {
        Restriction hint = restriction(later, known);
        return new Scan(
                source,
                parents,
                BooleanExpr.and(conditions),
                restriction(conditions, known),
                narrowing == null ? hint : new Restriction.Combination(true, List.of(hint, narrowing)),
                sorts == null ? List.of() : sorts,
                Projection.of(source.slot(), read, conditions),
                paged);
    }

    private Restriction restriction(List<Expr> conditions, BitSet given) {
        return new Restriction.Combination(
                true,
                conditions.stream()
                        .map(condition -> Restriction.of(condition, columns, given))
                        .toList());
    }

    private boolean isLocal(Expr condition) {
        return SlotUsage.of(condition).isWithin(source.declared());
    }

    /** An equality between this entity and the row, preferring one that an index serves. */
    private @Nullable Equality joinEquality() {
        return Stream.concat(own.stream(), later.stream())
                .flatMap(condition -> Equality.in(condition, known).stream())
                .filter(equality ->
                        !equality.many() && !SlotUsage.of(equality.known()).isEmpty())
                .filter(equality -> isLocal(equality.unknown()) || columns.find(equality.unknown()) != null)
                .max(Comparator.comparing(equality -> {
                    Column column = columns.find(equality.unknown());
                    return column == null ? 0 : new Restriction.In(column, equality.known(), true).selectivity();
                }))
                .orElse(null);
    }
}
