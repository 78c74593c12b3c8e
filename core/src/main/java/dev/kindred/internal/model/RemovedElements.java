package dev.kindred.internal.model;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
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
    /** The property of an item in the second list that holds the element, as the first list had it. */
    public static final String ELEMENT = "element";

    /** The owner with its second list brought up to date, given the first before and after a change. */
    public Entity after(Entity owner, List<?> before, List<?> now) {
        Map<@Nullable Object, Object> removed = new LinkedHashMap<>();
        for (Object item : Attribute.elementsOf(owner.get(property))) {
            if (item instanceof EmbeddedEntity marked) {
                removed.put(identity(marked.get(ELEMENT)), marked);
            }
        }
        Object mark = deletion.mark().get();
        for (Object element : before) {
            if (element != null) {
                removed.put(
                        identity(element),
                        EmbeddedEntity.builder()
                                .set(ELEMENT, element, false)
                                .set(deletion.flag().storedName(), mark, false)
                                .build());
            }
        }
        now.forEach(element -> removed.remove(identity(element)));
        return removed.isEmpty()
                ? owner.toBuilder().remove(property).build()
                : owner.toBuilder()
                        .set(property, List.copyOf(removed.values()), false)
                        .build();
    }

    private @Nullable Object identity(@Nullable Object element) {
        return plural.hasEntries() && element instanceof EmbeddedEntity entry ? entry.get(Plural.ENTRY_KEY) : element;
    }
}
