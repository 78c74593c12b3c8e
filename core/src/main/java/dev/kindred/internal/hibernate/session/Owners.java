package dev.kindred.internal.hibernate.session;

import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.ManagedEntity;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.MergeContext;
import org.jspecify.annotations.Nullable;

/** Finds the owner of an instance that is being persisted, for an id that must hold the whole key from the start. */
public final class Owners {
    /** The instances that a persist or merge is cascading through, the innermost first. */
    private final Deque<Frame> cascade = new ArrayDeque<>();
    /** What the last search of the session found: the owner of each child that was not managed yet. */
    private final IdentityHashMap<Object, Object> found = new IdentityHashMap<>(4);

    /** For each kind of child, the owner that was found last. Loops go on with that one, or with one after it. */
    private final Map<KindModel, ManagedEntity> lastOwners = new HashMap<>(2);

    private boolean insertsAreDue;
    private boolean checkIsDue;

    /** A merge persists its copies before it links them, so who holds whom shows only in the originals. */
    private static final class Frame {
        final Object original;
        final @Nullable MergeContext copies;

        @Nullable
        Set<Object> children;

        Frame(Object original, @Nullable MergeContext copies) {
            this.original = original;
            this.copies = copies;
        }
    }

    Owners() {}

    /** Programs count on persist itself, and not the next flush, to insert an IDENTITY entity or to refuse a duplicate. */
    public void insertWhenCascadeEnds(KindModel kind) {
        insertsAreDue |= !cascade.isEmpty();
        checkIsDue |= insertsAreDue && kind.hasUniqueValues();
    }

    /** Runs Hibernate's persist or merge of one instance, and notes the way that its cascade takes. */
    public static void within(EventSource session, Object original, @Nullable MergeContext copies, Runnable action) {
        Owners owners = SessionWork.of(session).owners();
        owners.cascade.push(new Frame(original, copies));
        try {
            action.run();
        } finally {
            owners.cascade.pop();
        }
        if (owners.insertsAreDue && owners.cascade.isEmpty()) {
            boolean check = owners.checkIsDue;
            owners.insertsAreDue = false;
            owners.checkIsDue = false;
            if (session.isTransactionInProgress()) {
                session.getActionQueue().executeInserts();
                if (check) {
                    SessionWork.of(session).checkFlushed();
                }
            }
        }
    }

    public @Nullable Key keyOfOwner(Object child, SharedSessionContractImplementor session) {
        Mapping mapping = SessionWork.mapping(session);
        KindModel kind = kindOf(child, mapping, session);
        KindModel ownerKind = kind.ownerKind() == null ? null : mapping.kinds().get(kind.ownerKind());
        Object owner = ownerKind == null
                ? null
                : AttributeValues.of(mapping, session, child, attribute -> attribute.link() instanceof Link.Parent)
                        .findFirst()
                        .orElseGet(() -> holderOf(child, kind, mapping, session));
        if (owner == null || ownerKind == null) {
            return null;
        }
        Key reference = StoredForms.of(session).reference(ownerKind.root(), owner);
        if (!ownerKind.isLocated()) {
            return reference;
        }
        EntityEntry entry = session.getPersistenceContextInternal().getEntry(owner);
        if (entry != null && !entry.isExistsInDatabase()) {
            return reference.withParent(keyOfOwner(owner, session));
        }
        return SessionWork.of(session)
                .read(work -> work.locate(List.of(reference)).getOrDefault(reference, reference));
    }

    private static KindModel kindOf(Object instance, Mapping mapping, SharedSessionContractImplementor session) {
        return mapping.of(session.getEntityPersister(null, instance)).model().kind();
    }

    private @Nullable Object holderOf(
            Object child, KindModel kind, Mapping mapping, SharedSessionContractImplementor session) {
        Object original = child;
        for (Frame frame : cascade) {
            Object managed = frame.copies == null ? frame.original : frame.copies.get(frame.original);
            if (managed == child) {
                original = frame.original;
            } else if (managed != null && Hibernate.isInitialized(frame.original)) {
                if (frame.children == null) {
                    frame.children = Collections.newSetFromMap(new IdentityHashMap<>());
                    childrenOf(Hibernate.unproxy(frame.original), mapping, session)
                            .forEach(frame.children::addAll);
                }
                if (frame.children.contains(original)) {
                    return managed;
                }
            }
        }
        // A child with an attribute for its owner has none if that is null.
        if (!found.containsKey(child)
                && kind.root().attributes().stream().noneMatch(attribute -> attribute.link() instanceof Link.Parent)) {
            searchSession(child, kind, mapping, session);
        }
        return found.remove(child);
    }

    private void searchSession(
            Object child, KindModel kind, Mapping mapping, SharedSessionContractImplementor session) {
        PersistenceContext context = session.getPersistenceContextInternal();
        found.clear();
        ManagedEntity last = lastOwners.remove(kind);
        if (last != null && context.isEntryFor(last.$$_hibernate_getEntityInstance())) {
            for (ManagedEntity next = last; next != null; next = next.$$_hibernate_getNextManagedEntity()) {
                if (search(next, child, kind, mapping, session)) {
                    lastOwners.put(kind, next);
                    return;
                }
            }
        }
        for (ManagedEntity each : ManagedEntities.of(context)) {
            if (search(each, child, kind, mapping, session)) {
                lastOwners.putIfAbsent(kind, each);
            }
        }
    }

    /** Notes the new children of one instance, and says whether the wanted one has been found. */
    private boolean search(
            ManagedEntity managed,
            Object child,
            KindModel kind,
            Mapping mapping,
            SharedSessionContractImplementor session) {
        Object owner = managed.$$_hibernate_getEntityInstance();
        if (kindOf(owner, mapping, session).name().equals(kind.ownerKind())) {
            PersistenceContext context = session.getPersistenceContextInternal();
            for (Collection<?> children : childrenOf(owner, mapping, session)) {
                if (children instanceof List<?> list && !list.isEmpty() && list.get(list.size() - 1) == child) {
                    found.put(child, owner);
                    return true;
                }
                for (Object each : children) {
                    EntityEntry entry = each == null ? null : context.getEntry(each);
                    if (each != null && (entry == null || !entry.isExistsInDatabase())) {
                        found.put(each, owner);
                    }
                }
            }
        }
        return found.containsKey(child);
    }

    /** The children that an instance holds in memory, by attribute. Nothing is loaded. */
    private static List<Collection<?>> childrenOf(
            Object owner, Mapping mapping, SharedSessionContractImplementor session) {
        return AttributeValues.of(
                        mapping,
                        session,
                        owner,
                        attribute -> attribute.link() instanceof Link.Children
                                || (attribute.is(Attribute.Trait.PLACES_TARGETS) && attribute.plural() == null))
                .<Collection<?>>map(value -> value instanceof PersistentCollection<?> lazy && !lazy.wasInitialized()
                        ? Elements.queued(lazy)
                        : Elements.of(value))
                .toList();
    }
}
