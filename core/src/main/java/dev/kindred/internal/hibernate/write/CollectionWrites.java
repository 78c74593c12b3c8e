package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.load.CollectionContents;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.mapping.Mapping.CollectionBinding;
import dev.kindred.internal.hibernate.session.BeforeImage;
import dev.kindred.internal.hibernate.session.CollectionUse;
import dev.kindred.internal.hibernate.session.Elements;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.StoredElement;
import dev.kindred.internal.hibernate.session.StoredForms;
import dev.kindred.internal.hibernate.session.Watched;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnRules;
import dev.kindred.internal.model.FittedElements;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ReadOnlyElementColumn;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.RequiredValues;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.hibernate.TransientObjectException;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.CollectionEntry;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.collection.CollectionPersister;
import org.jspecify.annotations.Nullable;

/**
 * Writes one collection. One that its owner keeps is a single list property, which is replaced whole: the elements that a
 * query left out, and the properties that this version does not know, are carried over from the stored list. One that its
 * elements keep is written as the link and the position in each element that has changed. Collections are written in any
 * order, so an element is unlinked only while it still names this owner.
 */
public final class CollectionWrites {
    private final SharedSessionContractImplementor session;
    private final CollectionBinding binding;
    private final Attribute attribute;
    private final Plural plural;
    private final StoredForms forms;
    private final Object collectionKey;
    private final Key owner;
    private final @Nullable EntityEntry ownerEntry;

    public CollectionWrites(CollectionPersister persister, Object key, SharedSessionContractImplementor session) {
        Mapping mapping = SessionWork.mapping(session);
        PersistenceContext context = session.getPersistenceContextInternal();
        this.session = session;
        this.collectionKey = key;
        this.binding = mapping.collection(persister.getRole());
        this.attribute = binding.attribute();
        this.plural = binding.plural();
        this.forms = StoredForms.of(session);
        boolean byId = persister.getCollectionType().useLHSPrimaryKey();
        Object instance = byId
                ? context.getEntity(
                        session.generateEntityKey(key, binding.owner().persister()))
                : context.getCollection(session.generateCollectionKey(persister, key))
                        .getOwner();
        this.ownerEntry = instance == null ? null : context.getEntry(instance);
        this.owner = byId
                ? binding.owner().reference(key)
                : forms.reference(binding.owner().model(), instance);
    }

    /** Makes the store agree with a loaded collection. */
    public void write(PersistentCollection<?> collection) {
        SessionWork.of(session).write(work -> {
            if (attribute.property() != null) {
                if (!binding.persister().isRowInsertEnabled()) {
                    return;
                }
                store(
                        work,
                        collection,
                        before -> CollectionContents.withFilteredOut(
                                attribute,
                                storedList(collection, before),
                                BeforeImage.filteredOut(ownerEntry, attribute)));
            } else if (writesToElements()) {
                relink(
                        work,
                        collection,
                        isBeingUpdated(collection)
                                ? references(Elements.of(collection.getStoredSnapshot()))
                                : List.of());
            }
        });
    }

    /** Links what was added to a collection that was never loaded. */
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

    private boolean isBeingUpdated(@Nullable PersistentCollection<?> collection) {
        CollectionEntry entry = collection == null || session.isStateless()
                ? null
                : session.getPersistenceContextInternal().getCollectionEntry(collection);
        return entry != null && entry.isDoupdate();
    }

    public void clear() {
        PersistentCollection<?> collection = session.getPersistenceContextInternal()
                .getCollection(session.generateCollectionKey(binding.persister(), collectionKey));
        if (isBeingUpdated(collection) && !collection.empty()) {
            // Hibernate rewrites a bag by removing and recreating it, and recreating does the whole job.
            return;
        }
        boolean ownerIsDeleted = ownerEntry != null
                && ownerEntry.getStatus().isDeletedOrGone()
                && !outlivesRemoval(SessionWork.mapping(session)
                        .of(ownerEntry.getPersister())
                        .model());
        SessionWork.of(session).write(work -> {
            if (attribute.property() != null) {
                Entity current =
                        ownerIsDeleted || !binding.persister().isRowDeleteEnabled() ? null : work.current(owner);
                if (current != null) {
                    List<StoredElement> hidden = BeforeImage.filteredOut(ownerEntry, attribute);
                    // With a filter enabled, Hibernate deletes only the rows that it has loaded, and does not come
                    // here.
                    hidden.clear();
                    hidden.addAll(new ClearedRows(session, work, binding, owner).left(current));
                    store(
                            work,
                            null,
                            before -> CollectionContents.withFilteredOut(attribute, new ArrayList<>(), hidden));
                }
            } else if (attribute.is(Attribute.Trait.PLACES_TARGETS)
                    && !(ownerIsDeleted && holdsOnlyDeleted(collection))) {
                // A child that Hibernate does not delete must leave its owner first, or it would go with it.
                members(work).stream().filter(member -> !isDeleted(member)).forEach(member -> unlink(work, member));
            }
        });
    }

