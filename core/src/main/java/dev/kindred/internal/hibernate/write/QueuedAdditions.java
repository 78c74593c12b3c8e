package dev.kindred.internal.hibernate.write;

import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.AttributeValues;
import dev.kindred.internal.hibernate.session.Elements;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.model.Attribute;
import java.util.Collection;
import java.util.function.Predicate;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.spi.MergeContext;

/**
 * Merges what was added to a one-way bag that was never loaded. Hibernate drops such additions, since it queues them
 * only for an inverse side, where the children keep the link themselves.
 */
public final class QueuedAdditions {
    private QueuedAdditions() {}

    @SuppressWarnings("unchecked") // the copy's bag takes the copies of the original's elements
    public static void merge(Object original, MergeContext copies, SharedSessionContractImplementor session) {
        Object copy = copies.get(original);
        if (copy == null || copy == original || !Hibernate.isInitialized(original)) {
            return;
        }
        Mapping mapping = SessionWork.mapping(session);
        Predicate<Attribute> places =
                attribute -> attribute.plural() != null && attribute.is(Attribute.Trait.PLACES_TARGETS);
        for (Object value : AttributeValues.of(mapping, session, Hibernate.unproxy(original), places)
                .toList()) {
            if (value instanceof PersistentCollection<?> bag && !bag.wasInitialized() && bag.hasQueuedOperations()) {
                Attribute attribute = mapping.collection(bag.getRole()).attribute();
                Collection<Object> target = (Collection<Object>)
                        AttributeValues.of(mapping, session, Hibernate.unproxy(copy), attribute::equals)
                                .findFirst()
                                .orElseThrow();
                for (Object element : Elements.queued(bag)) {
                    if (element == null) {
                        target.clear();
                    } else if (!target.contains(copies.getOrDefault(element, element))) {
                        target.add(copies.getOrDefault(element, element));
                    }
                }
            }
        }
    }
}
