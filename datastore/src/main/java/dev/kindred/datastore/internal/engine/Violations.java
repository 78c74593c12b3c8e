package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import org.jspecify.annotations.Nullable;

/** The messages for broken constraints. */
final class Violations {
    private Violations() {}

    static ConstraintException alreadyExists(Key key) {
        return new ConstraintException(
                ConstraintException.Rule.ALREADY_EXISTS,
                key,
                key + " exists already, and was left as it is. Use another id, or update that entity.");
    }

    static ConstraintException notFound(Key key) {
        return new ConstraintException(
                ConstraintException.Rule.NOT_FOUND, key, key + " does not exist. Use put or insert to create it.");
    }

    static ConstraintException staleVersion(Key key, long expected, long actual) {
        return new ConstraintException(
                ConstraintException.Rule.STALE_VERSION,
                key,
                key + " is at version " + actual + ", not " + expected + ". Read it again and repeat the change.");
    }

    static ConstraintException unique(Key key, Index index, Key holder) {
        return new ConstraintException(
                ConstraintException.Rule.UNIQUE,
                key,
                key + " has the same values as " + holder + ", against the index " + index
                        + ". Change one of them, or if no program declares that index any more, drop it with Datastore.dropIndex.");
    }

    static ConstraintException noOwner(Key key) {
        return new ConstraintException(
                ConstraintException.Rule.REFERENCE,
                key,
                key + " is owned by its parent, which does not exist. Store the parent first.");
    }

    static ConstraintException danglingReference(Key key, String property, @Nullable Object target) {
        return new ConstraintException(
                ConstraintException.Rule.REFERENCE,
                key,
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
