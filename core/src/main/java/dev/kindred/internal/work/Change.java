package dev.kindred.internal.work;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.model.ClassModel;
import org.jspecify.annotations.Nullable;

/** What is to become of one entity. */
final class Change {
    ClassModel type;
    final Key reference;
    /** Where the entity lies now; null if it is new. */
    final @Nullable Key oldKey;
    /** The new properties, under any key; null deletes the entity. */
    @Nullable
    Entity entity;
    /** The reference to its owner. */
    @Nullable
    Key owner;
    /** Whether it may lack required values until the commit. */
    boolean partial;

    /** Where it will lie, once that is worked out. */
    @Nullable
    Key newKey;

    Change(ClassModel type, Key reference, @Nullable Key oldKey, Entity entity, @Nullable Key owner) {
        this.type = type;
        this.reference = reference;
        this.oldKey = oldKey;
        this.entity = entity;
        this.owner = owner;
    }
}
