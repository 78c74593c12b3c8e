package dev.kindred.cli.internal.rows;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.DeleteRule;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableColumn;
import dev.kindred.datastore.internal.table.TableNotes;
import dev.kindred.datastore.internal.table.TableRow;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table that an application has mapped to the kind, as the catalog records it.
 *
 * @param source where the value lies, for whichever class has it
 */
record MappedColumn(TableColumn column, ColumnSource source) {
    /** What stands for the property of a column that holds the parent's id. */
    static final String PARENT = "__parent__";

    static List<MappedColumn> of(KindSchema kind) {
        return TableNotes.read(List.of(kind)).stream()
                // A join table that the kind keeps repeats its id under another name.
                .sorted(Comparator.comparing(table -> !table.rows().areEntities()))
                .flatMap(table -> table.rows().list().isEmpty() ? table.columns().stream() : Stream.of(listOf(table)))
                .filter(column -> !(column.source() instanceof ColumnSource.Constant))
                .map(column -> new MappedColumn(column, shared(column.source())))
                .toList();
    }

    /** A collection's table as one column of its owner's, with elements that are single values, references or documents. */
    private static TableColumn listOf(EntityTable table) {
        List<String> path = table.rows().list();
        ColumnType element = table.columns().stream()
                .filter(column -> column.source() instanceof ColumnSource.Element whole
                        && whole.path().isEmpty())
                .map(TableColumn::type)
                .findFirst()
                .orElse(ColumnType.document(List.of()));
        return new TableColumn(
                String.join(".", path), ColumnType.arrayOf(element), true, new ColumnSource.StoredProperty(path));
    }

    private static ColumnSource shared(ColumnSource source) {
        if (source instanceof ColumnSource.ByClass byClass && !isDiscriminator(byClass)) {
            Set<ColumnSource> sources = Set.copyOf(byClass.sources().values());
            return sources.size() == 1 ? sources.iterator().next() : source;
        }
        return source;
    }

    private static boolean isDiscriminator(ColumnSource.ByClass byClass) {
        return byClass.sources().values().stream().allMatch(ColumnSource.Constant.class::isInstance);
    }

    /** The part of an id that the column holds, or null. */
    ColumnSource.@Nullable IdPart id() {
        return source instanceof ColumnSource.IdPart id ? id : null;
    }

    /** The dotted property, {@link Query#KEY} or {@link #PARENT}; null if only the mapping can place the value. */
    @Nullable
    String property() {
        ColumnSource place = source instanceof ColumnSource.IdPart id ? id.reference() : source;
        if (place instanceof ColumnSource.StoredProperty property) {
            return String.join(".", property.path());
        }
        if (place instanceof ColumnSource.ByClass byClass && isDiscriminator(byClass)) {
            return DeleteRule.CLASS_PROPERTY;
        }
        return place instanceof ColumnSource.OwnKey ? Query.KEY : place instanceof ColumnSource.Parent ? PARENT : null;
    }

    /** This and any copy, by property. One column may be both an id and a reference, or both a part of an id and a property. */
    Map<String, MappedColumn> places() {
        Map<String, MappedColumn> places = new LinkedHashMap<>();
        Stream.of(source, column.copy())
                .filter(Objects::nonNull)
                .map(place -> new MappedColumn(column, place))
                .filter(place -> place.property() != null)
                .forEach(place -> places.putIfAbsent(requireNonNull(place.property()), place));
        return places;
    }

    /** The type of the value or of each element; null for a document. */
    @Nullable
    ScalarType type() {
        ColumnType type = column.type();
        return (type.isList() ? type.parts().get(0).type() : type).stored();
    }

    /** What is stored for a discriminator's value: the name of its class, or null for the root class. */
    @Nullable
    String classOf(@Nullable Object discriminator) {
        Map<String, ColumnSource> classes = ((ColumnSource.ByClass) source).sources();
        for (Map.Entry<String, ColumnSource> each : classes.entrySet()) {
            if (each.getValue().equals(new ColumnSource.Constant(discriminator))) {
                return each.getKey().equals(TableRow.ROOT_CLASS) ? null : each.getKey();
            }
        }
        throw new IllegalArgumentException("No class has '" + discriminator + "' in column '" + column.name()
                + "'. The values are "
                + classes.values().stream()
                        .map(each -> String.valueOf(((ColumnSource.Constant) each).value()))
                        .sorted()
                        .collect(Collectors.joining(", "))
                + ".");
    }
}
