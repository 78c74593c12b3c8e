package dev.kindred.internal.hibernate.session;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Values;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import org.hibernate.Hibernate;
import org.hibernate.LockMode;
import org.hibernate.StaleObjectStateException;
import org.hibernate.Timeouts;
import org.hibernate.dialect.lock.LockingStrategy;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.LoadEvent;
import org.hibernate.event.spi.LoadEventListener;
import org.hibernate.event.spi.LockEvent;
import org.hibernate.event.spi.LockEventListener;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * JPA's lock modes. Nobody waits for a lock: the commit checks that the entity is unchanged, and that no other holder
 * whom the mode excludes has committed meanwhile.
 */
public final class Locks implements LockingStrategy {
    private final EntityPersister persister;
    private final LockMode mode;

    public Locks(EntityPersister persister, LockMode mode) {
        this.persister = persister;
        this.mode = mode;
    }

    public static boolean isExclusive(LockMode mode) {
        return mode.greaterThan(LockMode.PESSIMISTIC_READ);
    }

    @Override
    public void lock(
            Object id,
            @Nullable Object version,
            Object instance,
            jakarta.persistence.Timeout timeout,
            SharedSessionContractImplementor session) {
        ClassBinding binding = SessionWork.mapping(session).of(persister);
        SessionWork.of(session).inTransaction(work -> {
            requireCurrent(work, binding, id, version);
            work.lock(binding.reference(id), isExclusive(mode));
        });
    }

    /** Locks an instance that has just been loaded. */
    public static void take(Object instance, LockMode mode, SharedSessionContractImplementor session) {
        if (mode.greaterThan(LockMode.READ) && session instanceof SessionImplementor stateful) {
            stateful.lock(instance, mode);
        } else if (mode.isPessimistic()) {
            EntityPersister persister = session.getEntityPersister(null, instance);
            new Locks(persister, mode)
                    .lock(persister.getIdentifier(instance, session), null, instance, Timeouts.WAIT_FOREVER, session);
        }
    }

    /** Takes the locks that Hibernate leaves out because it has written the entity, which in SQL locks the row. */
    public static final class OnWritten implements LockEventListener, LoadEventListener {
        @Override
        public void onLock(LockEvent event) {
            take(event.getObject(), event.getLockOptions().getLockMode(), event.getSession());
        }

        @Override
        public void onLoad(LoadEvent event, LoadType type) {
            take(event.getResult(), event.getLockOptions().getLockMode(), event.getSession());
        }

        private static void take(@Nullable Object instance, LockMode mode, EventSource session) {
            EntityEntry entry = instance != null && mode.isPessimistic() && Hibernate.isInitialized(instance)
                    ? session.getPersistenceContextInternal().getEntry(Hibernate.unproxy(instance))
                    : null;
            if (entry != null
                    && entry.getLockMode().greaterThan(LockMode.PESSIMISTIC_WRITE)
                    && session.isTransactionInProgress()) {
                Key reference =
                        SessionWork.mapping(session).of(entry.getPersister()).reference(entry.getId());
                SessionWork.of(session).inTransaction(work -> work.lock(reference, isExclusive(mode)));
            }
        }
    }

    /** The version that an optimistic lock is verified against just before the commit, which then checks it again. */
    public static @Nullable Object currentVersion(
            EntityPersister persister, Object id, SharedSessionContractImplementor session) {
        ClassBinding binding = SessionWork.mapping(session).of(persister);
        Attribute version = binding.model().version();
        return SessionWork.of(session).read(work -> {
            Entity current = work.current(binding.reference(id));
            if (current == null || version == null) {
                return current == null ? null : persister;
            }
            work.lock(binding.reference(id), false);
            return ((ValueModel.Basic) version.value())
                    .codec()
                    .toDomain()
                    .apply(version.read(binding.model().kind(), current, current));
        });
    }

    /** The entity as the transaction sees it, which must exist and, if a version is given, have it. */
    public static Entity requireCurrent(UnitOfWork work, ClassBinding binding, Object id, @Nullable Object version) {
        Entity current = work.current(binding.reference(id));
        Attribute attribute = binding.model().version();
        if (current != null
                && (version == null || attribute == null || hasVersion(current, binding, attribute, version))) {
            return current;
        }
        throw new StaleObjectStateException(binding.persister().getEntityName(), id);
    }

    private static boolean hasVersion(Entity stored, ClassBinding binding, Attribute attribute, Object version) {
        Object expected =
                ((ValueModel.Basic) attribute.value()).codec().toStored().apply(version);
        return Values.compare(expected, attribute.read(binding.model().kind(), stored, stored)) == 0;
    }
}
