package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.internal.table.TableScan;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.BitSet;
import org.h2.command.query.Select;
import org.h2.command.query.SelectGroups;
import org.jspecify.annotations.Nullable;

/**
 * Serves a {@code COUNT(*)} of rows that the statement cannot tell apart. H2 would count them one by one. It gets one to
 * test, and if that passes, its counter is set to the number that the index gave.
 */
final class CountCursor extends ScanCursor {
    private static final VarHandle COUNTER = counterField();

    private final Select select;
    private final long rows;

    CountCursor(EngineTable table, TableScan scan, @Nullable BitSet known, Select select) {
        super(table, scan, known, false);
        this.select = select;
        this.rows = scan.rowsForEach();
    }

    private static VarHandle counterField() {
        try {
            Class<?> counter = Class.forName("org.h2.expression.aggregate.AggregateDataCount");
            return MethodHandles.privateLookupIn(counter, MethodHandles.lookup())
                    .findVarHandle(counter, "count", long.class);
        } catch (ReflectiveOperationException e) {
            throw SqlErrors.otherVersion(e);
        }
    }

    @Override
    public boolean next() {
        if (super.next()) {
            return true;
        }
        SelectGroups passed = select.getGroupDataIfCurrent(false);
        Object counter = passed == null
                ? null
                : passed.getCurrentGroupExprData(select.getExpressions().get(0).getNonAliasExpression());
        if (counter != null) {
            COUNTER.set(counter, rows);
        }
        return false;
    }
}
