package dev.kindred.datastore.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.internal.table.ColumnAccess;
import dev.kindred.datastore.internal.table.ColumnCondition;
import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.SqlType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.expression.condition.Comparison;
import org.h2.index.IndexCondition;
import org.h2.result.ResultInterface;
import org.h2.table.TableFilter;
import org.h2.value.Value;
import org.h2.value.ValueArray;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;

/**
 * The conditions that H2 has found for one use of a table in a statement. H2 would hand an index only one range, or one
 * value of an IN at a time. The datastore combines any conditions and reads many keys in one trip, so it gets them all.
 */
final class IndexConditions {
    /** H2 does not publish them. */
    private static final VarHandle CONDITIONS = conditionsField();
    /** Past this many results of a subquery, reading the table is no slower than looking each up. */
    private static final int MAX_SUBQUERY_VALUES = 10_000;
    /** No clock has been put back by more. */
    private static final Duration CLOCK_CHANGE = Duration.ofHours(3);

    private static final double ALL_ROWS = 1_000;

    private final EngineTable table;
    private final List<IndexCondition> conditions;

    @SuppressWarnings("unchecked") // the field's own type
    IndexConditions(EngineTable table, TableFilter filter) {
        this.table = table;
        this.conditions = (List<IndexCondition>) CONDITIONS.get(filter);
        // H2 adds a condition for each column of such a row value too.
        conditions.removeIf(IndexCondition::isCompoundColumns);
    }

    private static VarHandle conditionsField() {
        try {
            return MethodHandles.privateLookupIn(TableFilter.class, MethodHandles.lookup())
                    .findVarHandle(TableFilter.class, "indexConditions", ArrayList.class);
        } catch (ReflectiveOperationException e) {
            throw SqlErrors.otherVersion(e);
        }
    }

    /** A guess at the number of rows, in a table of a thousand, for the join order that H2 is weighing. */
    double estimate() {
        EntityTable description = table.description();
        Set<Integer> equal = new HashSet<>();
        double rows = ALL_ROWS;
        for (IndexCondition condition : conditions) {
            if (condition.isAlwaysFalse()) {
                return 1;
            }
            int column = condition.getColumn().getColumnId();
            if (condition.isEvaluatable() && ColumnAccess.narrows(description, column)) {
                boolean single = condition.isStart() && condition.isEnd();
                ColumnAccess access = ColumnAccess.of(description, column);
                double each = condition.isStart() != condition.isEnd()
                        ? ALL_ROWS / 3
                        : description.columns().get(column).type().sql() == SqlType.BOOLEAN
                                ? ALL_ROWS / 2
                                : access.isOwnId() ? 4 : access.id() != null ? 10 : 40;
                rows = Math.min(rows, single || each > 100 ? each : each * 3) * 0.9;
                if (single) {
                    equal.add(column);
                }
            }
        }
        boolean one = Stream.concat(Stream.of(description.primaryKey()), description.uniqueKeys().stream())
                .anyMatch(key -> !key.isEmpty() && equal.containsAll(key));
        return one ? 1 : rows;
    }

    /** Whether conditions list several keys or parents, which are read one after another and so in no order. */
    boolean listsEntities() {
        return conditions.stream().anyMatch(condition -> {
            if (condition.isAlwaysFalse() || condition.isStart() || condition.isEnd() || !condition.isEvaluatable()) {
                return false;
            }
            ColumnAccess access =
                    ColumnAccess.of(table.description(), condition.getColumn().getColumnId());
            return access.isOwnId() || access.isParentId();
        });
    }

    /** The conditions with the values that they have now; null if no row can meet them. */
    @Nullable
    List<ColumnCondition> bind(SessionLocal session) {
        List<ColumnCondition> bound = new ArrayList<>(conditions.size());
        for (IndexCondition condition : conditions) {
            if (condition.isAlwaysFalse() || !bind(condition, session, bound)) {
                return null;
            }
        }
        return bound;
    }

    private boolean bind(IndexCondition condition, SessionLocal session, List<ColumnCondition> bound) {
        int column = condition.getColumn().getColumnId();
        int comparison = condition.getCompareType();
        List<Value> values = comparison == Comparison.SPATIAL_INTERSECTS ? null : valuesOf(condition, session);
        if (values == null) {
            return true;
        }
        List<@Nullable Object> stored = new ArrayList<>(values.size());
        for (Value value : values) {
            if (!(value instanceof ValueNull)) {
                Object exact = table.values(column).exactly(value, session);
                if (exact == null) {
                    return true;
                }
                stored.add(exact);
            } else if (comparison == Comparison.EQUAL_NULL_SAFE) {
                stored.add(null);
            }
        }
        if (stored.isEmpty()) {
            return false;
        }
        ColumnType type = table.description().columns().get(column).type();
        Object first = stored.get(0);
        if (first != null && type.repeatsHours()) {
            if (condition.isStart()) {
                bound.add(new ColumnCondition.Bounded(
                        column, Filter.Operator.GREATER_OR_EQUAL, ((Temporal) first).minus(CLOCK_CHANGE)));
            }
            if (condition.isEnd()) {
                bound.add(new ColumnCondition.Bounded(
                        column, Filter.Operator.LESS_OR_EQUAL, ((Temporal) first).plus(CLOCK_CHANGE)));
            }
        } else if (condition.isStart() == condition.isEnd()) {
            bound.add(new ColumnCondition.OneOf(column, stored));
        } else if (type.keepsOrder() && !(condition.isEnd() && endsInLigature(first, type.collation()))) {
            bound.add(new ColumnCondition.Bounded(column, operator(comparison), requireNonNull(first)));
        }
        return true;
    }

    /** H2 ends the range of a LIKE at the next letter. One that folds to two, as {@code æ} does, would end it too soon. */
    private static boolean endsInLigature(@Nullable Object bound, Collation collation) {
        return bound instanceof String text
                && !text.isEmpty()
                && collation.fold(text.substring(text.length() - 1)).length() > 1;
    }

    private static Filter.Operator operator(int comparison) {
        return switch (comparison) {
            case Comparison.BIGGER -> Filter.Operator.GREATER;
            case Comparison.BIGGER_EQUAL -> Filter.Operator.GREATER_OR_EQUAL;
            case Comparison.SMALLER -> Filter.Operator.LESS;
            default -> Filter.Operator.LESS_OR_EQUAL;
        };
    }

    /** Null if there are too many. */
    private static @Nullable List<Value> valuesOf(IndexCondition condition, SessionLocal session) {
        return switch (condition.getCompareType()) {
            case Comparison.IN_LIST ->
                condition.getExpressionList().stream()
                        .map(each -> each.getValue(session))
                        .toList();
            case Comparison.IN_ARRAY ->
                condition.getCurrentValue(session) instanceof ValueArray array ? List.of(array.getList()) : null;
            case Comparison.IN_QUERY ->
                firstColumn(condition.getExpressionQuery().query(0));
            default -> List.of(condition.getCurrentValue(session));
        };
    }

    private static @Nullable List<Value> firstColumn(ResultInterface result) {
        if (result.getRowCount() > MAX_SUBQUERY_VALUES) {
            return null;
        }
        List<Value> values = new ArrayList<>();
        while (result.next()) {
            values.add(result.currentRow()[0]);
        }
        return values;
    }
}
