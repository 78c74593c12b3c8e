package dev.kindred;

import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.session.StoredKeys;
import jakarta.persistence.EntityManager;

/** The keys of JPA entities, for the native API and its patterns. */
public final class EntityKeys {
    private EntityKeys() {}

    /**
     * The whole key of a stored entity, with its owners. In a transaction the entity manager is flushed first, since a
     * new or moved entity gets its key then. A proxy is not loaded.
     *
     * @throws IllegalArgumentException if the entity has no id yet, or is a child that is not stored
     */
    public static Key of(EntityManager manager, Object entity) {
        return StoredKeys.of(manager, entity);
    }
}
