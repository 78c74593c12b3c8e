package dev.kindred.hibernate.persist;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.hibernate.mapping.ClassBinding;
import dev.kindred.hibernate.mapping.Mapping;
import dev.kindred.model.Attribute;
import dev.kindred.model.KindModel;
import dev.kindred.model.Link;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** Finds the owner of an instance that is being persisted, for an id that must hold the whole key from the start. */
final class Owners {
    private Owners() {}

    static @Nullable Key keyOfOwner(Object child, SharedSessionContractImplementor session) {
        Mapping mapping = SessionWork.of(session).unit().mapping();
        ClassBinding binding =
                mapping.of(session.getEntityPersister(null, child).getEntityName());
        KindModel ownerKind = mapping.kinds()
                .get(Objects.requireNonNullElse(binding.model().kind().ownerKind(), ""));
        Object owner = ownerKind == null ? null : ownerOf(child, binding, ownerKind, session);
        if (owner == null) {
            return null;
        }
        Key reference =
                new StoredForms(mapping).reference(requireNonNull(ownerKind).root(), owner);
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

    private static @Nullable Object ownerOf(
            Object child, ClassBinding binding, KindModel ownerKind, SharedSessionContractImplementor session) {
        Mapping mapping = SessionWork.of(session).unit().mapping();
        Optional<Object> declared = AttributeValues.of(
                        mapping, session, child, attribute -> attribute.link() instanceof Link.Parent)
                .findFirst();
        if (declared.isPresent()) {
            return declared.get();
        }
        KindModel childKind = binding.model().kind();
        Predicate<Attribute> holdsChildren = attribute -> attribute.target() != null
                && attribute.target().kind().equals(childKind)
                && (attribute.link() instanceof Link.Children
                        || (attribute.is(Attribute.Trait.PLACES_TARGETS) && attribute.plural() == null));
        Map<Object, Object> merging = Merges.originalsByCopy(session);
        Object held = merging.getOrDefault(child, child);
        // The owner is most often the instance that was added last.
        Map.Entry<Object, EntityEntry>[] entries =
                session.getPersistenceContextInternal().reentrantSafeEntityEntries();
        for (int i = entries.length - 1; i >= 0; i--) {
            ClassBinding candidate =
                    mapping.of(entries[i].getValue().getPersister().getEntityName());
            Object owner = entries[i].getKey();
            if (candidate.model().kind().equals(ownerKind)
                    && AttributeValues.of(mapping, session, merging.getOrDefault(owner, owner), holdsChildren)
                            .anyMatch(value -> holds(value, held))) {
                return owner;
            }
        }
        return null;
    }

    private static boolean holds(Object value, Object child) {
        Iterator<?> elements = value instanceof PersistentCollection<?> lazy && !lazy.wasInitialized()
                ? lazy.queuedAdditionIterator()
                : Elements.of(value).iterator();
        while (elements.hasNext()) {
            if (elements.next() == child) {
                return true;
            }
        }
        return false;
    }
}
