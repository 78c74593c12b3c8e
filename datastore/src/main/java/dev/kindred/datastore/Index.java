package dev.kindred.datastore;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * An index over every entity of a kind, beyond those that each indexed property has by itself.
 *
 * @param ancestor whether it serves queries under an ancestor, rather than over the whole kind
 * @param unique whether no two entities may share its values; entities with a null among them are exempt
 */
public record Index(String kind, List<Sort> columns, boolean ancestor, boolean unique) {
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

    @Override
    public String toString() {
        return (unique ? "unique " : "")
                + kind
                + columns.stream().map(Sort::toString).collect(joining(", ", ancestor ? "(ancestor, " : "(", ")"));
    }
}
