package dev.kindred.internal.hibernate.adapter;

import dev.kindred.internal.hibernate.write.EntityWrites;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.mutation.DeleteCoordinator;
import org.hibernate.persister.entity.mutation.InsertCoordinator;
import org.hibernate.persister.entity.mutation.UpdateCoordinator;
import org.hibernate.persister.state.internal.AbstractStateManagement;

/** Hands Hibernate's inserts, updates and deletes of entities to {@link EntityWrites}. */
public final class Coordinators extends AbstractStateManagement {
    /** Hibernate looks this field up by its name. */
    public static final Coordinators INSTANCE = new Coordinators();

    private Coordinators() {}

    @Override
    public InsertCoordinator createInsertCoordinator(EntityPersister persister) {
        return new EntityWrites(persister, false);
    }

    @Override
    public UpdateCoordinator createUpdateCoordinator(EntityPersister persister) {
        return new EntityWrites(persister, false);
    }

    @Override
    public UpdateCoordinator createMergeCoordinator(EntityPersister persister) {
        return new EntityWrites(persister, true);
    }

    @Override
    public DeleteCoordinator createDeleteCoordinator(EntityPersister persister) {
        return new EntityWrites(persister, false);
    }
}
