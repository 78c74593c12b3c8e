package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.model.KindModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.RootClass;
import org.jspecify.annotations.Nullable;

/** Finds mappings that would meet in one SQL table, and that Kindred would keep apart. */
final class SharedTables {

    private SharedTables() {}

    /** Refuses those that exist to see each other's rows, and returns the kinds of each table that several classes write. */
    static List<List<String>> check(
            MetadataImplementor metadata, Function<PersistentClass, String> kindOf, Refusals refusals) {
        Map<org.hibernate.mapping.Table, PersistentClass> entities = new HashMap<>();
        Map<org.hibernate.mapping.Table, List<String>> sharing = new HashMap<>();
        for (PersistentClass entity : metadata.getEntityBindings()) {
            PersistentClass other = entity instanceof RootClass ? entities.put(entity.getTable(), entity) : null;
            if (other == null) {
                continue;
            }

            // A class that is only read exists to see the other's rows. Two that write may well keep to their own.
            if (!other.isMutable() || !entity.isMutable()) {
                refusals.accept(KindModel.sharingNoData(other.getJpaEntityName(), entity.getJpaEntityName()));
            }
            sharing.computeIfAbsent(entity.getTable(), unused -> new ArrayList<>(List.of(kindOf.apply(other))))
                    .add(kindOf.apply(entity));
        }
        Map<org.hibernate.mapping.Table, org.hibernate.mapping.Collection> collections = new HashMap<>();
        for (org.hibernate.mapping.Collection collection : metadata.getCollectionBindings()) {
            if (collection.isOneToMany() || collection.isInverse()) {
                continue;
            }
            org.hibernate.mapping.Table table = collection.getCollectionTable();
            org.hibernate.mapping.Collection other = collections.put(table, collection);
            if (entities.containsKey(table) || (other != null && isOtherSide(other, collection))) {
                refusals.accept(
                        "%s and %s map one table, but would share no data. Keep one of them, or make it the mappedBy side of the other."
                                .formatted(
                                        other != null ? other.getRole() : entities.get(table), collection.getRole()));
            }
        }
        return List.copyOf(sharing.values());
    }

    /** The role of another collection that would hold the same rows as this one, or null. */
    static @Nullable String twinOf(String role, MetadataImplementor metadata) {
        org.hibernate.mapping.Collection own = metadata.getCollectionBinding(role);
        return own.isOneToMany() || own.isInverse()
                ? null
                : metadata.getCollectionBindings().stream()
                        .filter(other -> !other.getRole().equals(role)
                                && !other.isOneToMany()
                                && !other.isInverse()
                                && other.getCollectionTable().equals(own.getCollectionTable())
                                && isSame(own, other))
                        .map(org.hibernate.mapping.Collection::getRole)
                        .findAny()
                        .orElse(null);
    }

    /** Whether one entity has both, over the same columns. Others that share a table have rows of their own in it. */
    private static boolean isSame(org.hibernate.mapping.Collection a, org.hibernate.mapping.Collection b) {
        return (a.getOwner().getMappedClass().isAssignableFrom(b.getOwner().getMappedClass())
                        || b.getOwner()
                                .getMappedClass()
                                .isAssignableFrom(a.getOwner().getMappedClass()))
                && a.getKey().getSelectables().equals(b.getKey().getSelectables())
                && a.getElement().getSelectables().equals(b.getElement().getSelectables());
    }

    /** Whether one collection's owners are the other's elements. */
    private static boolean isOtherSide(org.hibernate.mapping.Collection a, org.hibernate.mapping.Collection b) {
        return a.getKey().getSelectables().equals(b.getElement().getSelectables());
    }
}
