package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.internal.table.ColumnAccess;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableScan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.h2.engine.NullsDistinct;
import org.h2.engine.SessionLocal;
import org.h2.index.Cursor;
import org.h2.index.Index;
import org.h2.index.IndexType;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.schema.Schema;
import org.h2.table.Column;
import org.h2.table.IndexColumn;
import org.h2.table.Table;
import org.h2.table.TableType;
import org.jspecify.annotations.Nullable;

/**
 * A table of entities as H2 sees it. It holds nothing, and all sessions share it. Updates and deletes arrive as they
 * would at an INSTEAD OF trigger, which gets each old row together with its new one.
 */
final class EngineTable extends Table {
    /** The sorted scans of the statement that this thread is planning. H2 looks for them among the table's indexes. */
    private static final ThreadLocal<Map<EngineTable, PlannedScan>> OFFERED =
            ThreadLocal.withInitial(IdentityHashMap::new);

    private final EntityTable description;
    private final List<SqlValues> values;
    private final List<EngineIndex> keys = new ArrayList<>();
    private final RowWrites writes = new RowWrites(this);

    EngineTable(Schema schema, EntityTable description, SqlMode mode) {
        super(schema, schema.getDatabase().allocateObjectId(), mode.fold(description.name()), false, false);
        this.description = description;
        this.values = description.columns().stream()
                .map(column -> new SqlValues(column.type()))
                .toList();
        Column[] all = new Column[values.size()];
        for (int i = 0; i < all.length; i++) {
            all[i] = new Column(mode.fold(description.columns().get(i).name()), values.get(i).engineType);
            all[i].setNullable(description.columns().get(i).nullable());
        }
        setColumns(all);
        if (!description.primaryKey().isEmpty()) {
            addKey("PRIMARY_KEY", description.primaryKey(), IndexType.createPrimaryKey(false, false));
        }
        for (List<Integer> key : description.uniqueKeys()) {
            addKey(
                    "UNIQUE_" + keys.size(),
                    key,
                    IndexType.createUnique(false, false, key.size(), NullsDistinct.DISTINCT));
        }
    }

    private void addKey(String name, List<Integer> positions, IndexType type) {
        keys.add(new EngineIndex(
                this,
                getName() + "_" + name,
                IndexColumn.wrap(positions.stream().map(this::getColumn).toArray(Column[]::new)),
                type));
    }

    EntityTable description() {
        return description;
    }

    SqlValues values(int column) {
        return values.get(column);
    }

    List<EngineIndex> keys() {
        return keys;
    }

    void offer(PlannedScan sorted) {
        OFFERED.get().put(this, sorted);
    }

    static void forgetPlans() {
        OFFERED.remove();
    }

    @Override
    @SuppressWarnings("NonApiType") // H2 2.3 asks for this class
    public ArrayList<Index> getIndexes() {
        ArrayList<Index> indexes = new ArrayList<>(keys);
        PlannedScan offered = OFFERED.get().get(this);
        if (offered != null) {
            indexes.add(offered);
        }
        return indexes;
    }

    @Override
    public Index getScanIndex(SessionLocal session) {
        return new PlannedScan(this);
    }

    @Override
    public @Nullable Index getIndexForColumn(Column column, boolean needsFirstOrLast, boolean needsNext) {
        return needsFirstOrLast
                        && ColumnAccess.sortOf(description, column.getColumnId()) != null
                        && isCheapToSort(column)
                ? PlannedScan.extremesOf(this, column)
                : null;
    }

    /** Whether an index has the column's order without having been declared for it. */
    private boolean isCheapToSort(Column column) {
        return description.rows().areEntities()
                && description.rows().classes().isEmpty()
                && !description.rows().located()
                && ColumnAccess.of(description, column.getColumnId()).isOwnId();
    }

    @Override
    public boolean canGetRowCount(SessionLocal session) {
        return description.rows().areEntities();
    }

    @Override
    public long getRowCount(SessionLocal session) {
        return TableScan.count(description, Execution.current().context.reader());
    }

    @Override
    public long getRowCountApproximation(SessionLocal session) {
        return 0;
    }

    @Override
    public long getMaxDataModificationId() {
        Execution execution = Execution.currentOrNull();
        return execution == null ? database.getModificationDataId() : execution.modificationId;
    }

    @Override
    public boolean isDeterministic() {
        return true;
    }

    @Override
    public void convertInsertRow(SessionLocal session, Row row, @Nullable Boolean overridingSystem) {
        writes.complete(session, row);
    }

    @Override
    public void convertUpdateRow(SessionLocal session, Row row, boolean fromTrigger) {
        writes.complete(session, row);
    }

    @Override
    public void addRow(SessionLocal session, Row row) {
        writes.insert(session, row);
    }

    @Override
    public boolean fireRow() {
        return true;
    }

    @Override
    public boolean fireBeforeRow(SessionLocal session, @Nullable Row before, @Nullable Row after) {
        if (before != null) {
            writes.change(session, (EngineRow) before, after);
        }
        return before != null;
    }

    @Override
    public void fireAfterRow(SessionLocal session, @Nullable Row before, @Nullable Row after, boolean rollback) {}

    @Override
    public void fire(SessionLocal session, int type, boolean beforeAction) {
        Execution execution = Execution.currentOrNull();
        if (!beforeAction && execution != null) {
            execution.applyChanges(this);
        }
    }

    @Override
    public void removeRow(SessionLocal session, Row row) {
        throw DbException.getInternalError("a row removed without its trigger");
    }

    @Override
    public boolean isRowLockable() {
        return true;
    }

    @Override
    public @Nullable Row lockRow(SessionLocal session, Row row, int timeoutMillis) {
        return Execution.current()
                        .context
                        .claim(((EngineRow) row).source.entity().key())
                ? row
                : null;
    }

    @Override
    public boolean canTruncate() {
        return true;
    }

    /** Deletes row by row, in the transaction, so that constraints and history hold. */
    @Override
    public long truncate(SessionLocal session) {
        long count = 0;
        for (Cursor rows = new PlannedScan(this).find(session, null, null, false); rows.next(); count++) {
            writes.change(session, (EngineRow) rows.get(), null);
        }
        Execution.current().applyChanges(this);
        return count;
    }

    @Override
    public TableType getTableType() {
        return TableType.TABLE;
    }

    @Override
    public @Nullable String getCreateSQL() {
        return null;
    }

    @Override
    public boolean canDrop() {
        return false;
    }

    @Override
    public void checkSupportAlter() {
        throw SqlErrors.noSchemaChange();
    }

    @Override
    public Index addIndex(
            SessionLocal session,
            String name,
            int id,
            IndexColumn[] indexed,
            int unique,
            IndexType type,
            boolean create,
            String comment) {
        throw SqlErrors.noSchemaChange();
    }

    @Override
    public void close(SessionLocal session) {}
}
