package dev.kindred.datastore.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.table.ColumnAccess;
import dev.kindred.datastore.internal.table.ColumnCondition;
import dev.kindred.datastore.internal.table.ColumnOrder;
import dev.kindred.datastore.internal.table.TableScan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.h2.command.query.AllColumnsForPlan;
import org.h2.command.query.Select;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.expression.ExpressionVisitor;
import org.h2.index.Cursor;
import org.h2.index.IndexType;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.Column;
import org.h2.table.IndexColumn;
import org.h2.table.TableFilter;
import org.h2.util.HasSQL;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;

/**
 * How one use of a table in a statement is read. To H2 it is an index, made to measure.
 *
 * <p>H2 asks the table for a new one whenever it weighs a join order, and then for its cost, which is when this learns
 * which use it serves. It takes all of that use's conditions, and H2 tests each row again. If the datastore can sort as
 * the statement does, those columns become the index's, and H2 skips its own sort. The last column is one that no other
 * index has, so that H2 never takes one scan for another.
 */
final class PlannedScan extends EngineIndex {
    private final EngineTable owner;
    private @Nullable TableFilter filter;
    private @Nullable IndexConditions conditions;
    private List<ColumnOrder> order = List.of();

    /** The columns that H2 expects to ask for; null for all, where it changes or locks the rows. */
    private @Nullable BitSet wanted;

    private boolean counted;

