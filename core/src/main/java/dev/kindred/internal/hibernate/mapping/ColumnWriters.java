package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ColumnTable.TableColumn;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What writes each column of a row, and so what an attribute that only reads those columns is given. The first writer counts. */
final class ColumnWriters<R> {
    private final Map<TableColumn, Writer<R>> writers = new HashMap<>();

    /** @param attribute null for the id, and for whatever else is no attribute */
    private record Writer<R>(@Nullable Attribute attribute, Function<R, @Nullable Object> value) {}

    /** @param target the class whose id the columns hold, if the value is a reference */
    void add(
            List<TableColumn> written,
            @Nullable Attribute attribute,
            @Nullable ClassModel target,
            Function<R, @Nullable Object> value) {
        for (int i = 0; i < written.size(); i++) {
            int part = i;
            writers.putIfAbsent(written.get(i), new Writer<>(attribute, row -> {
                Object held = value.apply(row);
                return target != null && held instanceof Key key
                        ? target.kind().ids().partsOf(key).get(part)
                        : held;
            }));
        }
    }

    /** The attribute that writes each column; empty unless all are written. */
    List<@Nullable Attribute> of(List<TableColumn> read) {
        return writers.keySet().containsAll(read)
                ? read.stream()
                        .<@Nullable Attribute>map(column -> requireNonNull(writers.get(column)).attribute)
                        .toList()
                : List.of();
    }

    /** Gives the stored value in some written columns: the one value, or else the reference to a target. */
    Function<R, @Nullable Object> valueOf(List<TableColumn> read, @Nullable ClassModel target) {
        List<Writer<R>> from = read.stream().map(writers::get).toList();
        return row -> {
            List<@Nullable Object> values =
                    from.stream().map(writer -> writer.value.apply(row)).toList();
            return target == null
                    ? values.get(0)
                    : values.contains(null) ? null : target.kind().ids().keyOf(values);
        };
    }
}
