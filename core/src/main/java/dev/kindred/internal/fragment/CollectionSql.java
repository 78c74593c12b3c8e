package dev.kindred.internal.fragment;

import java.util.List;

/**
 * The SQL that a collection is mapped with.
 *
 * @param table the conditions on the rows that hold it: those of its own table, or else its elements
 * @param targets the conditions on the entities that these rows lead to
 */
public record CollectionSql(RowConditions table, RowConditions targets, List<SortKey> order) {
    public static final CollectionSql NONE = new CollectionSql(RowConditions.NONE, RowConditions.NONE, List.of());

    /** One item of an ORDER BY. */
    public record SortKey(Fragment key, boolean descending, boolean nullsFirst) {}

    public RowConditions all() {
        return table.and(targets);
    }

    public boolean isEmpty() {
        return table.isEmpty() && targets.isEmpty() && order.isEmpty();
    }
}
