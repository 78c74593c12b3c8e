package dev.kindred.internal.hibernate.adapter;

import dev.kindred.internal.hibernate.load.EntityReads;
import dev.kindred.internal.hibernate.load.NaturalIds;
import dev.kindred.internal.hibernate.load.UniqueKeyReads;
import dev.kindred.internal.hibernate.session.Locks;
import java.util.List;
import org.hibernate.LockOptions;
import org.hibernate.cache.spi.access.EntityDataAccess;
import org.hibernate.cache.spi.access.NaturalIdDataAccess;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.EventType;
import org.hibernate.loader.ast.spi.MultiIdEntityLoader;
import org.hibernate.loader.ast.spi.MultiNaturalIdLoader;
import org.hibernate.loader.ast.spi.NaturalIdLoader;
import org.hibernate.loader.ast.spi.SingleIdEntityLoader;
import org.hibernate.loader.ast.spi.SingleUniqueKeyEntityLoader;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.internal.GeneratedValuesProcessor;
import org.hibernate.metamodel.spi.RuntimeModelCreationContext;
import org.hibernate.persister.entity.JoinedSubclassEntityPersister;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableMutationStrategy;
import org.jspecify.annotations.Nullable;

/** The persister for a JOINED hierarchy. */
public final class JoinedPersister extends JoinedSubclassEntityPersister {
    private final EntityReads reads = new EntityReads(this);

    public JoinedPersister(
            PersistentClass entity,
            EntityDataAccess cache,
            NaturalIdDataAccess naturalIdCache,
            RuntimeModelCreationContext context) {
        super(entity, cache, naturalIdCache, context);
    }

    @Override
    protected SingleIdEntityLoader<?> buildSingleIdEntityLoader() {
        return reads;
    }

    @Override
    protected SingleIdEntityLoader<?> determineLoaderToUse(SharedSessionContractImplementor session, LockOptions lock) {
        return reads;
    }

    @Override
    protected MultiIdEntityLoader<?> buildMultiIdLoader() {
        return reads;
    }

    @Override
    protected SingleUniqueKeyEntityLoader<?> getUniqueKeyLoader(
            String attribute, SharedSessionContractImplementor session) {
        return new UniqueKeyReads(this, attribute);
    }

    @Override
    protected GeneratedValuesProcessor createGeneratedValuesProcessor(
            EventType timing, List<AttributeMapping> attributes) {
        return Persisters.selectingNothing(this, timing);
    }

    @Override
    public NaturalIdLoader<?> getNaturalIdLoader() {
        return new NaturalIds(this);
    }

    @Override
    public MultiNaturalIdLoader<?> getMultiNaturalIdLoader() {
        return new NaturalIds(this);
    }

    @Override
    public @Nullable Object getCurrentVersion(Object id, SharedSessionContractImplementor session) {
        return Locks.currentVersion(this, id, session);
    }

    @Override
    public @Nullable SqmMultiTableMutationStrategy getSqmMultiTableMutationStrategy() {
        return getFactory().getSessionFactoryOptions().getCustomSqmMultiTableMutationStrategy();
    }

    @Override
    protected @Nullable Object initializeLazyPropertiesFromDatastore(
            Object entity, Object id, EntityEntry entry, String attribute, SharedSessionContractImplementor session) {
        return reads.lazyAttribute(entity, entry, attribute, session);
    }

    @Override
    public EntityMappingType resolveConcreteProxyTypeForId(Object id, SharedSessionContractImplementor session) {
        return reads.classOfProxy(id, session);
    }
}
