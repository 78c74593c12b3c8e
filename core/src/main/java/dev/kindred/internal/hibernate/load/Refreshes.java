package dev.kindred.internal.hibernate.load;

import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.AttributeValues;
import dev.kindred.internal.hibernate.session.Elements;
import dev.kindred.internal.hibernate.session.Locks;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.model.Attribute;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.hibernate.Hibernate;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.RefreshContext;
import org.hibernate.event.spi.RefreshEvent;
import org.hibernate.event.spi.RefreshEventListener;

/** Cascades a refresh to entities, which Hibernate leaves to the joins of its SQL. */
public final class Refreshes {
    private Refreshes() {}

    public static void cascade(RefreshEvent event, RefreshEventListener standard) {
        EventSource session = event.getSession();
        Mapping mapping = SessionWork.mapping(session);
        RefreshContext done = RefreshContext.create();
        Locks.before(event.getObject(), event.getLockOptions(), true, session);
        standard.onRefresh(event, done);
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> refreshed = new ArrayDeque<>(List.of(Hibernate.unproxy(event.getObject())));
        seen.addAll(refreshed);
        while (!refreshed.isEmpty()) {
            List<Object> targets = AttributeValues.of(
                            mapping,
                            session,
                            refreshed.remove(),
                            attribute -> attribute.is(Attribute.Trait.CASCADES_REFRESH))
                    .<Object>flatMap(value -> Elements.of(value).stream())
                    .filter(target -> target != null && Hibernate.isInitialized(target))
                    .map(Hibernate::unproxy)
                    .toList();
            Locks.beforeAll(targets, event.getLockOptions(), session);
            for (Object target : targets) {
                if (seen.add(target) && session.contains(target)) {
                    Locks.before(target, event.getLockOptions(), true, session);
                    standard.onRefresh(new RefreshEvent(target, event.getLockOptions(), session), done);
                    refreshed.add(target);
                }
            }
        }
    }

    /** Refreshes a query's result and what it fetches, for {@code CacheMode.REFRESH_SESSION}. */
    static void along(Object instance, FetchPlan plan, EventSource session) {
        Object entity = Hibernate.unproxy(instance);
        session.refresh(entity);
        plan.attributes()
                .forEach((name, below) -> AttributeValues.of(
                                SessionWork.mapping(session),
                                session,
                                entity,
                                attribute -> attribute.target() != null
                                        && attribute.name().equals(name))
                        .<Object>flatMap(value -> Elements.of(value).stream())
                        .filter(Objects::nonNull)
                        .toList()
                        .forEach(target -> along(target, below, session)));
    }
}
