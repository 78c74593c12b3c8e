package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Revision;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import jakarta.persistence.PersistenceException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gives a stored entity the key and the properties that the unit's classes would have given it. It only reads. A new key
 * is the owner's new key and a new id, so keys are worked out from the root down. Values then take their new paths, the
 * keys and enums among them are converted, links change sides, and derived values are worked out again.
 */
final class Relocation {
    private static final int REMEMBERED_KEYS = 50_000;

    private final Datastore datastore;
    private final Map<String, KindModel> kinds;
    private final Map<String, StoredKind> stored;
    private final OldRelations old;
    private final Map<String, ClassModel> classesByName = new HashMap<>();
    private final Map<ClassModel, List<ValueMove>> valueMoves = new HashMap<>();
    private final Relinking relations;
    private final Renumbering renumbering = new Renumbering();
    private final NewIds ids;
    private final Map<Key, Key> newKeys = new HashMap<>();
    private final Set<Key> placing = new HashSet<>();

    Relocation(
            Datastore datastore,
            Map<String, KindModel> kinds,
            Map<String, KindSchema> own,
            Map<String, StoredKind> stored) {
        this.datastore = datastore;
        this.kinds = kinds;
        this.stored = stored;
        this.old = new OldRelations(datastore, stored);
        this.relations =
                new Relinking(own, stored, old, key -> newKey(key, null), key -> identityOf(newKey(key, null)));
        this.ids = new NewIds(own, renumbering, reference -> newKey(old.resolve(reference), null));
        for (KindModel kind : kinds.values()) {
            kind.classes().forEach(type -> type.names().forEach(name -> classesByName.put(name, type)));
            StoredKind before = stored.get(kind.name());
            if (before != null) {
                KindSchema schema = requireNonNull(own.get(kind.name()));
                AttributeRenames renamed = new AttributeRenames(kind, schema, before);
                valueMoves.putAll(renamed.valueMoves());
                relations.add(kind, renamed.afterMoves(), renamed);
                renumbering.add(kind, renamed.afterMoves(), schema);
            }
        }
        kinds.values().forEach(relations::keepLostOwner);
    }

    private @Nullable ClassModel classOf(Entity entity) {
        Object name = entity.get(KindModel.CLASS_PROPERTY);
        ClassModel type = classesByName.get(
                name instanceof String given ? given : entity.key().kind());
        KindModel kind = kinds.get(entity.key().kind());
        if (type == null && kind != null) {
            return kind.classOf(entity);
        }
        return type;
    }

    /** What must be unique about a new key. */
    Key identityOf(Key key) {
        KindModel kind = kinds.get(key.kind());
        return kind == null ? key : kind.referenceTo(key);
    }

    /** For each new key, the stored one that has its identity, if there may be one. */
    Map<Key, Key> occupantsOf(List<Key> keys) {
        List<Key> ofStoredKinds =
                keys.stream().filter(key -> stored.containsKey(key.kind())).toList();
        UnaryOperator<Key> resolved =
                old.resolving(ofStoredKinds.stream().map(this::identityOf).toList());
        Map<Key, Key> occupants = new HashMap<>();
        ofStoredKinds.forEach(key -> occupants.put(key, resolved.apply(identityOf(key))));
        return occupants;
    }

    Entity of(Entity entity) {
        return Revision.following(entity, this::ofRevision, this::identityOf)
                .orElseGet(() -> of(entity, newKey(entity.key(), entity)));
    }

    /** A revision goes where its entity does. One of a deleted entity stays behind if its new id cannot be known. */
    private Entity ofRevision(Entity past) {
        StoredKind kind = stored.get(past.key().kind());
        Key present = old.resolve(kind == null ? past.key() : kind.referenceTo(past.key()));
        boolean exists = datastore.get(present).isPresent();
        try {
            return of(past, exists ? newKey(present, null) : place(past.key(), past));
        } catch (PersistenceException e) {
            placing.clear();
            if (exists) {
                throw e;
            }
            return past;
        }
    }

