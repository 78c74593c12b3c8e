package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.internal.table.IdForm;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnMapping;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Relocation} that concerns relations. It follows each one that changes its place through the
 * stored entities, to find an entity's new owner and the links that it loses and gains.
 */
final class Relinking {
    private final Map<String, KindSchema> own;
    private final Map<String, StoredKind> stored;
    private final OldRelations old;
    private final UnaryOperator<Key> newKeys;
    private final UnaryOperator<Key> newReferences;
    private final List<OldRelations.OldRelation> relations = new ArrayList<>();

    /**
     * @param newKeys gives the new key for a stored one
     * @param newReferences gives what other entities will hold to refer to it
     */
    Relinking(
            Map<String, KindSchema> own,
            Map<String, StoredKind> stored,
            OldRelations old,
            UnaryOperator<Key> newKeys,
            UnaryOperator<Key> newReferences) {
        this.own = own;
        this.stored = stored;
        this.old = old;
        this.newKeys = newKeys;
        this.newReferences = newReferences;
    }

    void add(KindModel kind, StoredKind before, AttributeRenames renamed) {
        AttributePaths.attributes(kind).forEach((name, attribute) -> compare(kind, before, renamed, name, attribute));
    }

    /** Replaces the links that a stored entity keeps by those that it is to keep. */
    void relink(Entity entity, ClassModel type, Entity.Builder builder) {
        relations.forEach(relation -> dropOldLink(relation, entity, builder));
        relations.forEach(relation -> addNewLink(relation, entity, type, builder));
    }

    /** Where the relation that owned a kind is gone, a new reference to the owner's class takes its place. It comes after all kinds are added. */
    void keepLostOwner(KindModel kind) {
        StoredKind before = stored.get(kind.name());
        if (before == null
                || relations.stream()
                        .anyMatch(relation -> relation.old().storage() == AttributeLayout.Storage.CHILDREN
                                ? relation.targetKind().equals(kind.name())
                                : relation.old().storage() == AttributeLayout.Storage.PARENT
                                        && relation.holder().name().equals(kind.name()))) {
            return;
        }
        List<OldRelations.OldRelation> heirs = new ArrayList<>();
        AttributePaths.attributes(kind).forEach((name, attribute) -> {
            ClassModel target = attribute.target();
            if (target != null
                    && name.equals(attribute.property())
                    && attribute.plural() == null
                    && attribute.is(Attribute.Trait.INSERTABLE)
                    && before.schema().owners().contains(target.kind().name())
                    && !target.kind().name().equals(kind.ownerKind())
                    && before.layoutOf(name, requireNonNull(own.get(kind.name()))) == null) {
                heirs.add(new OldRelations.OldRelation(
                        before, name, attribute, new AttributeLayout(AttributeLayout.Storage.PARENT, List.of())));
            }
        });
        if (heirs.size() > 1) {
            throw new PersistenceException(
                    "%s loses its owner, and any of %s could take that place. Add the others after the move."
                            .formatted(kind, heirs));
        }
        relations.addAll(heirs);
    }

    private void compare(
            KindModel kind, StoredKind before, AttributeRenames renamed, String name, Attribute attribute) {
        AttributeLayout note = before.layoutOf(name, requireNonNull(own.get(kind.name())));
        AttributeLayout now = AttributeLayout.of(attribute);
        if (note == null
                && now.storage() == AttributeLayout.Storage.PARENT
                && (before.schema().keyRule() == null
                        || before.relational()
                                .allColumns()
                                .anyMatch(column -> column.path().equals(name)
                                        && column.content() == ColumnMapping.Content.REFERENCE))) {
            // The native API keeps a relation in a property, and so does a one-way collection of the owner's.
            note = new AttributeLayout(AttributeLayout.Storage.PROPERTY, List.of());
        }
        if (note == null || !note.storage().isRelation() || !now.storage().isRelation()) {
            return;
        }
        boolean relinked = note.isRelinkedAs(now);
        Plural plural = attribute.plural();
        boolean losesOrder = plural != null
                && (plural.shape() == Plural.Shape.LIST || plural.hasEntries())
                && (note.storage() == AttributeLayout.Storage.PROPERTY
                        || now.storage() == AttributeLayout.Storage.PROPERTY);
        if (relinked && (losesOrder || (name + note.details() + now.details()).contains("."))) {
            throw new PersistenceException(
                    "%s.%s lies in an embeddable, or has positions or map keys in a join table. Add the new relation under another name, and fill it with Datastore.rewrite."
                            .formatted(kind, name));
        }
        if (relinked
                || (attribute.is(Attribute.Trait.PLACES_TARGETS)
                        && now.storage() == AttributeLayout.Storage.PROPERTY
                        && !name.contains(".")
                        && !renamed.moves(name))) {
            relations.add(new OldRelations.OldRelation(before, name, attribute, note));
        }
    }

    private void dropOldLink(OldRelations.OldRelation relation, Entity entity, Entity.Builder builder) {
        AttributeLayout.Storage before = relation.old().storage();
        if (before == AttributeLayout.Storage.PROPERTY
                && relation.attribute().property() == null
                && entity.key().kind().equals(relation.holder().name())) {
            builder.remove(relation.name());
        }
        if (before == AttributeLayout.Storage.REFERRERS
                && entity.key().kind().equals(relation.targetKind())
                && old.pathInTargets(relation).startsWith("$")) {
            builder.remove(old.pathInTargets(relation));
        }
    }

    private void addNewLink(OldRelations.OldRelation relation, Entity entity, ClassModel type, Entity.Builder builder) {
        Attribute attribute = relation.attribute();
        if (attribute.property() != null
                && relation.old().storage() != AttributeLayout.Storage.PROPERTY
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
                targets.stream().map(target -> newReferences.apply(target)).toList();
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

    /** The stored key of the entity that is to own one. */
    @Nullable
    Key ownerOf(Entity entity, ClassModel type, StoredKind before) {
        KindModel kind = type.kind();
        Set<Key> owners = new LinkedHashSet<>();
        for (OldRelations.OldRelation relation : relations) {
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
        boolean free =
                kind.ids().form() == IdForm.KEY && !before.schema().owners().contains(parent.kind());
        return free || newKeys.apply(parent).kind().equals(kind.ownerKind()) ? parent : null;
    }
}
