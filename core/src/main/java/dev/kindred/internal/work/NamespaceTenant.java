package dev.kindred.internal.work;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Tagged;
import jakarta.persistence.PersistenceException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A tenant whose entities lie in a namespace. Its session sees them, and the keys in them, as if that were the default one. */
public record NamespaceTenant(String namespace) implements Tenant {
    public NamespaceTenant {
        try {
            Query unused = Query.anyKind().inNamespace(namespace);
        } catch (IllegalArgumentException e) {
            throw new PersistenceException("A tenant's identifier names its namespace. " + e.getMessage(), e);
        }
    }

    @Override
    public @Nullable Key stored(Key key) {
        return key.namespace().isEmpty() || key.namespace().equals(namespace) ? inward(key) : null;
    }

    private Key inward(Key key) {
        return key.namespace().isEmpty() ? key.inNamespace(namespace) : key;
    }

    @Override
    public Query stored(Query query) {
        Query translated = query.translated(name -> name, (name, value) -> withKeys(value, this::inward));
        Key ancestor = query.ancestor();
        if (ancestor == null) {
            return translated.inNamespace(namespace);
        }
        return query.isChildrenOnly() ? translated.childrenOf(require(ancestor)) : translated.under(require(ancestor));
    }

    @Override
    public Entity stored(Entity entity) {
        return withKeys(entity, require(entity.key()), this::inward);
    }

    @Override
    public Key shown(Key stored) {
        return stored.namespace().equals(namespace) ? stored.inNamespace("") : stored;
    }

    @Override
    public Entity shown(Entity stored) {
        return withKeys(stored, shown(stored.key()), this::shown);
    }

    private static Entity withKeys(Entity entity, Key key, UnaryOperator<Key> change) {
        if (!holdsKey(entity)) {
            return entity.withKey(key).withVersion(entity.version());
        }
        Entity.Builder builder = Entity.builder(key);
        copy(entity, builder, change);
        return builder.build().withVersion(entity.version());
    }

    private static void copy(PropertyContainer from, PropertyContainer.Builder<?> into, UnaryOperator<Key> change) {
        from.properties().forEach((name, value) -> into.set(name, withKeys(value, change), from.isIndexed(name)));
    }

    private static boolean holdsKey(@Nullable Object value) {
        if (value instanceof PropertyContainer container) {
            return container.properties().values().stream().anyMatch(NamespaceTenant::holdsKey);
        }
        return value instanceof Key
                || (value instanceof Tagged tagged && holdsKey(tagged.value()))
                || (value instanceof List<?> list && list.stream().anyMatch(NamespaceTenant::holdsKey));
    }

    private static @Nullable Object withKeys(@Nullable Object value, UnaryOperator<Key> change) {
        if (value instanceof Key key) {
            return change.apply(key);
        }
        if (!holdsKey(value)) {
            return value;
        }
        if (value instanceof EmbeddedEntity embedded) {
            EmbeddedEntity.Builder builder = EmbeddedEntity.builder().key(embedded.key());
            copy(embedded, builder, change);
            return builder.build();
        }
        return value instanceof Tagged tagged
                ? new Tagged(tagged.meaning(), withKeys(tagged.value(), change), tagged.indexed())
                : ((List<?>) requireNonNull(value))
                        .stream().map(element -> withKeys(element, change)).toList();
    }
}
