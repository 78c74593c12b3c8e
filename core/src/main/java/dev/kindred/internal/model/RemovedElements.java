package dev.kindred.internal.model;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.internal.table.RemovedRow;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Soft deletion for a collection that its owner keeps. The list holds only what is present, so reads and indexes need know
 * nothing of it. An element that leaves goes into a second list with its mark, and leaves that if it is put in again.
 *
 * @param property the owner's property for the second list
 */
public record RemovedElements(String property, Plural plural, SoftDeletion deletion) {
    /** The owner with its second list brought up to date, given the first before and after a change. */
    public Entity after(Entity owner, List<?> before, List<?> now) {
        Map<@Nullable Object, RemovedRow> removed = new LinkedHashMap<>();
        RemovedRow.in(owner.get(property)).forEach(row -> removed.put(identity(row.element(), row.position()), row));
        Object mark = deletion.mark().get();
        for (int i = 0; i < before.size(); i++) {
            if (before.get(i) != null) {
                removed.put(identity(before.get(i), i), new RemovedRow(before.get(i), i, mark));
            }
        }
        for (int i = 0; i < now.size(); i++) {
            if (now.get(i) != null) {
                removed.remove(identity(now.get(i), i));
            }
        }
        return with(owner, removed.values());
    }

    Entity with(Entity owner, Collection<RemovedRow> rows) {
        return rows.isEmpty()
                ? owner.toBuilder().remove(property).build()
                : owner.toBuilder()
                        .set(property, rows.stream().map(RemovedRow::stored).toList(), false)
                        .build();
    }

    /** What the primary key of the collection's table goes by. */
    private @Nullable Object identity(Object element, long position) {
        return plural.shape() == Plural.Shape.LIST
                ? (Object) position
                : plural.hasEntries() && element instanceof EmbeddedEntity entry
                        ? entry.get(Plural.ENTRY_KEY)
                        : element;
    }
}
