package dev.kindred.internal.evolution;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.KindSchema;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnMapping;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.TableMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables and columns that mappings have recorded for one kind, as notes in the catalog. The note on a column is
 * named as if it lay within its property, so that the catalog renames it with the property. It outlasts the attribute,
 * as a column does.
 *
 * @param tables by the name that each class is stored under
 * @param columns the same, without those that a class inherits
 */
record RelationalNames(
        Map<String, TableMapping.RowSource> tables, Map<String, List<ColumnMapping>> columns, List<String> idColumns) {
    private static final String TABLE = "__table__";
    private static final String COLUMN = ".$column ";
    private static final String ID_COLUMNS = "__id_columns__";
    private static final String SEPARATOR = "|";

    static RelationalNames in(KindSchema stored) {
        Map<String, TableMapping.RowSource> tables = new TreeMap<>();
        Map<String, List<ColumnMapping>> columns = new TreeMap<>();
        stored.notes().forEach((name, text) -> {
            int at = name.indexOf(COLUMN);
            if (name.startsWith(TABLE)) {
                String[] parts = text.split("\\|", 3);
                tables.put(
                        name.substring(TABLE.length()),
                        new TableMapping.RowSource(
                                parts[1], Boolean.parseBoolean(parts[0]), parts.length > 2 ? parts[2] : null));
            } else if (at > 0) {
                String[] parts = text.split("\\|", 5);
                columns.computeIfAbsent(name.substring(at + COLUMN.length()), unused -> new ArrayList<>())
                        .add(new ColumnMapping(
                                name.substring(0, at),
                                parts[3],
                                parts[4],
                                ColumnMapping.Content.valueOf(parts[0]),
                                Integer.parseInt(parts[1]),
                                Boolean.parseBoolean(parts[2])));
            }
        });
        String ids = stored.notes().get(ID_COLUMNS);
        return new RelationalNames(tables, columns, ids == null ? List.of() : List.of(ids.split("\\|", -1)));
    }

    static Map<String, String> notesOn(KindModel kind) {
        Map<String, String> notes = new TreeMap<>();
        notes.put(ID_COLUMNS, String.join(SEPARATOR, kind.root().idColumns()));
        for (ClassModel type : kind.classes()) {
            TableMapping.RowSource rows = type.table().rows();
            notes.put(TABLE + type.storedName(), text(rows.ownsTable(), rows.table(), rows.discriminator()));
            for (ColumnMapping value : declaredBy(type)) {
                notes.put(
                        value.path() + COLUMN + type.storedName(),
                        text(value.content(), value.collectionDepth(), value.inMap(), value.table(), value.column()));
            }
        }
        return notes;
    }

    private static String text(@Nullable Object... parts) {
        return Stream.of(parts).filter(Objects::nonNull).map(String::valueOf).collect(joining(SEPARATOR));
    }

    static List<ColumnMapping> declaredBy(ClassModel type) {
        ClassModel superclass = type.superclass();
        return type.columns().stream()
                .filter(value -> superclass == null || !superclass.columns().contains(value))
                .toList();
    }

    static boolean isOnTable(String note) {
        return note.startsWith(TABLE);
    }

    static boolean isOnColumn(String note) {
        return note.contains(COLUMN);
    }

    /** What the class itself has recorded, under any of its names. */
    List<ColumnMapping> recordedBy(ClassModel type) {
        return type.names().stream()
                .distinct()
                .flatMap(name -> columns.getOrDefault(name, List.of()).stream())
                .toList();
    }

    Stream<ColumnMapping> allColumns() {
        return columns.values().stream().flatMap(List::stream);
    }

    /** For each part of a kind's id, the position that its column has in stored keys; empty if the columns differ. */
    List<Integer> storedPositionsOfId(KindModel kind) {
        List<String> now = kind.root().idColumns();
        return now.size() == idColumns.size() && Set.copyOf(now).equals(Set.copyOf(idColumns))
                ? now.stream().map(idColumns::indexOf).toList()
                : List.of();
    }
}
