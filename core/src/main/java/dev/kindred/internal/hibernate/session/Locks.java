package dev.kindred.internal.hibernate.session;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Values;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.hibernate.Hibernate;
import org.hibernate.LockMode;
import org.hibernate.LockOptions;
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
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;
import org.jspecify.annotations.Nullable;

/**
 * JPA's lock modes. A pessimistic one is a waiting lock of the datastore, which is taken before the entity is loaded. An
 * optimistic one has the commit check the entity.
 */
@SuppressWarnings("removal") // Hibernate still hands its loaders and listeners LockOptions
public final class Locks implements LockingStrategy {
    private final EntityPersister persister;
    private final LockMode mode;

    public Locks(EntityPersister persister, LockMode mode) {
        this.persister = persister;
        this.mode = mode;
    }

    /** What the options ask of the datastore; null unless they are pessimistic. */
    public static @Nullable LockRequest request(@Nullable LockOptions options) {
        return options == null ? null : request(options.getLockMode(), options.getTimeout());
    }

    public static @Nullable LockRequest request(LockMode mode, jakarta.persistence.@Nullable Timeout timeout) {
        if (!mode.isPessimistic()) {
            return null;
        }
        LockRequest request = mode == LockMode.PESSIMISTIC_READ ? LockRequest.SHARED : LockRequest.EXCLUSIVE;
        int millis = mode == LockMode.UPGRADE_NOWAIT
                ? Timeouts.NO_WAIT_MILLI
                : mode == LockMode.UPGRADE_SKIPLOCKED
                        ? Timeouts.SKIP_LOCKED_MILLI
                        : timeout == null ? Timeouts.WAIT_FOREVER_MILLI : timeout.milliseconds();
        return millis == Timeouts.SKIP_LOCKED_MILLI
                ? request.skippingLocked()
                : millis < 0 ? request : request.waiting(Duration.ofMillis(millis));
    }

    @Override
    public void lock(
            Object id,
            @Nullable Object version,
            Object instance,
            jakarta.persistence.Timeout timeout,
            SharedSessionContractImplementor session) {
        ClassBinding binding = SessionWork.mapping(session).of(persister);
        LockRequest request = request(mode, timeout);
        SessionWork.of(session).inTransaction(work -> {
            if (request == null) {
                work.check(binding.reference(id));
            } else {
                work.locks().lock(List.of(binding.reference(id)), withoutSkipping(request));
            }
            requireCurrent(work, binding, id, version, null);
        });
    }

    /** An instance that the caller has in hand cannot be left out. */
    private static LockRequest withoutSkipping(LockRequest request) {
        return request.skipsLocked() ? request.waiting(Duration.ZERO) : request;
    }

    /** Gives its mode to an instance that has just been loaded, under the datastore's lock if the mode is pessimistic. */
    public static void take(Object instance, LockMode mode, SharedSessionContractImplementor session) {
        if (mode.greaterThan(LockMode.READ) && session instanceof SessionImplementor stateful) {
            stateful.lock(instance, mode == LockMode.UPGRADE_SKIPLOCKED ? LockMode.PESSIMISTIC_WRITE : mode);
        }
    }

    /**
     * Locks the entity of an instance or proxy of the session, if the options are pessimistic. Hibernate leaves that out where
     * it writes the entity, which in SQL locks the row.
     *
     * @param refreshing whether the instance is about to be filled anew, and so may be out of date
     */
    public static void before(@Nullable Object instance, LockOptions options, boolean refreshing, EventSource session) {
        LockRequest request = request(options);
        if (instance == null || request == null || !session.isTransactionInProgress()) {
            return;
        }
        LazyInitializer proxy = HibernateProxy.extractLazyInitializer(instance);
        boolean unloaded = proxy != null && proxy.isUninitialized();
        EntityEntry entry = unloaded
                ? null
                : session.getPersistenceContextInternal()
                        .getEntry(proxy == null ? instance : proxy.getImplementation());
        if (entry == null && !unloaded) {
            return;
        }
        EntityPersister persister = entry != null
                ? entry.getPersister()
                : session.getEntityPersister(requireNonNull(proxy).getEntityName(), instance);
        Key reference = SessionWork.mapping(session)
                .of(persister)
                .reference(entry != null ? entry.getId() : requireNonNull(proxy).getInternalIdentifier());
        SessionWork.of(session).inTransaction(work -> {
            work.locks().lock(List.of(reference), withoutSkipping(request));
            if (!refreshing) {
                BeforeImage.requireUpToDate(entry, work);
            } else if (entry != null) {
                unguardRefreshedChildren(Hibernate.unproxy(instance), session);
            }
        });
    }