    PlannedScan(EngineTable owner) {
        super(
                owner,
                owner.description().rows().kind(),
                new IndexColumn[] {
                    new IndexColumn(new Column("", owner.getColumn(0).getType(), owner, 0))
                },
                IndexType.createNonUnique(false));
        this.owner = owner;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    double cost(TableFilter @Nullable [] filters, int position, AllColumnsForPlan needed) {
        if (filter != null) {
            return Double.POSITIVE_INFINITY;
        }
        TableFilter use = filters == null ? null : filters[position];
        while (use != null && use.getTable() != owner) {
            use = use.getNestedJoin();
        }
        if (use == null) {
            return Integer.MAX_VALUE;
        }
        filter = use;
        conditions = new IndexConditions(owner, use);
        Select select = use.getSelect();
        double rows = conditions.estimate();
        if (select != null && select.getForUpdate() == null) {
            BitSet used = new BitSet();
            Objects.requireNonNullElse(needed.get(owner), List.<Column>of())
                    .forEach(column -> used.set(column.getColumnId()));
            wanted = used;
            counted = requireNonNull(filters).length == 1 && onlyCounts(select);
        }
        if (position == 0
                && rows > 1
                && select != null
                && select.getSortOrder() != null
                && !select.isGroupQuery()
                && !select.isWindowQuery()
                && !conditions.listsEntities()) {
            takeOrder(select);
        }
        return 1 + (order.isEmpty() || requireNonNull(select).getFetch() == null ? rows : rows / 5);
    }

    /** A subquery might ask for a column that H2 has not announced, and chance might tell rows apart that look alike. */
    private static boolean onlyCounts(Select select) {
        return select.getCondition() != null
                && select.getCondition().isEverything(ExpressionVisitor.DETERMINISTIC_VISITOR)
                && select.getExpressions().size() == 1
                && select.getExpressions()
                        .get(0)
                        .getNonAliasExpression()
                        .getSQL(HasSQL.DEFAULT_SQL_FLAGS)
                        .equals("COUNT(*)")
                && !select.getCondition().getSQL(HasSQL.DEFAULT_SQL_FLAGS).contains("SELECT");
    }

    @SuppressWarnings("ReferenceEquality")
    private void takeOrder(Select select) {
        SortOrder sort = select.getSortOrder();
        int[] sortTypes = sort.getSortTypesWithNullOrdering();
        List<IndexColumn> sorted = new ArrayList<>();
        List<ColumnOrder> taken = new ArrayList<>();
        for (int i = 0; i < sortTypes.length; i++) {
            Expression item =
                    select.getExpressions().get(sort.getQueryColumnIndexes()[i]).getNonAliasExpression();
            if (!(item instanceof ExpressionColumn column) || column.getTableFilter() != filter) {
                break;
            }
            int position = column.getColumn().getColumnId();
            boolean descending = (sortTypes[i] & SortOrder.DESCENDING) != 0;
            boolean nullsLow = descending == ((sortTypes[i] & SortOrder.NULLS_LAST) != 0);
            if (ColumnAccess.sortOf(owner.description(), position) == null
                    || !(nullsLow
                            || ColumnAccess.of(owner.description(), position).isOwnId()
                            || !column.getColumn().isNullable())) {
                break;
            }
            sorted.add(new IndexColumn(column.getColumn()));
            sorted.get(i).sortType = sortTypes[i];
            taken.add(new ColumnOrder(position, descending));
        }
        if (!taken.isEmpty()) {
            order = taken;
            sorted.add(indexColumns[0]);
            indexColumns = sorted.toArray(IndexColumn[]::new);
            columns = sorted.stream().map(each -> each.column).toArray(Column[]::new);
            owner.offer(this);
        }
    }

    /** H2 keeps only the conditions on an index's first column, so every column is that. */
    @Override
    public int getColumnIndex(Column column) {
        return 0;
    }

    /** Otherwise H2 would sort for itself under FOR UPDATE, and so lock the rows past the limit too. */
    @Override
    public boolean isRowIdIndex() {
        return !order.isEmpty();
    }

    /** Keeps H2 from turning the conditions into ranges. */
    @Override
    public boolean isFindUsingFullTableScan() {
        return true;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public Cursor find(SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last, boolean reverse) {
        List<ColumnCondition> bound =
                conditions == null || requireNonNull(filter).getIndex() != this ? List.of() : conditions.bind(session);
        return bound == null
                ? new ScanCursor(owner, Collections.emptyIterator(), null, false)
                : open(bound, order, counted ? TableScan.TO_COUNT : expected(session));
    }

    private ScanCursor open(List<ColumnCondition> bound, List<ColumnOrder> sorted, int expected) {
        Execution execution = Execution.current();
        TableScan scan = execution.open(
                this, TableScan.open(owner.description(), execution.context.reader(), bound, sorted, expected, wanted));
        return scan.rowsForEach() > 1
                ? new CountCursor(owner, scan, wanted, requireNonNull(filter).getSelect())
                : new ScanCursor(owner, scan, scan.readsEntities() ? null : wanted, filter != null && wanted == null);
    }

    /** How many rows the statement's limit will probably take. */
    private int expected(SessionLocal session) {
        Select select = filter == null ? null : filter.getSelect();
        if (select == null
                || select.getFetch() == null
                || select.isFetchPercent()
                || select.isGroupQuery()
                || select.isWindowQuery()
                || (select.getSortOrder() != null && order.isEmpty())) {
            return 0;
        }
        // Where only the first columns are sorted, H2 reads on to the next value.
        long more = select.getSortOrder() != null && select.getSortOrder().getQueryColumnIndexes().length > order.size()
                ? 1
                : 0;
        return (int) Math.min(
                Integer.MAX_VALUE, count(select.getFetch(), session) + count(select.getOffset(), session) + more);
    }

    private static long count(@Nullable Expression rows, SessionLocal session) {
        Value value = rows == null ? ValueNull.INSTANCE : rows.getValue(session);
        return value instanceof ValueNull ? 0 : Math.max(0, Math.min(Integer.MAX_VALUE, value.getLong()));
    }

    /** The scan that H2 asks for the least and the greatest value of a column that sorts. */
    static EngineIndex extremesOf(EngineTable owner, Column column) {
        return new EngineIndex(
                owner,
                column.getName(),
                new IndexColumn[] {new IndexColumn(column)},
                IndexType.createNonUnique(false)) {
            @Override
            public Cursor findFirstOrLast(SessionLocal session, boolean first) {
                int position = column.getColumnId();
                ScanCursor cursor =
                        new PlannedScan(owner).open(List.of(), List.of(new ColumnOrder(position, !first)), 1);
                while (cursor.next() && requireNonNull(cursor.get()).isNull(position)) {
                    session.checkCanceled();
                }
                return cursor;
            }
        };
    }
}
