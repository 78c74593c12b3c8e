package dev.kindred.hibernate.persist;

import static java.util.Objects.requireNonNull;

import dev.kindred.hibernate.mapping.Mapping;
import dev.kindred.model.Attribute;
import dev.kindred.model.KindModel;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.Hibernate;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.event.internal.DefaultRefreshEventListener;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.RefreshContext;
import org.hibernate.event.spi.RefreshEvent;

/** Cascades a refresh to entities, which Hibernate leaves to the joins of its SQL. */
public final class Refreshes extends DefaultRefreshEventListener {
    @Override
    public void onRefresh(RefreshEvent event) {
        EventSource session = event.getSession();
        onRefresh(event, RefreshContext.create());
        Mapping mapping = SessionWork.of(session).unit().mapping();
        Object root = Hibernate.unproxy(event.getObject());
        if (AttributeValues.of(mapping, session, root, attribute -> attribute.is(Attribute.Trait.CASCADES_REFRESH))
                .findAny()
                .isEmpty()) {
            return;
        }
        // What the session did not have yet is fresh anyway, so a collection is loaded only if it could hold more.
        Set<Object> stale = Collections.newSetFromMap(new IdentityHashMap<>());
        Set<KindModel> kinds = new HashSet<>();
        for (Map.Entry<Object, EntityEntry> entry :
                session.getPersistenceContextInternal().reentrantSafeEntityEntries()) {
            if (entry.getValue().isExistsInDatabase()
                    && !entry.getValue().getStatus().isDeletedOrGone()) {
                stale.add(entry.getKey());
                kinds.add(mapping.of(entry.getValue().getPersister().getEntityName())
                        .model()
                        .kind());
            }
        }
        stale.remove(root);
        Deque<Object> refreshed = new ArrayDeque<>(List.of(root));
        while (!refreshed.isEmpty()) {
            List<Object> targets = AttributeValues.of(
                            mapping,
                            session,
                            refreshed.remove(),
                            attribute -> attribute.is(Attribute.Trait.CASCADES_REFRESH)
                                    && kinds.contains(
                                            requireNonNull(attribute.target()).kind()))
                    .<Object>flatMap(value -> Elements.of(value).stream())
                    .filter(target -> target != null && Hibernate.isInitialized(target))
                    .map(Hibernate::unproxy)
                    .toList();
            for (Object target : targets) {
                if (stale.remove(target)) {
                    onRefresh(new RefreshEvent(target, session), RefreshContext.create());
                    refreshed.add(target);
                }
            }
        }
    }
}
