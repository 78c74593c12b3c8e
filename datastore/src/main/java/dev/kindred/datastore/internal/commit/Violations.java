package dev.kindred.datastore.internal.commit;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Key;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages for broken constraints. */
public final class Violations {
    private Violations() {}

    public static ConstraintException alreadyExists(Key key) {
        return new ConstraintException(
                ConstraintException.Rule.ALREADY_EXISTS,
                key,
                key + " exists already, and was left as it is. Use another id, or update that entity.");
    }

    public static ConstraintException notFound(Key key) {
        return new ConstraintException(
                ConstraintException.Rule.NOT_FOUND, key, key + " does not exist. Use put or insert to create it.");
    }

    public static ConstraintException staleVersion(Key key, long expected, long actual) {
        return new ConstraintException(
                ConstraintException.Rule.STALE_VERSION,
                key,
                key + " is at version " + actual + ", not " + expected + ". Read it again and repeat the change.");
    }

    public static ConstraintException noOwner(Key key) {
        return new ConstraintException(
                ConstraintException.Rule.REFERENCE,
                key,
                key + " is owned by its parent, which does not exist. Store the parent first.");
    }

    static ConstraintException danglingReference(Key key, String property, @Nullable Object target) {
        return new ConstraintException(
                ConstraintException.Rule.REFERENCE,
                key,
                null,
                List.of(property),
                "Property '" + property + "' of " + key + " refers to " + target
                        + ", which does not exist as that property's target. Store it first, or clear the reference.");
    }

    static ConstraintException stillReferenced(Key key, String referrerKind, String property) {
        return new ConstraintException(
                ConstraintException.Rule.REFERENCE,
                key,
                referrerKind + "." + property,
                key + " cannot be deleted while " + referrerKind + "." + property
                        + " refers to it. Clear the references, or delete their entities with it. If no program declares that reference any more, drop its index with Datastore.dropIndex.");
    }
}
