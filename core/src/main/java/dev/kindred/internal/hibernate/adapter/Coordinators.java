package dev.kindred.internal.hibernate.adapter;

import dev.kindred.internal.hibernate.sql.CustomDeletes;
import dev.kindred.internal.hibernate.write.EntityWrites;
import java.util.stream.Stream;
import org.hibernate.mapping.RootClass;
import org.hibernate.metamodel.mapping.AuxiliaryMapping;
import org.hibernate.metamodel.mapping.internal.MappingModelCreationProcess;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.mutation.DeleteCoordinator;
import org.hibernate.persister.entity.mutation.InsertCoordinator;
import org.hibernate.persister.entity.mutation.UpdateCoordinator;
import org.hibernate.persister.state.internal.AbstractStateManagement;
import org.hibernate.persister.state.internal.SoftDeleteStateManagement;
import org.jspecify.annotations.Nullable;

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
        return Stream.of(persister.getTableMappings())
                        .anyMatch(table -> table.getDeleteDetails().getCustomSql() != null)
                ? new CustomDeletes(persister)
                : new EntityWrites(persister, false);
    }

    /** The SQL that Hibernate makes for a query that Kindred's planner refuses has to know of soft deletion. */
    @Override
    public @Nullable AuxiliaryMapping createAuxiliaryMapping(
            EntityPersister persister, RootClass root, MappingModelCreationProcess process) {
        return SoftDeleteStateManagement.INSTANCE.createAuxiliaryMapping(persister, root, process);
    }
}
