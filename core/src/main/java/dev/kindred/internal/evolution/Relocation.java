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
import dev.kindred.internal.model.IdScheme;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a stored entity the key and the properties that the unit's classes would have given it. It only reads. */
final class Relocation {
    private static final int REMEMBERED_KEYS = 50_000;

    private final Datastore datastore;
    private final Map<String, KindModel> kinds;
    private final Map<String, KindSchema> own;
    private final Map<String, StoredKind> stored;
    private final OldRelations old;
    private final Map<String, ClassModel> classesByName = new HashMap<>();
    private final List<OldRelations.Relation> relations = new ArrayList<>();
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
        this.own = own;
        this.stored = stored;
        this.old = new OldRelations(datastore, stored);
        this.ids = new NewIds(own, renumbering, reference -> newKey(old.resolve(reference), null));
        for (KindModel kind : kinds.values()) {
            kind.classes().forEach(type -> type.names().forEach(name -> classesByName.put(name, type)));
            StoredKind before = stored.get(kind.name());
            if (before != null) {
                Notes.attributes(kind).forEach((name, attribute) -> compare(kind, before, name, attribute));
                renumbering.add(kind, before, requireNonNull(own.get(kind.name())));
            }
        }
        kinds.values().forEach(this::keepLostOwner);
    }

    /** Where the relation that owned a kind is gone, a new reference to the owner's class takes its place. */
    private void keepLostOwner(KindModel kind) {
        StoredKind before = stored.get(kind.name());
        if (before == null
                || relations.stream()
                        .anyMatch(relation -> relation.old().sort() == Notes.Sort.CHILDREN
                                ? relation.targetKind().equals(kind.name())
                                : relation.old().sort() == Notes.Sort.PARENT
                                        && relation.holder().name().equals(kind.name()))) {
            return;
        }
        List<OldRelations.Relation> heirs = new ArrayList<>();
        Notes.attributes(kind).forEach((name, attribute) -> {
            ClassModel target = attribute.target();
            if (target != null
                    && name.equals(attribute.property())
                    && attribute.plural() == null
                    && attribute.is(Attribute.Trait.INSERTABLE)
                    && before.schema().owners().contains(target.kind().name())
                    && !target.kind().name().equals(kind.ownerKind())
                    && before.note(name, requireNonNull(own.get(kind.name()))) == null) {
                heirs.add(new OldRelations.Relation(
                        before, name, attribute, new Notes.Note(Notes.Sort.PARENT, List.of())));
            }
        });
        if (heirs.size() > 1) {
            throw new PersistenceException(
                    "%s loses its owner, and any of %s could take that place. Add the others after the move."
                            .formatted(kind, heirs));
        }
        relations.addAll(heirs);
    }

    private void compare(KindModel kind, StoredKind before, String name, Attribute attribute) {
        Notes.Note note = before.note(name, requireNonNull(own.get(kind.name())));
        Notes.Note now = Notes.Note.of(attribute);
        if (note == null && now.sort() == Notes.Sort.PARENT && before.schema().keyRule() == null) {
            // No mapping wrote these entities, and a property is where the native API keeps a relation.
            note = new Notes.Note(Notes.Sort.PROPERTY, List.of());
        }
        if (note == null || !note.sort().isRelation() || !now.sort().isRelation()) {
            return;
        }
        boolean relinked = Differences.isRelinked(note, now);
        Plural plural = attribute.plural();
        boolean losesOrder = plural != null
                && (plural.shape() == Plural.Shape.LIST || plural.hasEntries())
                && (note.sort() == Notes.Sort.PROPERTY || now.sort() == Notes.Sort.PROPERTY);
        if (relinked && (losesOrder || (name + note.details() + now.details()).contains("."))) {
            throw new PersistenceException(
                    "%s.%s lies in an embeddable, or has positions or map keys in a join table. Add the new relation under another name, and fill it with Datastore.rewrite."
                            .formatted(kind, name));
        }
        if (relinked
                || (attribute.is(Attribute.Trait.PLACES_TARGETS)
                        && now.sort() == Notes.Sort.PROPERTY
                        && !name.contains("."))) {
            relations.add(new OldRelations.Relation(before, name, attribute, note));
        }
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

    /** The stored key that has the identity of a new one, if there may be one. */
    @Nullable
    Key occupantOf(Key key) {
        return stored.containsKey(key.kind()) ? old.resolve(identityOf(key)) : null;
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
        entity.properties()
                .forEach((name, value) -> builder.set(name, converted(name, value, entity), entity.isIndexed(name)));
        ClassModel type = classOf(entity);
        if (type == null) {
            return builder.build();
        }
        if (type.superclass() == null) {
            builder.remove(KindModel.CLASS_PROPERTY);
        } else {
            builder.set(KindModel.CLASS_PROPERTY, type.storedName());
        }
        keepOldId(entity, type, builder);
        relations.forEach(relation -> dropOldLink(relation, entity, builder));
        relations.forEach(relation -> addNewLink(relation, entity, type, builder));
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
        String name = before.schema().notes().get(Notes.ID_ATTRIBUTE);
        for (Attribute attribute : type.attributes()) {
            if (name != null && name.equals(attribute.property()) && !entity.has(name)) {
                builder.set(
                        name,
                        before.ids(type.kind()).partsOf(entity.key()).get(0),
                        attribute.is(Attribute.Trait.INDEXED));
            }
        }
    }

    private void dropOldLink(OldRelations.Relation relation, Entity entity, Entity.Builder builder) {
        Notes.Sort before = relation.old().sort();
        if (before == Notes.Sort.PROPERTY
                && relation.attribute().property() == null
                && entity.key().kind().equals(relation.holder().name())) {
            builder.remove(relation.name());
        }
        if (before == Notes.Sort.REFERRERS
                && entity.key().kind().equals(relation.targetKind())
                && old.pathInTargets(relation).startsWith("$")) {
            builder.remove(old.pathInTargets(relation));
        }
    }

    private void addNewLink(OldRelations.Relation relation, Entity entity, ClassModel type, Entity.Builder builder) {
        Attribute attribute = relation.attribute();
        if (attribute.property() != null
                && relation.old().sort() != Notes.Sort.PROPERTY
                && type.attributes().contains(attribute)) {
            setLink(builder, relation.name(), attribute, old.targetsOf(relation, entity), entity);
        }
        if (attribute.link() instanceof Link.Referrers referrers && type.isA(requireNonNull(attribute.target()))) {
            setLink(
                    builder,
                    referrers.path(),
                    type.attribute(referrers.path()),
                    old.holdersOf(relation, entity),
                    entity);
        }
    }

    /** @param attribute null for the property that a one-way collection keeps in its elements */
    private void setLink(
            Entity.Builder builder, String property, @Nullable Attribute attribute, List<Key> targets, Entity entity) {
        List<Key> references =
                targets.stream().map(target -> identityOf(newKey(target, null))).toList();
        builder.set(
                property,
                attribute != null && attribute.plural() != null ? references : single(references, entity, property),
                attribute == null || attribute.is(Attribute.Trait.INDEXED));
    }

    private static @Nullable Key single(Collection<Key> keys, Entity entity, String role) {
        if (keys.size() > 1) {
            throw new PersistenceException("%s has %s as its %s, and can now have only one. Remove the others."
                    .formatted(entity.key(), keys, role));
        }
        return keys.stream().findFirst().orElse(null);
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
        Key owner = ownerOf(entity, type, before);
        return ids.of(entity, type.kind(), before)
                .inNamespace(key.namespace())
                .withParent(owner == null ? null : newKey(owner, null));
    }

    private @Nullable Key ownerOf(Entity entity, ClassModel type, StoredKind before) {
        KindModel kind = type.kind();
        Set<Key> owners = new LinkedHashSet<>();
        for (OldRelations.Relation relation : relations) {
            Attribute attribute = relation.attribute();
            if (attribute.link() instanceof Link.Parent) {
                boolean has = type.attributes().contains(attribute)
                        || kind.root().idAttributes().contains(attribute);
                owners.addAll(has ? old.targetsOf(relation, entity) : List.of());
            } else if (relation.targetKind().equals(kind.name())
                    && relation.holder().name().equals(kind.ownerKind())
                    && (attribute.link() instanceof Link.Children
                            || (attribute.property() != null && attribute.is(Attribute.Trait.PLACES_TARGETS)))) {
                owners.addAll(old.holdersOf(relation, entity));
            }
        }
        Key parent = entity.key().parent();
        if (!owners.isEmpty() || parent == null) {
            return single(owners, entity, "owner");
        }
        // A key that is its own id may lie under anything; any other lies under its owner alone.
        boolean free = kind.ids().form() == IdScheme.Form.KEY
                && !before.schema().owners().contains(parent.kind());
        return free || newKey(parent, null).kind().equals(kind.ownerKind()) ? parent : null;
    }
}
