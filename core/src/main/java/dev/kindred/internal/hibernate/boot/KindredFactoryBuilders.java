package dev.kindred.internal.hibernate.boot;

import dev.kindred.internal.hibernate.mapping.BootMapping;
import dev.kindred.internal.hibernate.mapping.Refusals;
import dev.kindred.internal.hibernate.persist.Flushes;
import dev.kindred.internal.hibernate.persist.Locks;
import dev.kindred.internal.hibernate.persist.NewInstances;
import dev.kindred.internal.hibernate.persist.Owners;
import dev.kindred.internal.hibernate.persist.Refreshes;
import dev.kindred.internal.hibernate.persist.SessionWork;
import dev.kindred.internal.hibernate.persist.Unit;
import dev.kindred.internal.hibernate.query.Statements;
import org.hibernate.SessionFactory;
import org.hibernate.boot.SessionFactoryBuilder;
import org.hibernate.boot.internal.MetadataImpl;
import org.hibernate.boot.spi.AbstractDelegatingSessionFactoryBuilderImplementor;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.boot.spi.SessionFactoryBuilderFactory;
import org.hibernate.boot.spi.SessionFactoryBuilderImplementor;
import org.hibernate.boot.spi.SessionFactoryOptions;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.service.spi.DuplicationStrategy;
import org.hibernate.event.service.spi.EventListenerGroup;
import org.hibernate.event.spi.EventType;
import org.hibernate.tool.schema.Action;
import org.jspecify.annotations.Nullable;

/** Checks and adapts a Kindred unit's mapping, then builds its factory and opens its store. */
public final class KindredFactoryBuilders implements SessionFactoryBuilderFactory {
    @Override
    public @Nullable SessionFactoryBuilder getSessionFactoryBuilder(
            MetadataImplementor metadata, SessionFactoryBuilderImplementor standard) {
        return metadata.getDatabase().getDialect() instanceof StorageDialect
                ? new Builder(
                        metadata,
                        standard,
                        metadata.getMetadataBuildingOptions()
                                .getServiceRegistry()
                                .requireService(Unit.class))
                : null;
    }

    /** Puts a listener in the place of the one of Hibernate's that it extends, and leaves the application's alone. */
    private static <T> void replaceListener(SessionFactoryImplementor factory, EventType<T> type, T listener) {
        EventListenerGroup<T> group = factory.getEventListenerRegistry().getEventListenerGroup(type);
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

    private static final class Builder extends AbstractDelegatingSessionFactoryBuilderImplementor<Builder> {
        private final MetadataImplementor metadata;
        private final Unit unit;

        Builder(MetadataImplementor metadata, SessionFactoryBuilderImplementor standard, Unit unit) {
            super(standard);
            this.metadata = metadata;
            this.unit = unit;
        }

        @Override
        protected Builder getThis() {
            return this;
        }

        @Override
        public SessionFactory build() {
            BootstrapContext context = ((MetadataImpl) metadata).getBootstrapContext();
            Refusals refusals = unit.refusals();
            BootMapping mapping = new BootMapping(metadata, context, refusals);
            unit.prepare(mapping);
            SessionFactoryImplementor factory;
            try {
                BootTweaks.apply(metadata, mapping);
                SessionFactoryOptions options = buildSessionFactoryOptions();
                SupportedSettings.check(options, refusals);
                factory = new KindredSessionFactory(metadata, options, context);
            } catch (RuntimeException e) {
                refusals.note(e);
                throw refusals.failure();
            }
            try {
                replaceListener(factory, EventType.PERSIST, new Owners.Persists());
                replaceListener(factory, EventType.PERSIST_ONFLUSH, new NewInstances.OnFlush());
                replaceListener(factory, EventType.MERGE, new Owners.Merges());
                replaceListener(factory, EventType.REFRESH, new Refreshes());
                replaceListener(factory, EventType.FLUSH, new Flushes.Whole());
                replaceListener(factory, EventType.AUTO_FLUSH, new Flushes.Automatic());
                factory.getEventListenerRegistry()
                        .appendListeners(
                                EventType.EVICT,
                                event -> SessionWork.of(event.getSession()).noteDetached());
                factory.getEventListenerRegistry().appendListeners(EventType.LOCK, new Locks.OnWritten());
                factory.getEventListenerRegistry().appendListeners(EventType.LOAD, new Locks.OnWritten());
                Unit.of(factory).start(() -> Statements.of(factory).namedSamples());
                return factory;
            } catch (RuntimeException e) {
                factory.close();
                throw e;
            }
        }
    }
}