    private Entity of(Entity entity, Key key) {
        Entity.Builder builder = Entity.builder(key);
        ClassModel type = classOf(entity);
        Entity values = ValueMove.apply(valueMoves.getOrDefault(type, List.of()), entity);
        values.properties()
                .forEach((name, value) -> builder.set(name, converted(name, value, entity), values.isIndexed(name)));
        if (type == null) {
            return builder.build();
        }
        if (type.superclass() == null) {
            builder.remove(KindModel.CLASS_PROPERTY);
        } else {
            builder.set(KindModel.CLASS_PROPERTY, type.storedName());
        }
        keepOldId(entity, type, builder);
        relations.relink(entity, type, builder);
        Entity moved = builder.build();
        type.mirrors().forEach(mirror -> checkStillLinked(mirror, type, moved, entity.key()));
        return type.withMirrors(moved);
    }

    /** A relation that follows from an id or a plain column is cut if its target's id changes and that does not. */
    private static void checkStillLinked(ClassModel.Mirror mirror, ClassModel type, Entity moved, Key from) {
        Attribute relation = Attribute.last(mirror.path());
        if (relation.target() != null
                && !relation.name().startsWith("$")
                && Attribute.read(mirror.path(), type.kind(), moved, moved) instanceof Key target
                && !target.equals(mirror.value().apply(moved))) {
            throw new PersistenceException(
                    "'%s' of %s has to lead to %s, but follows from an id or a column that does not. For the move, map it as a plain relation with a column of its own."
                            .formatted(relation, from, target));
        }
    }

    private @Nullable Object converted(String path, @Nullable Object value, Entity holder) {
        if (value instanceof List<?> list) {
            return list.stream()
                    .map(element -> converted(path, element, holder))
                    .toList();
        }
        if (value instanceof EmbeddedEntity embedded) {
            EmbeddedEntity.Builder builder = embedded.toBuilder();
            embedded.properties()
                    .forEach((name, inner) ->
                            builder.set(name, converted(path + "." + name, inner, holder), embedded.isIndexed(name)));
            return builder.build();
        }
        if (value instanceof Key reference) {
            Key target = old.resolve(reference);
            Key moved = newKey(target, null);
            StoredKind kind = stored.get(target.kind());
            return kind != null && reference.equals(kind.referenceTo(target)) ? identityOf(moved) : moved;
        }
        return renumbering.of(holder, path, value);
    }

    /** An id that has become an ordinary attribute keeps its value. */
    private void keepOldId(Entity entity, ClassModel type, Entity.Builder builder) {
        StoredKind before = requireNonNull(stored.get(entity.key().kind()));
        String name = before.schema().notes().get(KindMetadata.ID_ATTRIBUTE);
        for (Attribute attribute : type.attributes()) {
            if (name != null && name.equals(attribute.property()) && !entity.has(name)) {
                builder.set(
                        name,
                        before.ids(type.kind()).partsOf(entity.key()).get(0),
                        attribute.is(Attribute.Trait.INDEXED));
            }
        }
    }

    /** @param known the entity, if it has been read */
    private Key newKey(Key key, @Nullable Entity known) {
        Key remembered = newKeys.get(key);
        if (remembered != null) {
            return remembered;
        }
        if (!placing.add(key) || placing.size() > Limits.KEY_DEPTH) {
            throw new PersistenceException(
                    key + " would lie under itself, or too deep. Keep the relation that owns it @Unowned.");
        }
        Key placed = place(key, known);
        placing.remove(key);
        if (newKeys.size() >= REMEMBERED_KEYS) {
            newKeys.clear();
        }
        newKeys.put(key, placed);
        return placed;
    }

    private Key place(Key key, @Nullable Entity known) {
        StoredKind before = stored.get(key.kind());
        boolean mapped = before != null
                && (classesByName.containsKey(key.kind()) || before.schema().keyRule() != null);
        Entity entity = known != null || !mapped
                ? known
                : datastore.get(key).orElse(Entity.builder(key).build());
        ClassModel type = entity == null ? null : classOf(entity);
        if (before == null || entity == null || type == null) {
            Key parent = key.parent();
            return parent == null ? key : key.withParent(newKey(parent, null));
        }
        Key owner = relations.ownerOf(entity, type, before);
        return ids.of(entity, type.kind(), before)
                .inNamespace(key.namespace())
                .withParent(owner == null ? null : newKey(owner, null));
    }
}
