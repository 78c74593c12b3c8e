package dev.kindred.internal.hibernate.load;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.MapperRules;
import dev.kindred.datastore.Revisions;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.session.AttributeValues;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.Sessions;
import dev.kindred.internal.hibernate.session.Unit;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import java.util.List;
import org.hibernate.Hibernate;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** Turns the revisions of one entity into instances. */
public final class PastInstances {
    private final EntityManager manager;
    private final SessionFactoryImplementor factory;
    private final ClassBinding binding;
    private final Object id;

    public PastInstances(EntityManager manager, Class<?> type, Object id) {
        this.manager = manager;
        this.factory = manager.getEntityManagerFactory().unwrap(SessionFactoryImplementor.class);
        EntityPersister persister = factory.getMappingMetamodel().findEntityDescriptor(type);
        if (persister == null) {
            throw new IllegalArgumentException(type.getName() + " is not an entity class of this unit.");
        }
        this.binding = Unit.of(factory).mapping().of(persister.getEntityName());
        this.id = persister.getIdentifierMapping().getJavaType().coerce(id);
    }

    /** Revisions are committed, so reading them needs no flush. */
    public Revisions revisions() {
        return Sessions.with(manager, session -> {
            session.checkOpen();
            SessionWork work = SessionWork.of(session);
            return work.tenancy().view(work.datastore(() -> {})).history(binding.reference(id));
        });
    }

    /** A detached instance, from a session of its own since this one may manage the present one. Null for another class. */
    public @Nullable Object instanceOf(Entity past) {
        if (!binding.model().kind().classOf(past).isA(binding.model())) {
            return null;
        }
        try (SessionImplementor apart = factory.withOptions()
                .tenantIdentifier(
                        Sessions.<@Nullable Object>with(manager, SessionImplementor::getTenantIdentifierValue))
                .openSession()) {
            return SessionWork.of(apart).read(work -> {
                Object instance = new Loader(apart, work, true)
                        .entities(List.of(past), FetchPlan.NONE)
                        .get(0);
                AttributeValues.of(
                                Unit.of(apart.getFactory()).mapping(),
                                apart,
                                instance,
                                attribute -> attribute.plural() != null && attribute.property() != null)
                        .forEach(Hibernate::initialize);
                return instance;
            });
        }
    }

    /** Writes a revision's properties back, and returns the managed instance. */
    public Object restore(long number) {
        manager.flush();
        SessionImplementor session = manager.unwrap(SessionImplementor.class);
        Datastore datastore = session.unwrap(Datastore.class);
        Key reference = binding.reference(id);
        Entity present = SessionWork.of(session)
                .read(work -> work.load(List.of(reference)).get(reference));
        Entity restored = MapperRules.of(datastore.kinds()).restore(revisions(), number, present);
        SessionWork.of(session)
                .tenancy()
                .view(datastore)
                .put(binding.model().kind().classOf(restored).withMirrors(restored));
        Object instance = session.find(binding.model().javaType(), id);
        if (instance == null) {
            throw new PersistenceException(
                    "Revision " + number + " of " + reference + " has expired, or is no " + binding.model() + ".");
        }
        session.refresh(instance);
        if (binding.model().version() != null) {
            session.lock(instance, jakarta.persistence.LockModeType.PESSIMISTIC_FORCE_INCREMENT);
        }
        return instance;
    }
}
