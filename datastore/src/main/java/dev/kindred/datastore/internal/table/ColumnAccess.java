package dev.kindred.datastore.internal.table;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Query;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the datastore can find rows by a column.
 *
 * @param property what filters and sorts call the value; null if they cannot see it
 * @param id if the column is a part of an id, the reference that it is taken from
 * @param exact whether the column is null exactly where the property is, and there is one value in each entity
 */
public record ColumnAccess(@Nullable String property, ColumnSource.@Nullable IdPart id, boolean exact) {
    private static final ColumnAccess NONE = new ColumnAccess(null, null, false);

    public static ColumnAccess of(EntityTable table, int position) {
        TableColumn column = table.columns().get(position);
        return column.type().stored() == null ? NONE : of(table.rows(), column.source());
    }

    /** The way through the column's copy. */
    static ColumnAccess ofCopy(EntityTable table, int position) {
        ColumnSource copy = table.columns().get(position).copy();
        return copy == null ? NONE : of(table.rows(), copy);
    }

    private static ColumnAccess of(TableRows rows, ColumnSource source) {
        if (source instanceof ColumnSource.IdPart part) {
            ColumnAccess reference = of(rows, part.reference());
            return new ColumnAccess(reference.property, part, reference.exact);
        }
        if (source instanceof ColumnSource.OwnKey key) {
            return new ColumnAccess(key.located() ? Query.ID : Query.KEY, null, true);
        }
        if (source instanceof ColumnSource.StoredProperty property && property.queryable()) {
            return new ColumnAccess(
                    String.join(".", property.path()),
                    null,
                    property.whenMissing() == null || property.path().size() == 1);
        }
        if (source instanceof ColumnSource.Element element
                && element.whenNull() == null
                && rows.removed().isEmpty()) {
            return new ColumnAccess(
                    Stream.concat(rows.list().stream(), element.path().stream()).collect(joining(".")), null, false);
        }
        if (source instanceof ColumnSource.ByClass byClass
                && Set.copyOf(byClass.sources().values()).size() == 1) {
            ColumnAccess shared = of(rows, byClass.sources().values().iterator().next());
            return new ColumnAccess(shared.property, shared.id, false);
        }
        return NONE;
    }

    /** Whether the column is a part of the id of the entity that holds the row. */
    public boolean isOwnId() {
        return id != null && id.reference() instanceof ColumnSource.OwnKey;
    }

    public boolean isParentId() {
        return id != null && id.reference() instanceof ColumnSource.Parent;
    }

    /** Whether filters can bound the column, given that its type keeps the order. */
    boolean takesBounds() {
        return property != null && (id == null || id.format().keepsOrder());
    }

    /** The property that sorts rows as the column does, or null. */
    public static @Nullable String sortOf(EntityTable table, int position) {
        if (table.columns().get(position).type().keepsOrder()) {
            for (ColumnAccess access : List.of(of(table, position), ofCopy(table, position))) {
                if (access.exact
                        && access.takesBounds()
                        && (access.id == null
                                || table.columns().get(position).type().collation() == Collation.BINARY)) {
                    return access.property;
                }
            }
        }
        return null;
    }

    /** Whether a condition on the column narrows what is read. */
    public static boolean narrows(EntityTable table, int position) {
        ColumnAccess access = of(table, position);
        return access.property != null || access.isParentId() || ofCopy(table, position).property != null;
    }
}
