package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.Mapping.CollectionBinding;
import dev.kindred.internal.hibernate.session.Elements;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.StoredForms;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ColumnRules;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.work.RelatedEntities;
import dev.kindred.internal.work.UnitOfWork;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hibernate.TransientObjectException;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/**
 * Writes a collection that its elements keep, as the link and the position in each element that has changed. Collections are written
 * in any order, so an element is unlinked only while it still names this owner.
 */
final class LinkWrites extends CollectionWrites {
    private final StoredForms forms;

    LinkWrites(CollectionBinding binding, Object key, SharedSessionContractImplementor session) {
        super(binding, key, session);
        this.forms = StoredForms.of(session);
    }

    @Override
    void write(UnitOfWork work, PersistentCollection<?> collection) {
        if (writesToElements()) {
            relink(
                    work,
                    collection,
                    isBeingUpdated(collection) ? references(Elements.of(collection.getStoredSnapshot())) : List.of());
        }
    }

    @Override
    void clear(UnitOfWork work, @Nullable PersistentCollection<?> collection, boolean ownerIsDeleted) {
        if (attribute.is(Attribute.Trait.PLACES_TARGETS) && !(ownerIsDeleted && holdsOnlyDeleted(collection))) {
            // A child that Hibernate does not delete must leave its owner first, or it would go with it.
            members(work).stream().filter(member -> !isDeleted(member)).forEach(member -> unlink(work, member));
        }
    }

    @Override
    public void writeQueued(PersistentCollection<?> collection) {
        if (collection.hasQueuedOperations() && writesToElements()) {
            SessionWork.of(session).write(work -> {
                List<@Nullable Object> queued = Elements.queued(collection);
                if (queued.contains(null)) {
                    // The queue holds more than additions, such as a clear(), and loading applies it.
                    List<Key> before = members(work);
                    collection.forceInitialization();
                    relink(work, collection, before);
                    return;
                }
                List<Key> added = references(queued);
                long position = plural.shape() != Plural.Shape.LIST
                        ? 0
                        : members(work).stream()
                                .filter(member -> !added.contains(member))
                                .count();
                for (Key element : added) {
                    link(work, element, stored(position++));
                }
            });
        }
    }

    private boolean holdsOnlyDeleted(@Nullable PersistentCollection<?> collection) {
        return collection != null
                && collection.wasInitialized()
                && references(Elements.of(collection.getStoredSnapshot())).stream()
                        .allMatch(this::isDeleted);
    }

    private boolean isDeleted(Key element) {
        return Deletes.isScheduled(requireNonNull(attribute.target()), element, session);
    }

    private Key referenceTo(Object element) {
        return forms.reference(requireNonNull(attribute.target()), element);
    }

    private List<Key> references(Collection<?> elements) {
        return elements.stream().filter(Objects::nonNull).map(this::referenceTo).toList();
    }

    private List<Key> members(UnitOfWork work) {
        KindModel kind = requireNonNull(attribute.target()).kind();
        return new ClearedRows(session, work, binding, owner)
                        .reached(RelatedEntities.beforeChanges(
                                work, attribute, binding.owner().model().kind(), owner))
                        .stream()
                        .map(entity -> kind.referenceTo(entity.key()))
                        .toList();
    }

    private void relink(UnitOfWork work, PersistentCollection<?> collection, List<Key> before) {
        Set<Key> gone = new LinkedHashSet<>(before);
        long position = 0;
        for (Object entry : collection instanceof Map<?, ?> map ? map.entrySet() : Elements.of(collection)) {
            Object element = collection instanceof Map ? ((Map.Entry<?, ?>) entry).getValue() : entry;
            Object key = plural.keyProperty() == null
                    ? null
                    : plural.key() == null
                            ? stored(position)
                            : forms.toStored(plural.key(), ((Map.Entry<?, ?>) entry).getKey());
            position++;
            if (element != null && (!gone.remove(referenceTo(element)) || plural.keyProperty() != null)) {
                link(work, referenceTo(element), key);
            }
        }
        if (attribute.is(Attribute.Trait.PLACES_TARGETS)) {
            gone.forEach(element -> unlink(work, element));
        }
    }

    private boolean writesToElements() {
        return attribute.is(Attribute.Trait.PLACES_TARGETS) || plural.keyProperty() != null;
    }

    private long stored(long position) {
        return position + binding.firstPosition();
    }

    private void link(UnitOfWork work, Key element, @Nullable Object key) {
        if (work.current(element) == null) {
            if (work.hasDeleted(element) || !attribute.is(Attribute.Trait.PLACES_TARGETS)) {
                return;
            }
            throw new TransientObjectException(
                    binding.persister().getRole() + " holds " + element + ", which is not stored. Persist it first.");
        }
        if (attribute.is(Attribute.Trait.PLACES_TARGETS)) {
            setLink(work, element, owner);
        }
        String keyProperty = plural.keyProperty();
        Object held = keyProperty == null
                ? null
                : requireNonNull(work.current(element)).get(keyProperty);
        setProperty(work, element, keyProperty, ColumnRules.of(plural.key()).fit(key, held));
    }

    /** Leaves alone an element that another collection has taken since. */
    private void unlink(UnitOfWork work, Key element) {
        if (!binding.persister().isRowDeleteEnabled() && outlivesRemoval(requireNonNull(attribute.target()))) {
            // Its link cannot be null, and its removal will only mark it.
            return;
        }
        Entity current = work.current(element);
        if (current != null
                && owner.equals(
                        attribute.link() instanceof Link.Referrers referrers
                                ? current.get(referrers.path())
                                : work.ownerOf(element))) {
            setLink(work, element, null);
            setProperty(work, element, plural.keyProperty(), null);
        }
    }

    private void setLink(UnitOfWork work, Key element, @Nullable Key to) {
        String property = attribute.link() instanceof Link.Referrers referrers ? referrers.path() : null;
        setLink(work, element, property, to);
        // Of two collections that write one join column, the second one's link is a copy of the first one's.
        requireNonNull(attribute.target())
                .kind()
                .classOf(requireNonNull(work.current(element)))
                .sharedColumns()
                .forEach((copy, shared) -> {
                    if (copy.target() != null && Objects.equals(copy.property(), property)) {
                        setLink(work, element, shared.into().property(), (Key)
                                shared.value().apply(to));
                    }
                });
    }

    /** @param property null for the link to the element's owner */
    private void setLink(UnitOfWork work, Key element, @Nullable String property, @Nullable Key to) {
        if (property != null) {
            setProperty(work, element, property, to);
        } else {
            work.place(element, to);
        }
    }

    private void setProperty(UnitOfWork work, Key element, @Nullable String name, @Nullable Object value) {
        Entity current = requireNonNull(work.current(element));
        if (name != null && !Objects.equals(current.get(name), value)) {
            work.update(
                    element,
                    current.toBuilder()
                            .set(name, value, !name.equals(plural.keyProperty()))
                            .build());
        }
    }
}
