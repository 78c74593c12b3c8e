package dev.kindred.appengine.services.internal.protocol;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;

/**
 * Compare-and-set on single entities. Unlike a transaction in strict mode, it is not disturbed by writes to the rest
 * of the entity group.
 */
public final class StoredVersions {
    /** The version of an entity that does not exist. */
    public static final long ABSENT = 0;

    private StoredVersions() {}

    /** Writes the entity if the stored one still has the version, and tells whether it did. */
    public static boolean replace(Datastore datastore, Entity entity, long version) {
        try {
            if (version == ABSENT) {
                datastore.insert(entity);
            } else {
                datastore.update(entity, version);
            }
            return true;
        } catch (ConstraintException | ConflictException e) {
            return false;
        }
    }

    /** Deletes an entity, and tells whether it was this call that did. */
    public static boolean remove(Datastore datastore, Key key) {
        while (true) {
            Entity stored = datastore.get(key).orElse(null);
            if (stored == null) {
                return false;
            }
            try {
                datastore.delete(key, stored.version());
                return true;
            } catch (ConstraintException e) {
                if (datastore
                        .get(key)
                        .filter(now -> now.version() == stored.version())
                        .isPresent()) {
                    throw e;
                }
            }
        }
    }
}
