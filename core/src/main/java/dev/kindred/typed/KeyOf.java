package dev.kindred.typed;

import dev.kindred.EntityKeys;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.query.EntityIds;
import jakarta.persistence.EntityManager;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The whole key of an entity of class {@code E}, from the factories of its generated {@code Kind} class. Two are equal
 * if their keys are.
 */
public final class KeyOf<E> {
    private final Class<E> type;
    private final Key key;

    KeyOf(Class<E> type, Key key) {
        this.type = type;
        this.key = key;
    }

    /** The key as the native API takes it. */
    public Key key() {
        return key;
    }

    /** The managed entity. There is none if the entity with this id has another parent or class. */
    public Optional<E> find(EntityManager manager) {
        return Optional.ofNullable(EntityIds.idOf(manager, type, key))
                .map(id -> manager.find(type, id))
                .filter(entity -> key.equals(EntityKeys.of(manager, entity)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyOf<?> that && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    @Override
    public String toString() {
        return key.toString();
    }
}
