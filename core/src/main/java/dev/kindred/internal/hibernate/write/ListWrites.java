package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.internal.hibernate.load.CollectionContents;
import dev.kindred.internal.hibernate.mapping.Mapping.CollectionBinding;
import dev.kindred.internal.hibernate.session.BeforeImage;
import dev.kindred.internal.hibernate.session.CollectionUse;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.StoredElement;
import dev.kindred.internal.hibernate.session.Watched;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.FittedElements;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ReadOnlyElementColumn;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.RequiredValues;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/**
 * Writes a collection that its owner keeps. That is a single list property, which is replaced whole: the elements that a query left
 * out, and the properties that this version does not know, are carried over from the stored list.
 */
final class ListWrites extends CollectionWrites {
    ListWrites(CollectionBinding binding, Object key, SharedSessionContractImplementor session) {
        super(binding, key, session);
    }

    @Override
    void write(UnitOfWork work, PersistentCollection<?> collection) {
        if (binding.persister().isRowInsertEnabled()) {
            store(
                    work,
                    collection,
                    before -> CollectionContents.withFilteredOut(
                            attribute, storedList(collection, before), BeforeImage.filteredOut(ownerEntry, attribute)));
        }
    }

    @Override
    void clear(UnitOfWork work, @Nullable PersistentCollection<?> collection, boolean ownerIsDeleted) {
        Entity current = ownerIsDeleted || !binding.persister().isRowDeleteEnabled() ? null : work.current(owner);
        if (current != null) {
            List<StoredElement> hidden = BeforeImage.filteredOut(ownerEntry, attribute);
            // With a filter enabled, Hibernate deletes only the rows that it has loaded, and does not come here.
            hidden.clear();
            hidden.addAll(new ClearedRows(session, work, binding, owner).left(current));
            store(work, null, before -> CollectionContents.withFilteredOut(attribute, new ArrayList<>(), hidden));
        }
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

    private @Nullable Object elementOf(@Nullable Object item) {
        return plural.hasEntries() && item instanceof EmbeddedEntity entry ? entry.get(Plural.ENTRY_VALUE) : item;
    }
}
