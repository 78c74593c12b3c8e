package dev.kindred.internal.plan;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Filter;
import dev.kindred.internal.plan.function.LikePattern;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a condition on one entity that the datastore can test. It is worked out once for a plan, and becomes a
 * {@link PushedFilter} once the values in it are known.
 *
 * <p>A restriction never drops an entity for which the condition holds. Where SQL and the datastore may disagree, as on
 * nulls, signed zeros or a value of another type, it lets more through and says that it is not exact, and the scan
 * tests the condition itself.
 */
sealed interface Restriction {
    int BY_EQUALITY = 60;
    int BY_RANGE = 30;

    /** An index serves it, but may well leave most entities. */
    int BY_LITTLE = 10;

    PushedFilter bind(Object[] row, ExecutionState state);

    /** A guess at how much it narrows a scan: 0 for not at all, up to {@link #BY_EQUALITY}. */
    default int selectivity() {
        return 0;
    }

    /** @param known the slots that are filled before the entity is looked for */
    static Restriction of(Expr condition, Column.Finder columns, BitSet known) {
        Predicate<Expr> isKnown = value -> SlotUsage.of(value).isWithin(known);
        if (isKnown.test(condition)) {
            return new RowIndependent(condition);
        }
        if (condition instanceof MappingExpr.MappedCondition standing) {
            return new Unselective(of(standing.condition(), columns, known));
        }
        if (condition instanceof BooleanExpr.Junction junction) {
            return new Combination(
                    junction.all(),
                    junction.operands().stream()
                            .map(part -> of(part, columns, known))
                            .toList());
        }
        if (condition instanceof DynamicProperty.Test test) {
            return test.value().slot() == columns.slot()
                            && isKnown.test(test.value().name())
                            && isKnown.test(test.candidates())
                    ? new OnDynamicProperty(test)
                    : new Unknown();
        }
        TextSearch search = TextSearch.in(condition);
        if (search != null) {
            return search.slot() == columns.slot() && isKnown.test(search.text())
                    ? new FullText(search.text())
                    : new Unknown();
        }
        if (condition instanceof Expr.Guarded guarded && guarded.value() instanceof BooleanExpr) {
            return of(BooleanExpr.and(guarded.operands()), columns, known);
        }
        if (condition instanceof BooleanExpr.IsTrue isTrue) {
            return of(isTrue.condition(), columns, known);
        }
        if (condition instanceof BooleanExpr.Compare compare) {
            return isKnown.test(compare.right())
                    ? compare(columns.find(compare.left()), compare.comparison(), compare.right())
                    : compare(
                            isKnown.test(compare.left()) ? columns.find(compare.right()) : null,
                            compare.comparison().mirrored(),
                            compare.left());
        }
        if (condition instanceof BooleanExpr.Any any
                && any.comparison() == Comparison.EQUAL
                && isKnown.test(any.candidates())) {
            return on(columns.find(any.value()), column -> new In(column, any.candidates(), column.isFaithful()));
        }
        if (condition instanceof BooleanExpr.Contains contains && isKnown.test(contains.element())) {
            return on(
                    columns.elementOf(contains.list(), List.of()), column -> new In(column, contains.element(), true));
        }
        if (condition instanceof BooleanExpr.Like like && isKnown.test(like.pattern()) && isKnown.test(like.escape())) {
            return on(
                    columns.find(new Folding.OfText(like.collation(), false).of(like.text())),
                    column -> column.type() == String.class && column.takesRanges()
                            ? new Prefix(column, like)
                            : new Unknown());
        }
        boolean negated = condition instanceof BooleanExpr.Not;
        Expr tested = negated ? condition.operands().get(0) : condition;
        return tested instanceof BooleanExpr.IsNull isNull
                ? on(
                        columns.stored(isNull.value()),
                        column -> column.isFaithful() ? new Nullness(column, !negated) : new Unknown())
                : compare(columns.find(tested), Comparison.EQUAL, negated ? Constant.FALSE : Constant.TRUE);
    }

