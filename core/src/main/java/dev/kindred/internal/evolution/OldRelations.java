package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.internal.model.Attribute;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Follows relations through the stored entities, which keep them as an earlier mapping did. Keys are the stored ones. */
final class OldRelations {
    private final Datastore datastore;
    private final Map<String, StoredKind> stored;

    /** One attribute as it is mapped now, and the note on how it is stored. */
    record OldRelation(StoredKind holder, String name, Attribute attribute, AttributeLayout old) {
        String targetKind() {
            return requireNonNull(attribute.target()).kind().name();
        }

        @Override
        public String toString() {
            return holder.name() + "." + name;
        }
    }

    OldRelations(Datastore datastore, Map<String, StoredKind> stored) {
        this.datastore = datastore;
        this.stored = stored;
    }

    /** The key of the entity that a stored reference leads to; the reference itself if there is none. */
    Key resolve(Key reference) {
        return resolving(List.of(reference)).apply(reference);
    }

    /** Does as {@link #resolve} for any of the references, with one read for all. */
    UnaryOperator<Key> resolving(List<Key> references) {
        List<Key> ids = references.stream().filter(this::needsLocating).toList();
        Map<Key, Key> located = ids.isEmpty() ? Map.of() : datastore.locateAll(ids);
        return reference -> located.getOrDefault(reference, reference);
    }

    private boolean needsLocating(Key reference) {
        StoredKind kind = stored.get(reference.kind());
        return kind != null && kind.schema().located() && reference.parent() == null;
    }

    List<Key> targetsOf(OldRelation relation, Entity holder) {
        return switch (relation.old.storage()) {
            case PARENT -> parentOf(holder, relation.targetKind());
            case CHILDREN -> keys(Query.kind(relation.targetKind()).childrenOf(holder.key()));
            case REFERRERS -> referrers(relation.targetKind(), pathInTargets(relation), holder.key());
            default -> held(holder, relation.name);
        };
    }

    List<Key> holdersOf(OldRelation relation, Entity target) {
        String holderKind = relation.holder.name();
        return switch (relation.old.storage()) {
            case PARENT -> keys(Query.kind(holderKind).childrenOf(target.key()));
            case CHILDREN -> parentOf(target, holderKind);
            case REFERRERS -> held(target, pathInTargets(relation));
            default -> referrers(holderKind, relation.name, target.key());
        };
    }

    String pathInTargets(OldRelation relation) {
        StoredKind target = stored.get(relation.targetKind());
        String path = relation.old.details().get(0);
        return target == null ? path : target.current(path);
    }

    private static List<Key> parentOf(Entity entity, String kind) {
        Key parent = entity.key().parent();
        return parent != null && parent.kind().equals(kind) ? List.of(parent) : List.of();
    }

    private List<Key> held(Entity entity, String property) {
        return entity.getList(property, Key.class).stream()
                .filter(Objects::nonNull)
                .map(this::resolve)
                .toList();
    }

    private List<Key> referrers(String kind, String property, Key target) {
        Key reference = requireNonNull(stored.get(target.kind())).referenceTo(target);
        return keys(Query.kind(kind).inNamespace(target.namespace()).where(Filter.eq(property, reference)));
    }

    private List<Key> keys(Query query) {
        return datastore.list(query.keysOnly()).stream().map(Entity::key).toList();
    }
}
