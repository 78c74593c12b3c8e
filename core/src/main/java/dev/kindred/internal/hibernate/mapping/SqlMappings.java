package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Entity;
import dev.kindred.internal.fragment.CollectionSql;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.RemovedElements;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a unit's annotations say in SQL. It is filled in at boot and constant afterwards. */
public final class SqlMappings {
    final Map<ClassModel, RowConditions> classes = new HashMap<>();
    final Map<Attribute, CollectionSql> collections = new HashMap<>();

    final Map<Attribute, RemovedElements> removed = new HashMap<>();
    final Set<Attribute> withSoftDeletion = new HashSet<>();

    /** The owner with a new list for one of its collections. Under soft deletion, it keeps the elements that have left. */
    public Entity withList(Entity owner, Mapping.CollectionBinding collection, List<?> list) {
        Entity changed = PropertyPaths.with(owner, collection.path(), list.isEmpty() ? null : list);
        RemovedElements kept = removed.get(collection.attribute());
        return kept == null
                ? changed
                : kept.after(changed, Attribute.elementsOf(PropertyPaths.held(owner, collection.path())), list);
    }

    /** Its restriction, its soft deletion and its filters. */
    public RowConditions of(ClassModel type) {
        return classes.getOrDefault(type, RowConditions.NONE);
    }

    public CollectionSql of(Attribute collection) {
        return collections.getOrDefault(collection, CollectionSql.NONE);
    }

    public boolean hasSoftDeletion() {
        return !withSoftDeletion.isEmpty();
    }

    /** Whether a collection's rows or its elements have soft deletion. */
    public boolean isSoftDeleted(Attribute collection) {
        return withSoftDeletion.contains(collection);
    }

    /** Whether removing an entity may leave it in the store. */
    public boolean outlivesRemoval(ClassModel type) {
        return type.kind().softDeletion() != null;
    }
}
