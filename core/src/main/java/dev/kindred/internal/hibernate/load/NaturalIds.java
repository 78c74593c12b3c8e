package dev.kindred.internal.hibernate.load;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.hibernate.LockMode;
import org.hibernate.OrderingMode;
import org.hibernate.engine.spi.NaturalIdResolutions;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.loader.ast.spi.MultiNaturalIdLoadOptions;
import org.hibernate.loader.ast.spi.MultiNaturalIdLoader;
import org.hibernate.loader.ast.spi.NaturalIdLoadOptions;
import org.hibernate.loader.ast.spi.NaturalIdLoader;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.SingularAttributeMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.stat.spi.StatisticsImplementor;
import org.jspecify.annotations.Nullable;

/** Finds the entities of one class by their natural ids. */
public final class NaturalIds implements NaturalIdLoader<Object>, MultiNaturalIdLoader<Object> {
    private final EntityPersister persister;

    public NaturalIds(EntityPersister persister) {
        this.persister = persister;
    }

    @Override
    public EntityMappingType getLoadable() {
        return persister;
    }

    private Map<String, @Nullable Object> values(Object naturalId) {
        List<SingularAttributeMapping> parts = persister.getNaturalIdMapping().getNaturalIdAttributes();
        Object normal = persister.getNaturalIdMapping().normalizeInput(naturalId);
        Map<String, @Nullable Object> values = new HashMap<>();
        for (int i = 0; i < parts.size(); i++) {
            values.put(parts.get(i).getAttributeName(), parts.size() == 1 ? normal : ((Object[]) normal)[i]);
        }
        return values;
    }

    private @Nullable Object load(
            Object naturalId,
            @Nullable LockMode mode,
            jakarta.persistence.@Nullable Timeout timeout,
            SharedSessionContractImplementor session) {
        long start = System.nanoTime();
        Object found = UniqueKeyReads.load(
                persister, values(naturalId), mode == null ? LockMode.NONE : mode, timeout, null, session);
        StatisticsImplementor statistics = session.getFactory().getStatistics();
        if (statistics.isStatisticsEnabled()) {
            statistics.naturalIdQueryExecuted(
                    persister.getRootEntityName(), TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        }
        return found;
    }

    @Override
    @SuppressWarnings("deprecation") // the interface still asks for it
    public @Nullable Object load(
            Object naturalId, NaturalIdLoadOptions options, SharedSessionContractImplementor session) {
        return options.getLockOptions() == null
                ? load(naturalId, null, null, session)
                : load(
                        naturalId,
                        options.getLockOptions().getLockMode(),
                        options.getLockOptions().getTimeout(),
                        session);
    }

    @Override
    public @Nullable Object load(Object naturalId, Options options, SharedSessionContractImplementor session) {
        return load(naturalId, options.getLockMode(), options.getLockTimeout(), session);
    }

    @Override
    public <K> List<Object> multiLoad(
            K[] naturalIds, MultiNaturalIdLoadOptions options, SharedSessionContractImplementor session) {
        // The session knows the natural ids that have changed since the last flush.
        List<@Nullable Object> ids = new ArrayList<>();
        for (Object naturalId : naturalIds) {
            Object known = session.getPersistenceContextInternal()
                    .getNaturalIdResolutions()
                    .findCachedIdByNaturalId(persister.getNaturalIdMapping().normalizeInput(naturalId), persister);
            ids.add(
                    known == NaturalIdResolutions.INVALID_NATURAL_ID_REFERENCE
                            ? null
                            : known != null ? known : resolveNaturalIdToId(naturalId, session));
        }
        List<Object> found = new EntityReads(persister).loadAll(ids, options, null, session);
        found.removeIf(instance -> instance == null && options.getOrderingMode() == OrderingMode.UNORDERED);
        return found;
    }

    @Override
    public @Nullable Object resolveNaturalIdToId(Object naturalId, SharedSessionContractImplementor session) {
        return UniqueKeyReads.idOf(persister, values(naturalId), session);
    }

    @Override
    public @Nullable Object resolveIdToNaturalId(Object id, SharedSessionContractImplementor session) {
        Object[] state = persister.getDatabaseSnapshot(id, session);
        return state == null ? null : persister.getNaturalIdMapping().extractNaturalIdFromEntityState(state);
    }
}
