package dev.kindred.internal.hibernate.write;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.AttributeValues;
import dev.kindred.internal.hibernate.session.CollectionUse;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.Watched;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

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
    private record OwnerChange(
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

    /**
     * For a statement that has locked some entities, and is to work on their latest values. Where the transaction has done nothing
     * to one but add to it, the additions are laid over what is stored now. Says whether there was such an entity.
     */
    public static boolean layOverLatest(Set<Key> locked, UnitOfWork work, SharedSessionContractImplementor session) {
        Additions additions = new Additions(work, session);
        boolean any = false;
        for (OwnerChange holder :
                additions.holdersOf(SessionWork.of(session).collections().addedTo())) {
            any |= locked.contains(holder.reference) && holder.after.version() == 0 && additions.layOverLatest(holder);
        }
        return any;
    }

    private boolean layOverLatest(OwnerChange holder) {
        Entity stored = work.stored(holder.after.key()).orElse(null);
        Function<Entity, @Nullable Object> rest = withoutUnreadLists(holder);
        Entity merged = stored != null
                        && stored.version() != holder.before.version()
                        && Objects.equals(rest.apply(holder.before), rest.apply(holder.after))
                ? withAllAdditions(holder, stored, stored)
                : null;
        if (merged == null) {
            return false;
        }
        holder.addedTo.forEach(collection -> use(collection).noteBehind(holder.after.key()));
        replace(holder, merged);
        return true;
    }

    private void commit(List<PersistentCollection<?>> collections) {
        work.completed();
        collections.forEach(collection -> use(collection).requireUnreadIfBehind());
        List<OwnerChange> holders = holdersOf(collections);
        if (work.settings().mode().seesOwnWrites()) {
            unreadByOwner(collections).keySet().forEach(this::unguardChildren);
        }
        // An owner that is locked already cannot change, but its children may have been read before that.
        List<OwnerChange> unlocked = holders.stream()
                .filter(holder -> !work.holdsLock(holder.reference))
                .toList();
        for (int attempt = 1; attempt < ATTEMPTS && !holders.isEmpty(); attempt++) {
            ConflictException conflict = work.completed().guards().tryCommit().orElse(null);
            if (conflict == null) {
                return;
            }
            Key contested = conflict.key().inNamespace("");
            if (holders.stream().noneMatch(holder -> holder.after.key().equals(contested))) {
                throw conflict;
            }
            work.locks().lock(holders.stream().map(OwnerChange::reference).toList(), LockRequest.EXCLUSIVE);
            if (!unlocked.stream().allMatch(this::catchUp) || !holders.stream().allMatch(this::catchUpWithChildren)) {
                throw conflict;
            }
        }
        work.commit();
    }

    private static Map<Object, List<PersistentCollection<?>>> unreadByOwner(List<PersistentCollection<?>> collections) {
        IdentityHashMap<Object, List<PersistentCollection<?>>> byOwner = new IdentityHashMap<>();
        for (PersistentCollection<?> collection : collections) {
            if (use(collection).isUnread() && collection.getRole() != null && collection.getOwner() != null) {
                byOwner.computeIfAbsent(collection.getOwner(), unused -> new ArrayList<>())
                        .add(collection);
            }
        }
        return byOwner;
    }

    private List<OwnerChange> holdersOf(List<PersistentCollection<?>> collections) {
        if (!work.settings().mode().seesOwnWrites()) {
            return List.of();
        }
        List<OwnerChange> holders = new ArrayList<>();
        unreadByOwner(collections).forEach((instance, addedTo) -> {
            EntityEntry entry = session.getPersistenceContextInternal().getEntry(instance);
            if (entry == null || entry.getStatus().isDeletedOrGone()) {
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
                holders.add(new OwnerChange(instance, reference, before, after, addedTo));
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
    private boolean catchUp(OwnerChange holder) {
        Entity stored = work.stored(holder.after.key()).orElse(null);
        Function<Entity, @Nullable Object> rest = withoutUnreadLists(holder);
        Entity merged = stored != null
                        && Objects.equals(rest.apply(holder.before), rest.apply(stored))
                        && !work.transaction().guards().hasMissedChange(stored.key(), rest)
                ? withAllAdditions(holder, stored, holder.after)
                : null;
        if (merged != null && holder.after.version() == 0) {
            replace(holder, merged);
        }
        return merged != null;
    }

    private boolean catchUpWithChildren(OwnerChange holder) {
        return holder.addedTo.stream()
                .allMatch(collection ->
                        new AddedElements(collection, work, session).catchUpWithChildren(holder.after.key()));
    }

    private List<Attribute> pathOf(PersistentCollection<?> collection) {
        return mapping.collection(collection.getRole()).path();
    }

    /** Gives the properties of an owner that the application may have relied on. */
    private Function<Entity, @Nullable Object> withoutUnreadLists(OwnerChange holder) {
        List<PersistentCollection<?>> unread = unreadLists(holder.instance);
        return owner -> {
            Entity rest = owner;
            for (PersistentCollection<?> collection : unread) {
                rest = PropertyPaths.with(rest, pathOf(collection), null);
            }
            return rest.properties();
        };
    }

    /** One state of an owner, with the stored lists and this transaction's additions to them; null if they clash. */
    private @Nullable Entity withAllAdditions(OwnerChange holder, Entity stored, Entity owner) {
        Entity merged = owner;
        for (PersistentCollection<?> collection : unreadLists(holder.instance)) {
            List<Attribute> path = pathOf(collection);
            List<?> list = new AddedElements(collection, work, session)
                    .mergedList(listIn(holder.before, path), listIn(holder.after, path), listIn(stored, path));
            if (list == null) {
                return null;
            }
            merged = PropertyPaths.with(merged, path, list.isEmpty() ? null : list);
        }
        return merged;
    }

    private void replace(OwnerChange holder, Entity merged) {
        work.transaction().guards().forget(holder.after.key());
        work.update(holder.reference, merged);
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
