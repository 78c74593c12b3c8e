package dev.kindred.datastore.internal.table;

import dev.kindred.datastore.DeleteRule;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Query;
import java.util.ArrayList;
import java.util.List;

/**
 * Which rows a table has: one for each entity, or for each element of a list in it.
 *
 * @param classes the {@linkplain TableRow#className classes} of those entities; empty for all
 * @param list the path to the list; empty if rows are entities
 * @param removed the property that has the list's {@linkplain RemovedRow soft-deleted rows}; empty if it keeps none
 * @param anyOf if not empty, there is a row only where one of these is not null
 */
public record TableRows(
        String kind,
        boolean located,
        List<String> classes,
        List<String> list,
        String removed,
        List<ColumnSource> anyOf) {
    public static TableRows of(String kind, boolean located) {
        return new TableRows(kind, located, List.of(), List.of(), "", List.of());
    }

    /** Whether every entity of the classes is one row. */
    public boolean areEntities() {
        return list.isEmpty() && anyOf.isEmpty();
    }

    /** The entities that may have rows. */
    Query query(String namespace) {
        Query all = Query.kind(kind).inNamespace(namespace);
        return classes.isEmpty()
                ? all
                : all.where(Filter.in(
                        DeleteRule.CLASS_PROPERTY,
                        classes.stream().map(TableRow::classProperty).toList()));
    }

    /** The rows of an entity of the kind. */
    public List<TableRow> in(Entity entity, EntityReader reader) {
        TableRow whole = new TableRow(reader, entity);
        if (!classes.isEmpty() && !classes.contains(whole.className())) {
            return List.of();
        }
        if (list.isEmpty()) {
            return exists(whole) ? List.of(whole) : List.of();
        }
        Object held = new ColumnSource.StoredProperty(list).in(entity);
        List<?> elements = held instanceof List<?> many ? many : held == null ? List.of() : List.of(held);
        List<TableRow> rows = new ArrayList<>(elements.size());
        for (int i = 0; i < elements.size(); i++) {
            TableRow row = new TableRow(reader, entity, elements.get(i), i);
            if (row.element() != null && exists(row)) {
                rows.add(row);
            }
        }
        List<RemovedRow> marked = removed.isEmpty() ? List.of() : RemovedRow.in(entity.get(removed));
        for (int i = 0; i < marked.size(); i++) {
            rows.add(new TableRow(reader, entity, marked.get(i).element(), i, marked.get(i)));
        }
        return rows;
    }

    private boolean exists(TableRow row) {
        for (ColumnSource source : anyOf) {
            if (source.valueIn(row) != null) {
                return true;
            }
        }
        return anyOf.isEmpty();
    }
}
