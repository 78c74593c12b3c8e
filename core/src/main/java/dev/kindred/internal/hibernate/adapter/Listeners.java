package dev.kindred.internal.hibernate.adapter;

import dev.kindred.internal.hibernate.load.Refreshes;
import dev.kindred.internal.hibernate.session.ElementOrigins;
import dev.kindred.internal.hibernate.session.Flushes;
import dev.kindred.internal.hibernate.session.Locks;
import dev.kindred.internal.hibernate.session.NewInstances;
import dev.kindred.internal.hibernate.session.Owners;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.write.QueuedAdditions;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.internal.DefaultAutoFlushEventListener;
import org.hibernate.event.internal.DefaultFlushEventListener;
import org.hibernate.event.internal.DefaultMergeEventListener;
import org.hibernate.event.internal.DefaultPersistEventListener;
import org.hibernate.event.internal.DefaultPersistOnFlushEventListener;
import org.hibernate.event.internal.DefaultRefreshEventListener;
import org.hibernate.event.service.spi.DuplicationStrategy;
import org.hibernate.event.service.spi.EventListenerGroup;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.AutoFlushEvent;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.FlushEvent;
import org.hibernate.event.spi.MergeContext;
import org.hibernate.event.spi.MergeEvent;
import org.hibernate.event.spi.PersistContext;
import org.hibernate.event.spi.PersistEvent;
import org.hibernate.event.spi.RefreshEvent;
import org.hibernate.tool.schema.Action;

/** Hibernate's event listeners, each with what Kindred does before or after it. */
public final class Listeners {
    private Listeners() {}

    public static void install(SessionFactoryImplementor factory) {
        EventListenerRegistry registry = factory.getEventListenerRegistry();
        replace(registry, EventType.PERSIST, new DefaultPersistEventListener() {
            @Override
            public void onPersist(PersistEvent event, PersistContext context) {
                Owners.within(event.getSession(), event.getObject(), null, () -> super.onPersist(event, context));
            }

            @Override
            protected void entityIsTransient(PersistEvent event, PersistContext context) {
                NewInstances.note(event);
                super.entityIsTransient(event, context);
            }
        });
        replace(registry, EventType.PERSIST_ONFLUSH, new DefaultPersistOnFlushEventListener() {
            @Override
            protected void entityIsTransient(PersistEvent event, PersistContext context) {
                NewInstances.note(event);
                super.entityIsTransient(event, context);
            }
        });
        replace(registry, EventType.MERGE, new DefaultMergeEventListener() {
            @Override
            public void onMerge(MergeEvent event, MergeContext context) {
                SessionWork.of(event.getSession())
                        .collections()
                        .merging(event.getOriginal(), () -> merge(event, context));
            }

            private void merge(MergeEvent event, MergeContext context) {
                Owners.within(
                        event.getSession(),
                        event.getOriginal(),
                        context,
                        () -> ElementOrigins.merging(
                                event.getOriginal(), context, event.getSession(), () -> super.onMerge(event, context)));
                QueuedAdditions.merge(event.getOriginal(), context, event.getSession());
            }
        });
        replace(registry, EventType.REFRESH, new DefaultRefreshEventListener() {
            @Override
            public void onRefresh(RefreshEvent event) {
                Refreshes.cascade(event, this);
            }
        });
        replace(registry, EventType.FLUSH, new DefaultFlushEventListener() {
            @Override
            public void onFlush(FlushEvent event) {
                if (Flushes.isNeeded(event.getSession())) {
                    super.onFlush(event);
                }
            }
        });
        replace(registry, EventType.AUTO_FLUSH, new DefaultAutoFlushEventListener() {
            @Override
            public void onAutoFlush(AutoFlushEvent event) {
                if (Flushes.isNeeded(event.getSession())) {
                    super.onAutoFlush(event);
                }
            }
        });
        registry.appendListeners(
                EventType.EVICT, event -> SessionWork.of(event.getSession()).noteDetached());
        registry.prependListeners(EventType.LOCK, new Locks.OfManaged());
        registry.prependListeners(EventType.LOAD, new Locks.OfManaged());
    }

    /** Puts a listener in the place of the one of Hibernate's that it extends, and leaves the application's alone. */
    private static <T> void replace(EventListenerRegistry registry, EventType<T> type, T listener) {
        EventListenerGroup<T> group = registry.getEventListenerGroup(type);
        group.addDuplicationStrategy(new DuplicationStrategy() {
            @Override
            public boolean areMatch(Object added, Object original) {
                return added.equals(listener) && added.getClass().getSuperclass() == original.getClass();
            }

            @Override
            public Action getAction() {
                return Action.REPLACE_ORIGINAL;
            }
        });
        group.appendListener(listener);
    }
}