    /** Locks the entities of several managed instances in one request, if the options are pessimistic. */
    public static void beforeAll(List<Object> instances, LockOptions options, EventSource session) {
        LockRequest request = request(options);
        if (request != null && session.isTransactionInProgress()) {
            List<Key> references = instances.stream()
                    .map(session.getPersistenceContextInternal()::getEntry)
                    .filter(Objects::nonNull)
                    .map(entry -> SessionWork.mapping(session)
                            .of(entry.getPersister())
                            .reference(entry.getId()))
                    .toList();
            SessionWork.of(session).inTransaction(work -> work.locks().lock(references, withoutSkipping(request)));
        }
    }

    /** Children that the refresh reaches are read anew, like their owner. */
    private static void unguardRefreshedChildren(Object owner, EventSource session) {
        AttributeValues.of(
                        SessionWork.mapping(session),
                        session,
                        owner,
                        attribute -> attribute.isKeptByTargets() && attribute.is(Attribute.Trait.CASCADES_REFRESH))
                .filter(Watched.class::isInstance)
                .forEach(children -> SessionWork.of(session).collections().unguard((Watched) children));
    }

    /** Comes before Hibernate's own listeners. */
    public static final class OfManaged implements LockEventListener, LoadEventListener {
        @Override
        public void onLock(LockEvent event) {
            before(event.getObject(), event.getLockOptions(), false, event.getSession());
        }

        @Override
        public void onLoad(LoadEvent event, LoadType type) {
            EventSource session = event.getSession();
            EntityPersister persister = event.getLockOptions().getLockMode().isPessimistic()
                    ? session.getFactory().getMappingMetamodel().findEntityDescriptor(event.getEntityClassName())
                    : null;
            if (persister != null
                    && persister.getIdentifierMapping().getJavaType().isInstance(event.getEntityId())) {
                before(
                        session.getPersistenceContextInternal()
                                .getEntity(session.generateEntityKey(event.getEntityId(), persister)),
                        event.getLockOptions(),
                        false,
                        session);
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
            work.check(binding.reference(id));
            return ((ValueModel.Basic) version.value())
                    .codec()
                    .toDomain()
                    .apply(version.read(binding.model().kind(), current, current));
        });
    }

    /** The entity as the transaction sees it, which must exist and, if a version is given, have it. */
    public static Entity requireCurrent(
            UnitOfWork work, ClassBinding binding, Object id, @Nullable Object version, @Nullable EntityEntry entry) {
        return requireCurrent(work.current(binding.reference(id)), work, binding, id, version, entry);
    }

    /** The same, where the entity has just been read. */
    public static Entity requireCurrent(
            @Nullable Entity current,
            UnitOfWork work,
            ClassBinding binding,
            Object id,
            @Nullable Object version,
            @Nullable EntityEntry entry) {
        Attribute attribute = binding.model().version();
        if (current != null
                && (version == null || attribute == null || hasVersion(current, binding, attribute, version))) {
            return current;
        }
        BeforeImage.requireUpToDate(entry, work);
        throw new StaleObjectStateException(binding.persister().getEntityName(), id);
    }

    private static boolean hasVersion(Entity stored, ClassBinding binding, Attribute attribute, Object version) {
        Object expected =
                ((ValueModel.Basic) attribute.value()).codec().toStored().apply(version);
        return Values.compare(expected, attribute.read(binding.model().kind(), stored, stored)) == 0;
    }
}
