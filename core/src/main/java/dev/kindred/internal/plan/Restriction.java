package dev.kindred.internal.plan;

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

/** The shape of a condition on one entity. It becomes a datastore filter once the values in it are known. */
sealed interface Restriction {
    int BY_EQUALITY = 60;
    int BY_RANGE = 30;

    /** An index serves it, but may well leave most entities. */
    int BY_LITTLE = 10;

    Pushed bind(Object[] row, Run run);

    /** A guess at how much it narrows a scan: 0 for not at all, up to {@link #BY_EQUALITY}. */
    default int selectivity() {
        return 0;
    }

    /** @param known the slots that are filled before the entity is looked for */
    static Restriction of(Expr condition, Column.Finder columns, BitSet known) {
        Predicate<Expr> isKnown = value -> Usage.of(value).isWithin(known);
        if (isKnown.test(condition)) {
            return new Decided(condition);
        }
        if (condition instanceof Condition.Junction junction) {
            return new Junction(
                    junction.all(),
                    junction.operands().stream()
                            .map(part -> of(part, columns, known))
                            .toList());
        }
        if (condition instanceof Undeclared.Test test) {
            return test.value().slot() == columns.slot()
                            && isKnown.test(test.value().name())
                            && isKnown.test(test.candidates())
                    ? new OnUndeclared(test)
                    : new Unknown();
        }
        TextSearch search = TextSearch.in(condition);
        if (search != null) {
            return search.slot() == columns.slot() && isKnown.test(search.text())
                    ? new Words(search.text())
                    : new Unknown();
        }
        if (condition instanceof Condition.IsTrue isTrue) {
            return of(isTrue.condition(), columns, known);
        }
        if (condition instanceof Condition.Compare compare) {
            return isKnown.test(compare.right())
                    ? compare(columns.find(compare.left()), compare.comparison(), compare.right())
                    : compare(
                            isKnown.test(compare.left()) ? columns.find(compare.right()) : null,
                            compare.comparison().mirrored(),
                            compare.left());
        }
        if (condition instanceof Condition.Any any
                && any.comparison() == Comparison.EQUAL
                && isKnown.test(any.candidates())) {
            return on(columns.find(any.value()), column -> new Among(column, any.candidates(), column.isFaithful()));
        }
        if (condition instanceof Condition.Contains contains && isKnown.test(contains.element())) {
            return on(
                    columns.elementOf(contains.list(), List.of()),
                    column -> new Among(column, contains.element(), true));
        }
        if (condition instanceof Condition.Like like && isKnown.test(like.pattern()) && isKnown.test(like.escape())) {
            return on(
                    columns.find(like.text()),
                    column -> column.type() == String.class && column.isOrdered()
                            ? new Prefix(column, like)
                            : new Unknown());
        }
        boolean negated = condition instanceof Condition.Not;
        Expr tested = negated ? condition.operands().get(0) : condition;
        return tested instanceof Condition.IsNull isNull
                ? on(
                        columns.find(isNull.value()),
                        column -> column.isFaithful() ? new Nullness(column, !negated) : new Unknown())
                : compare(columns.find(tested), Comparison.EQUAL, negated ? Constant.FALSE : Constant.TRUE);
    }

    private static Restriction on(@Nullable Column column, Function<Column, Restriction> restriction) {
        return column == null ? new Unknown() : restriction.apply(column);
    }

    private static Restriction compare(@Nullable Column found, Comparison comparison, Expr value) {
        return on(
                found,
                column -> comparison == Comparison.EQUAL
                        ? new Among(column, value, column.isFaithful())
                        : column.isOrdered() ? new Range(column, comparison, value) : new Unknown());
    }

    private static int ifIndexed(Column column, int selectivity) {
        return column.is(Column.Trait.INDEXED) ? selectivity : 0;
    }

    /** The datastore tells 0.0 from -0.0, which SQL does not. */
    private static boolean isZero(Object stored) {
        return stored instanceof Double real && real == 0;
    }

    /** Nothing that the datastore can test. */
    record Unknown() implements Restriction {
        @Override
        public Pushed bind(Object[] row, Run run) {
            return Pushed.UNKNOWN;
        }
    }

    /** A test of a property that no attribute maps. */
    record OnUndeclared(Undeclared.Test test) implements Restriction {
        @Override
        public Pushed bind(Object[] row, Run run) {
            return test.pushed(row, run);
        }

        @Override
        public int selectivity() {
            return BY_RANGE;
        }
    }

    /** A condition that does not depend on the entity, such as {@code :name is null}. */
    record Decided(Expr condition) implements Restriction {
        @Override
        public Pushed bind(Object[] row, Run run) {
            return condition.holds(row, run) ? Pushed.ALWAYS : Pushed.NEVER;
        }
    }

    /** AND, or else OR. */
    record Junction(boolean all, List<Restriction> parts) implements Restriction {
        @Override
        public Pushed bind(Object[] row, Run run) {
            List<Pushed> bound = new ArrayList<>();
            for (Restriction part : parts) {
                Pushed pushed = part.bind(row, run);
                if (pushed.equals(all ? Pushed.NEVER : Pushed.ALWAYS)) {
                    return pushed;
                }
                bound.add(pushed);
            }
            return all ? Pushed.all(bound) : Pushed.any(bound);
        }