    private static Restriction on(@Nullable Column column, Function<Column, Restriction> restriction) {
        return column == null
                ? new Unknown()
                : column.is(Column.ColumnTrait.RECOLLATED)
                        ? new Recollated(restriction.apply(column))
                        : restriction.apply(column);
    }

    private static Restriction compare(@Nullable Column found, Comparison comparison, Expr value) {
        return on(
                found,
                column -> comparison == Comparison.EQUAL
                        ? new In(column, value, column.isFaithful())
                        : column.isOrdered() ? new Range(column, comparison, value) : new Unknown());
    }

    private static int ifIndexed(Column column, int selectivity) {
        return column.is(Column.ColumnTrait.INDEXED) ? selectivity : 0;
    }

    /** The datastore tells 0.0 from -0.0, which SQL does not. */
    private static boolean isZero(Object stored) {
        return stored instanceof Double real && real == 0;
    }

    /** Nothing that the datastore can test. */
    record Unknown() implements Restriction {
        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            return PushedFilter.UNKNOWN;
        }
    }

    /** One on a column that App Engine has no index for, so that strict mode might refuse it. */
    record Recollated(Restriction restriction) implements Restriction {
        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            return state.work().settings().mode().limitsQueries() ? PushedFilter.UNKNOWN : restriction.bind(row, state);
        }

        /** Its index may not exist. */
        @Override
        public int selectivity() {
            return Math.min(BY_LITTLE, restriction.selectivity());
        }
    }

    /** A test of a property that no attribute maps. */
    record OnDynamicProperty(DynamicProperty.Test test) implements Restriction {
        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            return test.pushed(row, state);
        }

        @Override
        public int selectivity() {
            return BY_RANGE;
        }
    }

    /** A condition that does not depend on the entity, such as {@code :name is null}. */
    record RowIndependent(Expr condition) implements Restriction {
        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            return condition.holds(row, state) ? PushedFilter.ALWAYS : PushedFilter.NEVER;
        }
    }

    /** One that leaves most entities, whatever its form. */
    record Unselective(Restriction restriction) implements Restriction {
        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            return restriction.bind(row, state);
        }

        @Override
        public int selectivity() {
            return Math.min(BY_LITTLE, restriction.selectivity());
        }
    }

    /** AND, or else OR. */
    record Combination(boolean all, List<Restriction> parts) implements Restriction {
        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            List<PushedFilter> bound = new ArrayList<>();
            for (Restriction part : parts) {
                PushedFilter pushed = part.bind(row, state);
                if (pushed.equals(all ? PushedFilter.NEVER : PushedFilter.ALWAYS)) {
                    return pushed;
                }
                bound.add(pushed);
            }
            return all ? PushedFilter.all(bound) : PushedFilter.any(bound);
        }

        @Override
        public int selectivity() {
            IntStream each = parts.stream()
                    .filter(part -> !(part instanceof RowIndependent))
                    .mapToInt(Restriction::selectivity);
            return (all ? each.max() : each.min()).orElse(0);
        }
    }

    /** The column equals a value, or one of some {@link ValueList}. */
    record In(Column column, Expr values, boolean exact) implements Restriction {
        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            Object wanted = values.eval(row, state);
            return ValueList.isLarge(wanted) ? PushedFilter.UNKNOWN : bind(ValueList.valuesOf(wanted));
        }

        PushedFilter bind(Collection<@Nullable Object> wanted) {
            List<PushedFilter> equalities = new ArrayList<>();
            for (Object value : wanted) {
                Object stored = value == null ? null : column.stored(value);
                if (stored == null
                        && value != null
                        && !(value instanceof Number && Number.class.isAssignableFrom(column.type()))) {
                    return PushedFilter.UNKNOWN;
                }
                for (Object form : stored == null ? List.of() : isZero(stored) ? List.of(0.0, -0.0) : List.of(stored)) {
                    equalities.add(PushedFilter.of(Filter.eq(column.property(), form), exact));
                }
            }
            return equalities.size() == 1 ? equalities.get(0) : PushedFilter.any(equalities);
        }

        @Override
        public int selectivity() {
            return ifIndexed(column, column.type() == Boolean.class ? BY_LITTLE : BY_EQUALITY);
        }
    }

    /** The column refers to one of a query's results. If there are many, most entities will, and it is left open. */
    record SemiJoin(Column column, Plan targets) implements Restriction {
        private static final int FEW = 500;

        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            try (Rows rows = targets.open(row, state, new RowRange(0, FEW + 1))) {
                List<@Nullable Object> references =
                        rows.take(FEW + 1).stream().map(result -> result[0]).toList();
                return references.size() > FEW || state.work().settings().mode().limitsQueries()
                        ? PushedFilter.UNKNOWN
                        : new In(column, Constant.NULL, false).bind(references);
            }
        }
    }

    /** The column lies on one side of a value, or on either. */
    record Range(Column column, Comparison comparison, Expr value) implements Restriction {
        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            Object given = value.eval(row, state);
            Object stored = given == null ? null : column.stored(given);
            if (stored == null || (isZero(stored) && !comparison.isRange())) {
                return given == null ? PushedFilter.NEVER : PushedFilter.UNKNOWN;
            }
            String property = column.property();
            Object lowest = isZero(stored) ? -0.0 : stored;
            Object highest = isZero(stored) ? 0.0 : stored;
            Filter filter = switch (comparison) {
                case GREATER -> Filter.gt(property, highest);
                case GREATER_OR_EQUAL -> Filter.ge(property, lowest);
                case LESS -> notNull(Filter.lt(property, lowest));
                case LESS_OR_EQUAL -> notNull(Filter.le(property, highest));
                case EQUAL, NOT_EQUAL -> notNull(Filter.ne(property, stored));
            };
            return PushedFilter.of(filter, column.isFaithful());
        }

        private Filter notNull(Filter filter) {
            return column.is(Column.ColumnTrait.NEVER_NULL)
                    ? filter
                    : Filter.and(Filter.gt(column.property(), null), filter);
        }

        @Override
        public int selectivity() {
            return ifIndexed(column, comparison.isRange() ? BY_RANGE : BY_LITTLE);
        }
    }

    /** The entity's searchable text has what a search asks for. */
    record FullText(Expr text) implements Restriction {
        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            Object wanted = text.eval(row, state);
            return wanted == null ? PushedFilter.NEVER : PushedFilter.of(Filter.search(wanted.toString()), true);
        }

        @Override
        public int selectivity() {
            return BY_EQUALITY;
        }
    }

    /** A LIKE, whose literal start is a range. */
    record Prefix(Column column, BooleanExpr.Like like) implements Restriction {
        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            LikePattern pattern = like.compiled(row, state);
            if (pattern == null) {
                return PushedFilter.NEVER;
            }
            Expr prefix = new Constant(pattern.prefix());
            // A pattern matches letter by letter, where a collation may take two letters for one.
            boolean exact = column.isFaithful() && column.collation() == Collation.BINARY;
            if (pattern.isLiteral()) {
                return new In(column, prefix, exact).bind(row, state);
            }
            String end = pattern.afterPrefix(column.collation());
            Object from = column.stored(pattern.prefix());
            Object to = end == null ? null : column.stored(end);
            return from == null || to == null
                    ? PushedFilter.UNKNOWN
                    : PushedFilter.of(
                            Filter.and(Filter.ge(column.property(), from), Filter.lt(column.property(), to)),
                            pattern.isPrefix() && exact);
        }

        @Override
        public int selectivity() {
            return ifIndexed(column, BY_RANGE);
        }
    }

    /** The column is null, or else it is not. */
    record Nullness(Column column, boolean isNull) implements Restriction {
        @Override
        public PushedFilter bind(Object[] row, ExecutionState state) {
            if (column.is(Column.ColumnTrait.NEVER_NULL)) {
                return isNull ? PushedFilter.NEVER : PushedFilter.ALWAYS;
            }
            return PushedFilter.of(
                    isNull ? Filter.eq(column.property(), null) : Filter.gt(column.property(), null), true);
        }

        @Override
        public int selectivity() {
            return ifIndexed(column, BY_LITTLE);
        }
    }
}
