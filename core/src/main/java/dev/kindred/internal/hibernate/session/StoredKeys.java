package dev.kindred.internal.hibernate.session;

import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import jakarta.persistence.EntityManager;
import java.util.List;
import org.hibernate.FlushMode;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;

/** Finds where an instance lies in the store. */
public final class StoredKeys {
    private StoredKeys() {}

    /** The entity's whole key; in a transaction, after a flush. */
    public static Key of(EntityManager manager, Object entity) {
        return Sessions.with(manager, session -> locate(session, entity));
    }

    private static Key locate(SessionImplementor session, Object entity) {
        // A read-only transaction of Spring's flushes manually, and must write nothing.
        if (session.isTransactionInProgress() && session.getHibernateFlushMode() != FlushMode.MANUAL) {
            session.flush();
        }
        LazyInitializer proxy = HibernateProxy.extractLazyInitializer(entity);
        EntityPersister persister = proxy == null
                ? session.getEntityPersister(null, entity)
                : session.getFactory().getMappingMetamodel().getEntityDescriptor(proxy.getEntityName());
        SessionWork work = SessionWork.of(session);
        ClassBinding binding = work.unit().mapping().of(persister);
        Key reference = binding.referenceOrNull(ClassBinding.idOf(persister, entity));
        Key key = reference == null
                ? null
                : work.read(unit -> unit.locate(List.of(reference)).get(reference));
        if (key == null) {
            throw new IllegalArgumentException(
                    "This " + binding.model() + " is not stored, so it has no key. Persist it in a transaction first.");
        }
        return work.tenancy().stored(key);
    }
}