    private boolean outlivesRemoval(ClassModel type) {
        return SessionWork.mapping(session).sql().outlivesRemoval(type);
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

    private List<@Nullable Object> storedList(PersistentCollection<?> collection, List<?> before) {
        UnknownProperties keeping = new UnknownProperties(binding, owner, session);
        if (plural.hasEntries()) {
            return keeping.entries(collection, before);
        }
        // What a query left out of a list stays in it as it is, so no other element stands for that.
        Set<@Nullable Object> leftOut = new HashSet<>();
        if (plural.shape() != Plural.Shape.SET) {
            BeforeImage.filteredOut(ownerEntry, attribute).forEach(item -> leftOut.add(item.value()));
        }
        List<@Nullable Object> list = keeping.elements(
                collection,
                leftOut.isEmpty()
                        ? before
                        : before.stream()
                                .map(held -> leftOut.contains(held) ? null : held)
                                .toList());
        while (!list.isEmpty() && list.get(list.size() - 1) == null) {
            list.remove(list.size() - 1);
        }
        return list;
    }

    /** @param replacing gives the list to store, from the one that it replaces */
    private void store(
            UnitOfWork work,
            @Nullable PersistentCollection<?> collection,
            Function<List<?>, List<@Nullable Object>> replacing) {
        Entity current = work.current(owner);
        if (current == null) {
            throw new OptimisticLockException(owner + " was deleted by another transaction.");
        }
        KindModel kind = binding.owner().model().kind();
        List<?> before = listIn(current);
        // A lock may have brought others' changes into view since a collection was loaded that has only been added to.
        CollectionUse behind = collection instanceof Watched watched
                        && watched.use().isUnread()
                        && !watched.use().added().isEmpty()
                        && !work.mayHaveQueried(attribute)
                        && BeforeImage.isOutdated(ownerEntry, work)
                ? watched.use()
                : null;
        // Hibernate replaces a collection by emptying it first.
        List<?> replaced = behind != null
                ? listIn(requireNonNull(BeforeImage.by(ownerEntry)))
                : before.isEmpty() ? listIn(work.original(kind, current)) : before;
        List<@Nullable Object> list = FittedElements.of(attribute, replacing.apply(replaced), replaced);
        for (ReadOnlyElementColumn mirror : SessionWork.mapping(session).elementMirrors(attribute)) {
            list = ReadOnlyParts.fill(binding, mirror, owner, list, replaced);
        }
        if (binding.twin() != null && !list.isEmpty()) {
            throw new PersistenceException(
                    "%s and %s map one table, but would share no data. Keep one of them, or give each a table of its own."
                            .formatted(binding.persister().getRole(), binding.twin()));
        }
        if (attribute.value() instanceof ValueModel.Embedded embedded) {
            for (Object item : list) {
                Object element = elementOf(item);
                if (element instanceof EmbeddedEntity values) {
                    RequiredValues.check(
                            binding.owner().model(), current, values, embedded.attributes(), attribute + ".");
                }
            }
        }
        if (attribute.is(Attribute.Trait.DISTINCT_ELEMENTS)) {
            requireDistinct(list);
        }
        List<?> stored = list;
        if (behind == null) {
            BeforeImage.requireUnchanged(ownerEntry, work, kind, binding.path(), current);
        } else if (!replaced.equals(before)) {
            stored = new AddedElements(requireNonNull(collection), work, session).mergedList(replaced, list, before);
            if (stored == null) {
                throw new ConflictException(current.key());
            }
            behind.noteBehind(current.key());
        }
        if (!before.equals(stored)) {
            work.update(owner, SessionWork.mapping(session).sql().withList(current, binding, stored));
        }
        BeforeImage.set(ownerEntry, binding.path(), list);
    }

    private List<?> listIn(Entity entity) {
        return Attribute.elementsOf(
                Attribute.read(binding.path(), binding.owner().model().kind(), entity, entity));
    }

    private void requireDistinct(List<@Nullable Object> list) {
        Set<Object> seen = new HashSet<>();
        for (Object item : list) {
            Object element = elementOf(item);
            if (element != null && !seen.add(ElementMatcher.knownValues(attribute.value(), element))) {
                throw new ConstraintException(
                        ConstraintException.Rule.UNIQUE,
                        owner,
                        "%s of %s holds an element twice, against its unique constraint. Remove one."
                                .formatted(attribute, owner));
            }
        }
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
                        .reached(work.relatedBeforeChanges(
                                attribute, binding.owner().model().kind(), owner))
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

    private @Nullable Object elementOf(@Nullable Object item) {
        return plural.hasEntries() && item instanceof EmbeddedEntity entry ? entry.get(Plural.ENTRY_VALUE) : item;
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