        @Override
        public int selectivity() {
            IntStream each =
                    parts.stream().filter(part -> !(part instanceof Decided)).mapToInt(Restriction::selectivity);
            return (all ? each.max() : each.min()).orElse(0);
        }
    }

    /** The column equals a value, or one of some {@link Candidates}. */
    record Among(Column column, Expr values, boolean exact) implements Restriction {
        @Override
        public Pushed bind(Object[] row, Run run) {
            return bind(Candidates.valuesOf(values.eval(row, run)));
        }

        Pushed bind(Collection<@Nullable Object> wanted) {
            List<Pushed> equalities = new ArrayList<>();
            for (Object value : wanted) {
                Object stored = value == null ? null : column.stored(value);
                if (stored == null
                        && value != null
                        && !(value instanceof Number && Number.class.isAssignableFrom(column.type()))) {
                    return Pushed.UNKNOWN;
                }
                for (Object form : stored == null ? List.of() : isZero(stored) ? List.of(0.0, -0.0) : List.of(stored)) {
                    equalities.add(Pushed.of(Filter.eq(column.property(), form), exact));
                }
            }
            return equalities.size() == 1 ? equalities.get(0) : Pushed.any(equalities);
        }

        @Override
        public int selectivity() {
            return ifIndexed(column, column.type() == Boolean.class ? BY_LITTLE : BY_EQUALITY);
        }
    }

    /** The column refers to one of a query's results. If there are many, most entities will, and it is left open. */
    record Joined(Column column, Plan targets) implements Restriction {
        private static final int FEW = 500;

        @Override
        public Pushed bind(Object[] row, Run run) {
            try (Rows rows = targets.open(row, run, new Window(0, FEW + 1))) {
                List<@Nullable Object> references =
                        rows.take(FEW + 1).stream().map(result -> result[0]).toList();
                return references.size() > FEW || run.work().settings().mode().limitsQueries()
                        ? Pushed.UNKNOWN
                        : new Among(column, Constant.NULL, false).bind(references);
            }
        }
    }

    /** The column lies on one side of a value, or on either. */
    record Range(Column column, Comparison comparison, Expr value) implements Restriction {
        @Override
        public Pushed bind(Object[] row, Run run) {
            Object given = value.eval(row, run);
            Object stored = given == null ? null : column.stored(given);
            if (stored == null || (isZero(stored) && !comparison.isRange())) {
                return given == null ? Pushed.NEVER : Pushed.UNKNOWN;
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
            return Pushed.of(filter, column.isFaithful());
        }

        private Filter notNull(Filter filter) {
            return column.is(Column.Trait.NEVER_NULL) ? filter : Filter.and(Filter.gt(column.property(), null), filter);
        }

        @Override
        public int selectivity() {
            return ifIndexed(column, comparison.isRange() ? BY_RANGE : BY_LITTLE);
        }
    }

    /** The entity's searchable text has what a search asks for. */
    record Words(Expr text) implements Restriction {
        @Override
        public Pushed bind(Object[] row, Run run) {
            Object wanted = text.eval(row, run);
            return wanted == null ? Pushed.NEVER : Pushed.of(Filter.search(wanted.toString()), true);
        }

        @Override
        public int selectivity() {
            return BY_EQUALITY;
        }
    }

    /** A LIKE, whose literal start is a range. */
    record Prefix(Column column, Condition.Like like) implements Restriction {
        @Override
        public Pushed bind(Object[] row, Run run) {
            LikePattern pattern = like.compiled(row, run);
            if (pattern == null) {
                return Pushed.NEVER;
            }
            Expr prefix = new Constant(pattern.prefix());
            if (pattern.isLiteral()) {
                return new Among(column, prefix, column.isFaithful()).bind(row, run);
            }
            String end = pattern.afterPrefix();
            Object from = column.stored(pattern.prefix());
            Object to = end == null ? null : column.stored(end);
            return from == null || to == null
                    ? Pushed.UNKNOWN
                    : Pushed.of(
                            Filter.and(Filter.ge(column.property(), from), Filter.lt(column.property(), to)),
                            pattern.isPrefix() && column.isFaithful());
        }

        @Override
        public int selectivity() {
            return ifIndexed(column, BY_RANGE);
        }
    }

    /** The column is null, or else it is not. */
    record Nullness(Column column, boolean isNull) implements Restriction {
        @Override
        public Pushed bind(Object[] row, Run run) {
            if (column.is(Column.Trait.NEVER_NULL)) {
                return isNull ? Pushed.NEVER : Pushed.ALWAYS;
            }
            return Pushed.of(isNull ? Filter.eq(column.property(), null) : Filter.gt(column.property(), null), true);
        }

        @Override
        public int selectivity() {
            return ifIndexed(column, BY_LITTLE);
        }
    }
}
