package dev.kindred.internal.model;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Values;
import dev.kindred.datastore.internal.table.ColumnCondition;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableRow;
import dev.kindred.datastore.internal.table.TableScan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table that hold one value: one for a basic value or a document, and one for each part of a reference.
 *
 * @param path the way to the value from the entity or from a collection's element; empty for the element itself
 * @param referenced if the columns hold something other than their target's id, the targets with just those columns
 */
public record ColumnGroup(
        List<Attribute> path,
        ValueModel value,
        List<Integer> columns,
        @Nullable EntityTable referenced) {
    /** Finds the entities that foreign keys to other columns than an id lead to. */
    public interface Targets {
        /** The reference to the entity that has these values in the table's columns. It throws if there is none. */
        Key find(EntityTable referenced, List<Object> values);

        static Targets readBy(Supplier<EntityReader> reader) {
            return (referenced, values) -> {
                List<ColumnCondition> conditions = IntStream.range(0, values.size())
                        .<ColumnCondition>mapToObj(i -> new ColumnCondition.OneOf(i, List.of(values.get(i))))
                        .toList();
                try (TableScan scan = TableScan.open(referenced, reader.get(), conditions, List.of(), 1)) {
                    while (scan.hasNext()) {
                        TableRow row = scan.next();
                        if (Arrays.compare(referenced.valuesOf(row), values.toArray(), Values::compare) == 0) {
                            return (Key)
                                    new ColumnSource.OwnKey(referenced.rows().located()).valueIn(row);
                        }
                    }
                }
                throw new ConstraintException(
                        ConstraintException.Rule.REFERENCE,
                        Key.incomplete(referenced.rows().kind()),
                        "No %s has the values %s that a row refers to. Insert it first."
                                .formatted(referenced.rows().kind(), values));
            };
        }
    }

    /** The stored value that a row has in these columns. A reference is null if any of its columns is. */
    public @Nullable Object valueIn(@Nullable Object[] row, Targets targets) {
        if (!(value instanceof ValueModel.Reference reference)) {
            return row[columns.get(0)];
        }
        List<Object> parts = new ArrayList<>(columns.size());
        for (int column : columns) {
            Object part = row[column];
            if (part == null) {
                return null;
            }
            parts.add(part);
        }
        return referenced == null ? reference.target().kind().ids().keyOf(parts) : targets.find(referenced, parts);
    }

    public boolean isAmong(BitSet changed) {
        return columns.stream().anyMatch(changed::get);
    }
}
