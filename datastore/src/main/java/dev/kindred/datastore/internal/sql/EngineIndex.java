package dev.kindred.datastore.internal.sql;

import org.h2.command.query.AllColumnsForPlan;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.Index;
import org.h2.index.IndexType;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.result.SortOrder;
import org.h2.table.IndexColumn;
import org.h2.table.TableFilter;
import org.jspecify.annotations.Nullable;

/**
 * An index that only names a table's primary or unique key, for MERGE and for metadata. It has no entries, and H2 never
 * chooses it. The datastore keeps the real indexes, and a {@link PlannedScan} reads through them.
 */
class EngineIndex extends Index {
    EngineIndex(EngineTable table, String name, IndexColumn[] columns, IndexType type) {
        super(table, 0, name, columns, type.isUnique() ? columns.length : 0, type);
    }

    double cost(TableFilter @Nullable [] filters, int position, AllColumnsForPlan needed) {
        return Double.POSITIVE_INFINITY;
    }

    @Override
    public final double getCost(
            SessionLocal session,
            int @Nullable [] masks,
            TableFilter @Nullable [] filters,
            int position,
            @Nullable SortOrder order,
            AllColumnsForPlan needed,
            boolean select) {
        return cost(filters, position, needed);
    }

    /** The same, as H2 2.3 calls it. */
    public final double getCost(
            SessionLocal session,
            int @Nullable [] masks,
            TableFilter @Nullable [] filters,
            int position,
            @Nullable SortOrder order,
            AllColumnsForPlan needed) {
        return cost(filters, position, needed);
    }

    @Override
    public Cursor find(SessionLocal session, @Nullable SearchRow first, @Nullable SearchRow last, boolean reverse) {
        throw DbException.getInternalError(getName());
    }

    /** The failure that MERGE, INSERT IGNORE and ON DUPLICATE KEY look for. */
    DbException duplicate(String values) {
        return getDuplicateKeyException(values);
    }

    @Override
    public long getRowCount(SessionLocal session) {
        return table.getRowCount(session);
    }

    @Override
    public long getRowCountApproximation(SessionLocal session) {
        return table.getRowCountApproximation(session);
    }

    @Override
    public boolean needRebuild() {
        return false;
    }

    @Override
    public void close(SessionLocal session) {}

    @Override
    public void add(SessionLocal session, Row row) {
        throw DbException.getInternalError(getName());
    }

    @Override
    public void remove(SessionLocal session, Row row) {
        throw DbException.getInternalError(getName());
    }

    @Override
    public void remove(SessionLocal session) {
        throw SqlErrors.noSchemaChange();
    }

    @Override
    public void truncate(SessionLocal session) {
        throw SqlErrors.noSchemaChange();
    }
}
