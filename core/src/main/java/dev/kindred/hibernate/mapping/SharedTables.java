package dev.kindred.hibernate.mapping;

import java.util.HashMap;
import java.util.Map;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.RootClass;

/** Finds mappings that would meet in one SQL table, and that Kindred would keep apart. */
final class SharedTables {
    private static final System.Logger LOG = System.getLogger(SharedTables.class.getName());

    private SharedTables() {}

    static void check(MetadataImplementor metadata) {
        Map<org.hibernate.mapping.Table, PersistentClass> entities = new HashMap<>();
        for (PersistentClass entity : metadata.getEntityBindings()) {
            PersistentClass other = entity instanceof RootClass ? entities.put(entity.getTable(), entity) : null;
            if (other == null) {
                continue;
            }
            String fact =
                    "%s and %s map one table, but are two kinds that share no data. Use one class, and projections."
                            .formatted(other.getJpaEntityName(), entity.getJpaEntityName());
            // A class that is only read exists to see the other's rows. Two that write may well keep to their own.
            if (!other.isMutable() || !entity.isMutable()) {
                throw new BootException(fact);
            }
            LOG.log(System.Logger.Level.WARNING, fact);
        }
        Map<org.hibernate.mapping.Table, org.hibernate.mapping.Collection> collections = new HashMap<>();
        for (org.hibernate.mapping.Collection collection : metadata.getCollectionBindings()) {
            if (collection.isOneToMany() || collection.isInverse()) {
                continue;
            }
            org.hibernate.mapping.Table table = collection.getCollectionTable();
            org.hibernate.mapping.Collection other = collections.put(table, collection);
            if (entities.containsKey(table) || (other != null && isOtherSide(other, collection))) {
                throw new BootException(
                        "%s and %s map one table, but would share no data. Make one of them the mappedBy side of the other."
                                .formatted(
                                        other != null ? other.getRole() : entities.get(table), collection.getRole()));
            }
            if (other != null) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "{0} and {1} map one table, but share no data.",
                        other.getRole(),
                        collection.getRole());
            }
        }
    }

    /** Whether one collection's owners are the other's elements. */
    private static boolean isOtherSide(org.hibernate.mapping.Collection a, org.hibernate.mapping.Collection b) {
        return a.getKey().getSelectables().equals(b.getElement().getSelectables());
    }
}
