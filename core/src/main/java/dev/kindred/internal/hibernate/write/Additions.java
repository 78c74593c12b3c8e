package dev.kindred.internal.hibernate.write;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.AttributeValues;
import dev.kindred.internal.hibernate.session.BeforeImage;
import dev.kindred.internal.hibernate.session.CollectionUse;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.Watched;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/**
 * Commits a transaction that has added to collections without reading them, so that its additions commute with those of
 * others. It first tries as it is. After a conflict on an owner it takes the owners' locks, lays its additions over what is
 * stored by then, and tries again. The conflict stands if anything else of an owner has changed, or the very element.
 */
public final class Additions {
    /** With the owners locked, only a change to an element that exists can make an attempt fail again. */
    private static final int ATTEMPTS = 5;

    private final SharedSessionContractImplementor session;
    private final UnitOfWork work;
    private final Mapping mapping;

    /** An owner as the transaction found it, and as it leaves it. */
    private record Holder(
            Object instance, Key reference, Entity before, Entity after, List<PersistentCollection<?>> addedTo) {}

    private Additions(UnitOfWork work, SharedSessionContractImplementor session) {
        this.session = session;
        this.work = work;
        this.mapping = SessionWork.mapping(session);
    }

    public static void commit(
            List<PersistentCollection<?>> collections, UnitOfWork work, SharedSessionContractImplementor session) {
        try (work) {
            new Additions(work, session).commit(collections);
        }
    }

    private void commit(List<PersistentCollection<?>> collections) {
        work.completed();
        List<Holder> holders = work.settings().mode().seesOwnWrites() ? holdersOf(collections) : List.of();
        for (int attempt = 1; attempt < ATTEMPTS && !holders.isEmpty(); attempt++) {
            ConflictException conflict = work.completed().guards().tryCommit().orElse(null);
            if (conflict == null) {
                return;
            }
            Key contested = conflict.key().inNamespace("");
            if (holders.stream().noneMatch(holder -> holder.after.key().equals(contested))) {
                throw conflict;
            }
            work.locks().lock(holders.stream().map(Holder::reference).toList(), LockRequest.EXCLUSIVE);
            if (!holders.stream().allMatch(this::catchUp)) {
                throw conflict;
            }
        }
        work.commit();
    }

    private List<Holder> holdersOf(List<PersistentCollection<?>> collections) {
        IdentityHashMap<Object, List<PersistentCollection<?>>> byOwner = new IdentityHashMap<>();
        for (PersistentCollection<?> collection : collections) {
            if (use(collection).isUnread() && collection.getRole() != null && collection.getOwner() != null) {
                byOwner.computeIfAbsent(collection.getOwner(), unused -> new ArrayList<>())
                        .add(collection);
            }
        }
        List<Holder> holders = new ArrayList<>();
        byOwner.forEach((instance, addedTo) -> {
            unguardChildren(instance);
            EntityEntry entry = session.getPersistenceContextInternal().getEntry(instance);
            if (entry == null || entry.getStatus().isDeletedOrGone() || BeforeImage.isOutdated(entry, work)) {
                return;
            }
            ClassBinding binding = mapping.of(entry.getPersister());
            Key reference = binding.reference(entry.getId());
            Entity after = work.at(Isolation.READ_COMMITTED, () -> work.current(reference));
            Entity before = after == null ? null : work.original(binding.model().kind(), after);
            if (after != null
                    && before != null
                    && before.version() != 0
                    && before.key().equals(after.key())
                    && (after.version() == 0 || work.transaction().isolation() != Isolation.READ_COMMITTED)) {
                holders.add(new Holder(instance, reference, before, after, addedTo));
            }
        });
        return holders;
    }

    /** Children that were loaded unread need no guard, unless one of them could be the same as an added one. */
    private void unguardChildren(Object owner) {
        AttributeValues.of(
                        mapping,
                        session,
                        owner,
                        attribute -> attribute.plural() != null && attribute.property() == null)
                .forEach(value -> {
                    if (value instanceof Watched watched
                            && value instanceof PersistentCollection<?> collection
                            && watched.use().isUnread()
                            && collection.getRole() != null
                            && !new AddedElements(collection, work, session).canClash()) {
                        SessionWork.of(session).collections().unguard(watched);
                    }
                });
    }

    private static CollectionUse use(PersistentCollection<?> collection) {
        return ((Watched) collection).use();
    }

    /** Moves the transaction's view of a locked owner up to what is stored, or gives false if it relied on what has changed. */
    private boolean catchUp(Holder holder) {
        Entity stored = work.stored(holder.after.key()).orElse(null);
        if (stored == null) {
            return false;
        }
        Entity merged = holder.after;
        Entity restBefore = holder.before;
        Entity restStored = stored;
        for (PersistentCollection<?> collection : unreadLists(holder.instance)) {
            List<Attribute> path = mapping.collection(collection.getRole()).path();
            List<?> list = new AddedElements(collection, work, session)
                    .mergedList(listIn(holder.before, path), listIn(holder.after, path), listIn(stored, path));
            if (list == null) {
                return false;
            }
            merged = PropertyPaths.with(merged, path, list.isEmpty() ? null : list);
            restBefore = PropertyPaths.with(restBefore, path, null);
            restStored = PropertyPaths.with(restStored, path, null);
        }
        if (!restBefore.properties().equals(restStored.properties())) {
            return false;
        }
        if (holder.after.version() == 0) {
            work.transaction().guards().forget(stored.key());
            work.update(holder.reference, merged);
        }
        return holder.addedTo.stream()
                .allMatch(collection ->
                        new AddedElements(collection, work, session).catchUpWithChildren(holder.after.key()));
    }

    /** The collections that are stored in an owner, and that neither the application nor a query has looked into. */
    private List<PersistentCollection<?>> unreadLists(Object owner) {
        return AttributeValues.of(
                        mapping,
                        session,
                        owner,
                        attribute -> attribute.plural() != null
                                && attribute.property() != null
                                && !work.mayHaveQueried(attribute))
                .filter(value -> value instanceof PersistentCollection<?> collection
                        && collection.getRole() != null
                        && (collection instanceof Watched watched
                                ? watched.use().isUnread()
                                : !collection.wasInitialized()))
                .<PersistentCollection<?>>map(value -> (PersistentCollection<?>) value)
                .toList();
    }

    private static List<?> listIn(Entity owner, List<Attribute> path) {
        return Attribute.elementsOf(PropertyPaths.held(owner, path));
    }
}
