package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.internal.table.TableColumn;
import dev.kindred.datastore.internal.table.TableRow;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Stream;
import org.h2.message.DbException;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/** A row as H2 sees it. A value is converted when H2 first asks for it. */
final class EngineRow extends Row {
    final TableRow source;
    private final EngineTable table;
    private final Execution execution;
    private final @Nullable Value[] values;

    private final @Nullable BitSet known;

    EngineRow(EngineTable table, TableRow source, Execution execution) {
        this(table, source, execution, null);
    }

    /** @param known the only columns that the source has; for another, its entity is read */
    EngineRow(EngineTable table, TableRow source, Execution execution, @Nullable BitSet known) {
        this.known = known;
        this.table = table;
        this.source = source;
        this.execution = execution;
        this.values = new Value[table.getColumns().length];
    }

    @Override
    public Value getValue(int index) {
        Value value = values[index];
        if (value == null) {
            value = converted(index);
            values[index] = value;
            execution.noteBytes(value.getMemory());
        }
        return value;
    }

    private Value converted(int index) {
        TableColumn column = table.description().columns().get(index);
        ((TextOrder) table.getCompareMode()).check(table.description(), column);
        Object stored = (known == null || known.get(index)
                        ? source
                        : new TableRow(
                                source.reader(),
                                source.reader()
                                        .operations()
                                        .get(source.entity().key())
                                        .orElseThrow()))
                .get(column);
        try {
            return table.values(index).toEngine(stored, source, execution.session);
        } catch (DbException e) {
            throw SqlErrors.misfit(
                    "What %s holds for the column %s.%s is no %s. Give the attribute the stored type, or change the data with Datastore.rewrite."
                            .formatted(
                                    source.entity().key(),
                                    table.description(),
                                    column.name(),
                                    column.type().sql()),
                    e);
        }
    }

    @Override
    public Value[] getValueList() {
        Value[] all = new Value[values.length];
        Arrays.setAll(all, this::getValue);
        return all;
    }

    @Override
    public int getColumnCount() {
        return values.length;
    }

    @Override
    public void setValue(int index, Value value) {
        values[index] = value;
    }

    @Override
    public int getMemory() {
        return Stream.of(getValueList()).mapToInt(Value::getMemory).sum();
    }

    @Override
    public void copyFrom(SearchRow other) {
        Arrays.setAll(values, other::getValue);
    }

    /** Tells H2 that a row which it has locked is unchanged. The host sees to that, by running the statement again. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean hasSharedData(Row other) {
        return this == other;
    }
}
