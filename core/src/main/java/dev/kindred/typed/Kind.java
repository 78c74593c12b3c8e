package dev.kindred.typed;

import dev.kindred.EntityKeys;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.query.EntityIds;
import dev.kindred.internal.model.IdScheme;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * An entity class and the kind that stores it. For generated code, whose methods narrow these to the class's own id
 * and parent. A null parent gives a root.
 */
public record Kind<E>(Class<E> type, String name) {
    /** For an integer id. */
    public KeyOf<E> key(@Nullable KeyOf<?> parent, long id) {
        return key(parent, IdScheme.referenceTo(name, id));
    }

    /** For a {@code String} id. */
    public KeyOf<E> key(@Nullable KeyOf<?> parent, String id) {
        return key(parent, IdScheme.referenceTo(name, id));
    }

    /** For any id whose stored form only the mapping knows. */
    public KeyOf<E> key(EntityManagerFactory factory, @Nullable KeyOf<?> parent, Object id) {
        return key(parent, EntityIds.referenceTo(factory, type, id));
    }

    /** For an id that is a whole key, whose last element this is. */
    public KeyOf<E> key(@Nullable KeyOf<?> parent, Key last) {
        return new KeyOf<>(type, last.withParent(parent == null ? null : parent.key()));
    }

    public KeyOf<E> checked(Key key) {
        if (!key.kind().equals(name) || !key.isComplete()) {
            throw new IllegalArgumentException(key + " is not a complete key of kind " + name + ".");
        }
        return new KeyOf<>(type, key);
    }

    public KeyOf<E> keyOf(EntityManager manager, E entity) {
        return new KeyOf<>(type, EntityKeys.of(manager, entity));
    }

    public KindQuery<E> query(EntityManager manager) {
        return new KindQuery<>(manager, type);
    }

    public <P> ChildQuery<E, P> childQuery(EntityManager manager) {
        return new ChildQuery<>(manager, type);
    }
}
