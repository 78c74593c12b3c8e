package dev.kindred.datastore;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Verifies every row of a store against its entities, and repairs what is derived from them. It streams, and other
 * writers may go on meanwhile.
 */
public final class Checker {
    /** The most problems that a report lists; it counts them all. */
    public static final int LISTED_PROBLEMS = 1_000;

    private Checker() {}

    /** The sorts of problem. */
    public enum Fault {
        /** An entity cannot be read. Only a backup has its data. */
        DAMAGED_ENTITY,
        /** An index entry, unique entry, locator or group stamp is absent or wrong. Repairable. */
        MISSING_ROW,
        /** An index entry, unique entry, locator or chunk belongs to no entity. Repairable. */
        STRAY_ROW,
        /** Two entities share unique values, or a located id. */
        DUPLICATE,
        /** An entity's owner, or an entity that it refers to, does not exist. */
        BROKEN_REFERENCE,
        /** The catalog lacks a fact about an entity, so queries may miss it. Putting the entity again mends that. */
        CATALOG,
        /** A row has no place in the format. It is left alone. */
        UNKNOWN_ROW
    }

    /** One thing that is wrong, and the entity that it concerns, if that is known. */
    public record Problem(Fault fault, @Nullable Key key, String message, boolean repaired) {}

    /**
     * What a run found.
     *
     * @param found how many problems there were, the repaired ones included
     * @param problems the first {@link #LISTED_PROBLEMS} of them
     */
    public record Report(long entities, long found, long repaired, List<Problem> problems) {
        /** Whether no problem is left. */
        public boolean isSound() {
            return found == repaired;
        }
    }

    /** Reads the whole store, and changes nothing. */
    public static Report check(Datastore datastore) {
        return ImplementationHolder.IMPLEMENTATION.check(datastore, false);
    }

    /**
     * Like {@link #check}, but adds missing rows and deletes stray ones. No entity is changed. A repair that loses a
     * race with a writer is reported as not made; run it again.
     */
    public static Report repair(Datastore datastore) {
        return ImplementationHolder.IMPLEMENTATION.check(datastore, true);
    }
}
