package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.rules.ColumnDefinition;
import jakarta.persistence.Column;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinColumns;
import jakarta.persistence.MapKeyColumn;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.hibernate.annotations.Array;
import org.hibernate.annotations.ColumnDefault;
import org.hibernate.annotations.FractionalSeconds;
import org.hibernate.engine.jdbc.Size;
import org.jspecify.annotations.Nullable;

/**
 * What a mapping states about one column. Hibernate's own model will not do, since it mixes in its defaults.
 *
 * @param length 0 if none is stated, as for the precision, the scale and the array's length
 * @param secondPrecision -1 if none is stated
 */
record DeclaredColumn(
        int length,
        int precision,
        int scale,
        int secondPrecision,
        int arrayLength,
        boolean notNull,
        boolean unique,
        ColumnDefinition definition) {

    static final DeclaredColumn NONE = of(Annotations.NONE, null);

    /** The column of a basic attribute, or of the basic elements of a collection. */
    static DeclaredColumn of(Annotations attribute, ColumnOverrides.@Nullable Entry override) {
        Column column = override != null ? override.column() : attribute.get(Column.class);
        FractionalSeconds seconds = attribute.get(FractionalSeconds.class);
        Array array = attribute.get(Array.class);
        String defaultClause = defaultClause(attribute);
        int digits = seconds != null ? seconds.value() : column != null ? column.secondPrecision() : -1;
        int elements = array == null ? 0 : array.length();
        if (column == null) {
            return new DeclaredColumn(0, 0, 0, digits, elements, false, false, definition("", defaultClause));
        }
        return new DeclaredColumn(
                length(
                        column.length(),
                        override != null ? override.statesLength() : () -> StatedLengths.on(attribute, Column.class)),
                column.precision(),
                column.scale(),
                digits,
                elements,
                !column.nullable(),
                column.unique(),
                definition(column.columnDefinition(), defaultClause + text(column.options())));
    }

    /** The column of a map's basic keys. */
    static DeclaredColumn ofKeys(Annotations attribute, ColumnOverrides.@Nullable Entry override) {
        MapKeyColumn column = attribute.get(MapKeyColumn.class);
        if (column == null || override != null) {
            return of(Annotations.NONE, override);
        }
        return new DeclaredColumn(
                length(column.length(), () -> StatedLengths.on(attribute, MapKeyColumn.class)),
                column.precision(),
                column.scale(),
                -1,
                0,
                false,
                column.unique(),
                definition(column.columnDefinition(), column.options()));
    }

    /** The SQL of each join column of a to-one relation. */
    static List<ColumnDefinition> ofJoins(Annotations attribute) {
        JoinColumns several = attribute.get(JoinColumns.class);
        List<JoinColumn> joins = several != null
                ? List.of(several.value())
                : Stream.ofNullable(attribute.get(JoinColumn.class)).toList();
        return joins.isEmpty()
                ? List.of(definition("", defaultClause(attribute)))
                : joins.stream()
                        .map(join ->
                                definition(join.columnDefinition(), defaultClause(attribute) + text(join.options())))
                        .toList();
    }

    private static String defaultClause(Annotations attribute) {
        ColumnDefault given = attribute.get(ColumnDefault.class);
        return given == null || given.value().isBlank() ? "" : "default " + given.value() + "\n";
    }

    /** What Hibernate builds for {@code orm.xml} may leave a member null. */
    private static ColumnDefinition definition(@Nullable String definition, @Nullable String clauses) {
        return ColumnDefinition.parse(text(definition), text(clauses));
    }

    private static String text(@Nullable String member) {
        return Objects.requireNonNullElse(member, "");
    }

    private static int length(int length, BooleanSupplier stated) {
        return length != Size.DEFAULT_LENGTH || stated.getAsBoolean() ? length : 0;
    }
}
