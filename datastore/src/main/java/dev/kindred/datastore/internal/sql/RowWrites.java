package dev.kindred.datastore.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.internal.table.ColumnCondition;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.datastore.internal.table.RowUpdate;
import dev.kindred.datastore.internal.table.RowWriter;
import dev.kindred.datastore.internal.table.TableColumn;
import dev.kindred.datastore.internal.table.TableRow;
import dev.kindred.datastore.internal.table.TableScan;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.h2.api.ErrorCode;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.table.Column;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;

/** Takes the rows that H2 writes to one table, checks what H2 expects a table to, and hands them on in stored forms. */
record RowWrites(EngineTable table) {
    /** Gives each value its column's type, and a default where there is none. */
    void complete(SessionLocal session, Row row) {
        Execution execution = Execution.current();
        for (Column column : table.getColumns()) {
            int i = column.getColumnId();
            Value value = row.getValue(i);
            // As in MySQL, null asks for a new id.
            if (value == null
                    || (value instanceof ValueNull
                            && table.description().primaryKey().equals(List.of(i)))) {
                Object stored = execution.context.writer().defaultOf(table.description(), i);
                value = stored == null ? ValueNull.INSTANCE : table.values(i).toEngine(stored, session);
            }
            row.setValue(i, table.values(i).fitted(value, session));
        }
    }

    void insert(SessionLocal session, Row row) {
        Execution execution = Execution.current();
        RowWriter writer = execution.context.writer();
        @Nullable Object[] values = new Object[row.getColumnCount()];
        for (int i = 0; i < values.length; i++) {
            values[i] = stored(session, row, i);
        }
        table.keys().forEach(key -> checkFree(key, row, values, execution));
        writer.insert(table.description(), values);
    }

    private @Nullable Object stored(SessionLocal session, Row row, int position) {
        TableColumn column = table.description().columns().get(position);
        if (row.isNull(position) && !column.nullable()) {
            throw DbException.get(
                    ErrorCode.NULL_NOT_ALLOWED, table.getColumn(position).getName());
        }
        try {
            Object stored = table.values(position).toStored(row.getValue(position), session);
            if (column.source() instanceof ColumnSource.Constant constant
                    && !Objects.equals(stored, constant.value())) {
                throw SqlErrors.unsupported("No entity stores the column %s.%s, which is always %s. Leave it out."
                        .formatted(table.description(), column.name(), constant.value()));
            }
            return stored;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw SqlErrors.misfit(
                    "The column " + table.description() + "." + column.name() + " cannot take the value: "
                            + e.getMessage(),
                    e);
        }
    }

    /** The commit would refuse a duplicate too, but MERGE and its like have to know now. */
    private void checkFree(EngineIndex key, Row row, @Nullable Object[] values, Execution execution) {
        List<ColumnCondition> same = new ArrayList<>();
        for (Column column : key.getColumns()) {
            Object value = values[column.getColumnId()];
            if (value == null) {
                return;
            }
            same.add(new ColumnCondition.OneOf(column.getColumnId(), List.of(value)));
        }
        try (TableScan scan = TableScan.open(table.description(), execution.context.reader(), same, List.of(), 1)) {
            while (scan.hasNext()) {
                TableRow other = scan.next();
                if (key.compareRows(new EngineRow(table, other, execution), row) == 0
                        && !execution.context.writer().isImplied(table.description(), other)) {
                    throw key.duplicate(Stream.of(key.getColumns())
                            .map(column -> row.getValue(column.getColumnId()).getTraceSQL())
                            .collect(joining(", ")));
                }
            }
        }
    }

    /** @param after null to delete the row */
    void change(SessionLocal session, EngineRow before, @Nullable Row after) {
        BitSet changed = new BitSet();
        @Nullable Object @Nullable [] values = null;
        long size = before.source.position() == 0 ? before.source.entity().size() : 0;
        if (after != null) {
            values = table.description().valuesOf(before.source);
            for (int i = 0; i < values.length; i++) {
                if (!isSame(before.getValue(i), after.getValue(i))) {
                    changed.set(i);
                    values[i] = stored(session, after, i);
                    size += after.getValue(i).getMemory();
                }
            }
        }
        Execution.current().defer(table, new RowUpdate(before.source, values, changed), size + 100);
    }

    /** H2's own test would miss a change of case in a column that ignores it. */
    private static boolean isSame(Value before, Value after) {
        return after.equals(before)
                && (after.getValueType() != Value.VARCHAR_IGNORECASE
                        || after.getString().equals(before.getString()));
    }
}
