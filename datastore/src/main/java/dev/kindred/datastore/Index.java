package dev.kindred.datastore;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An index over every entity of a kind, beyond those that each indexed property has by itself.
 *
 * @param ancestor whether it serves queries under an ancestor, rather than over the whole kind
 * @param unique whether no two entities may share its values; entities with a null among them are exempt
 */
public record Index(String kind, List<Sort> columns, boolean ancestor, boolean unique) {
    /** Stands first in the {@code columnList} of an index by ancestor. */
    public static final String ANCESTOR = "__ancestor__";

    public Index {
        columns = List.copyOf(columns);
        if (columns.isEmpty() || (ancestor && unique)) {
            throw new IllegalArgumentException(
                    "An index on " + kind + " needs a property, and cannot be both unique and by ancestor.");
        }
    }

    public static Index of(String kind, Sort... columns) {
        return new Index(kind, List.of(columns), false, false);
    }

    public Index byAncestor() {
        return new Index(kind, columns, true, unique);
    }

    public Index asUnique() {
        return new Index(kind, columns, ancestor, true);
    }

    /** The same index over properties of other names. */
    public Index withNames(UnaryOperator<String> names) {
        return new Index(
                kind,
                columns.stream()
                        .map(column -> new Sort(names.apply(column.property()), column.descending()))
                        .toList(),
                ancestor,
                unique);
    }

    /** The annotation that declares this index on an entity class. */
    public String toAnnotation() {
        String list =
                columns.stream().map(Index::inColumnList).collect(joining(", ", ancestor ? ANCESTOR + ", " : "", ""));
        return "@Table(indexes = @Index(columnList = \""
                + list.replace("\\", "\\\\").replace("\"", "\\\"") + "\"" + (unique ? ", unique = true" : "") + "))";
    }

    private static String inColumnList(Sort column) {
        String property = Collation.propertyOf(column.property());
        return new Sort(
                        property.equals(column.property()) ? property : "(lower(" + property + "))",
                        column.descending())
                .toString();
    }

    /** Whether some column holds text that a {@link Collation} has folded. */
    public boolean isCollated() {
        return columns.stream().anyMatch(column -> Collation.ofColumn(column.property()) != Collation.BINARY);
    }

    /** A release that does not fold text must fail on such a column, rather than take it for a property. */
    private static String fieldFor(Sort column) {
        return Collation.ofColumn(column.property()) == Collation.BINARY ? "name" : "collated";
    }

    /** All but the kind, as a value. */
    public EmbeddedEntity toEmbedded() {
        List<EmbeddedEntity> parts = columns.stream()
                .map(column -> EmbeddedEntity.builder()
                        .set(fieldFor(column), column.property())
                        .set("descending", column.descending())
                        .build())
                .toList();
        return EmbeddedEntity.builder()
                .set("columns", parts)
                .set("ancestor", ancestor)
                .set("unique", unique)
                .build();
    }

    /** Reads what {@link #toEmbedded} gave. */
    public static Index fromEmbedded(String kind, EmbeddedEntity parts) {
        List<Sort> columns = parts.getList("columns", EmbeddedEntity.class).stream()
                .map(column -> new Sort(
                        column.require(column.has("collated") ? "collated" : "name", String.class),
                        column.require("descending", Boolean.class)))
                .toList();
        return new Index(
                kind, columns, parts.require("ancestor", Boolean.class), parts.require("unique", Boolean.class));
    }

    @Override
    public String toString() {
        return (unique ? "unique " : "")
                + kind
                + columns.stream().map(Sort::toString).collect(joining(", ", ancestor ? "(ancestor, " : "(", ")"));
    }
}
