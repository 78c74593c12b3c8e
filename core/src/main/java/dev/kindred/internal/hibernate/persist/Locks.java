package dev.kindred.internal.hibernate.persist;

import dev.kindred.datastore.Entity;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import org.hibernate.dialect.lock.LockingStrategy;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** Kindred takes no locks. Locking an entity has the commit check that nobody has changed it. */
public final class Locks implements LockingStrategy {
    private final EntityPersister persister;

    public Locks(EntityPersister persister) {
        this.persister = persister;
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
            EntityWrites.requireCurrent(work, binding, id, version);
            work.lock(binding.reference(id));
        });
    }

    /** The version that an optimistic lock is verified against just before the commit, which then checks it again. */
    static @Nullable Object currentVersion(
            EntityPersister persister, Object id, SharedSessionContractImplementor session) {
        ClassBinding binding = SessionWork.mapping(session).of(persister);
        Attribute version = binding.model().version();
        return SessionWork.of(session).read(work -> {
            Entity current = work.current(binding.reference(id));
            if (current == null || version == null) {
                return current == null ? null : persister;
            }
            work.lock(binding.reference(id));
            return ((ValueModel.Basic) version.value())
                    .codec()
                    .toDomain()
                    .apply(version.read(binding.model().kind(), current, current));
        });
    }
}
