package dev.kindred.datastore.internal.policy;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.spi.Store;
import java.util.Collection;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction is held to. The methods' defaults are the default mode, and each other policy is one class that lists
 * its differences.
 */
public interface Policy {
    Policy DEFAULT = new Policy() {};

    /** For the restore of an export. */
    Policy VERBATIM = new Policy() {
        @Override
        public boolean isVerbatim() {
            return true;
        }

        @Override
        public boolean seesExpired() {
            return true;
        }
    };

    /** For deleting what has expired. */
    Policy SWEEP = new Policy() {
        @Override
        public boolean seesExpired() {
            return true;
        }
    };

    static Policy of(Settings settings, Catalogs catalogs) {
        return switch (settings.mode()) {
            case DEFAULT -> DEFAULT;
            case STRICT -> new StrictPolicy(catalogs, settings.requireIndexes());
            case FIRESTORE -> new FirestorePolicy(catalogs, settings.requireIndexes());
        };
    }

    default Mode mode() {
        return Mode.DEFAULT;
    }

    /** Whether entities are stored just as given: with no revision, and no need for owners or targets. */
    default boolean isVerbatim() {
        return false;
    }

    default boolean seesExpired() {
        return false;
    }

    /** A layer over the store that commits go through; null for none. */
    default @Nullable Store commitsTo() {
        return null;
    }

    /** May refuse an entity that is about to be written. */
    default void admit(Entity entity) {}

    /** May refuse a query that is about to run. */
    default void admit(Query query) {}

    /** Whether a transaction that the caller begins is held to entity groups. */
    default boolean hasGroupTransactions() {
        return false;
    }

    /** Asked last, since App Engine names a missing index only for a query that has no other fault. */
    default void requireIndexes(Query query) {}

    /** What becomes of declarations on their way to the catalog. */
    default Collection<KindSchema> declarable(Collection<KindSchema> kinds) {
        return kinds;
    }

    /** Whether a schema that uses a property, and declares no reference for it, ends the one that the catalog has. */
    default boolean declaresReferences() {
        return true;
    }

    /** Whether an index may be built although nobody has declared it. */
    default boolean buildsOnDemand(Index index) {
        return true;
    }

    /** The roots of the groups that a commit stamps even if it changes nothing below them. */
    default Set<Key> groupsToStamp(Set<Key> readGroups, Supplier<Stream<Key>> written) {
        return Set.of();
    }
}
