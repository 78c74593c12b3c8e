package dev.kindred.internal.hibernate.load;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.EntityKey;
import org.hibernate.engine.spi.LoadQueryInfluencers;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.engine.spi.SubselectFetch;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * What {@code @BatchSize} and {@code FetchMode.SUBSELECT} have loaded along with a lazy entity or collection. The
 * candidates wait in Hibernate's own queue, which drops them when they are flushed or leave the session.
 */
final class BatchFetches {
    private final SharedSessionContractImplementor session;
    private final PersistenceContext context;
    private final LoadQueryInfluencers influencers;
    private @Nullable SubselectFetch loadedTogether;

    BatchFetches(SharedSessionContractImplementor session) {
        this.session = session;
        this.context = session.getPersistenceContextInternal();
        this.influencers = session.getLoadQueryInfluencers();
    }

    /** An id, followed by those of the proxies to load with it. */
    List<Object> with(EntityPersister persister, Object id) {
        return !influencers.effectivelyBatchLoadable(persister)
                ? List.of(id)
                : given(context.getBatchFetchQueue()
                        .getBatchLoadableEntityIds(
                                persister, id, Math.max(1, influencers.effectiveBatchSize(persister))));
    }

    /** The unloaded collections to load with one. */
    List<PersistentCollection<?>> with(CollectionPersister persister, PersistentCollection<?> collection) {
        List<PersistentCollection<?>> others = new ArrayList<>();
        for (Object key : keysWith(persister, collection)) {
            PersistentCollection<?> other = context.getCollection(session.generateCollectionKey(persister, key));
            if (other != null && other.getOwner() != null) {
                others.add(other);
            }
        }
        return others;
    }

    private List<Object> keysWith(CollectionPersister persister, PersistentCollection<?> collection) {
        EntityEntry owner =
                influencers.effectiveSubselectFetchEnabled(persister) ? context.getEntry(collection.getOwner()) : null;
        SubselectFetch subselect =
                owner == null ? null : context.getBatchFetchQueue().getSubselect(owner.getEntityKey());
        if (subselect != null) {
            return subselect.getResultingEntityKeys().stream()
                    .map(context::getEntity)
                    .filter(persister.getOwnerEntityPersister()::isInstance)
                    .map(each -> persister.getCollectionType().getKeyOfOwner(each, session))
                    .filter(Objects::nonNull)
                    .toList();
        }
        return !influencers.effectivelyBatchLoadable(persister)
                ? List.of()
                : given(context.getBatchFetchQueue()
                        .getCollectionBatch(
                                persister,
                                collection.getKey(),
                                Math.max(1, influencers.effectiveBatchSize(persister))));
    }

    private static List<Object> given(@Nullable Object[] padded) {
        return Stream.of(padded).filter(Objects::nonNull).toList();
    }

    /** Takes an entity out of the queue, since it has been read or found missing. */
    void noteRead(EntityKey key) {
        if (key.isBatchLoadable(influencers)) {
            context.getBatchFetchQueue().removeBatchLoadableEntityKey(key);
        }
    }

    /** Adds an entity to those that one load gave, whose collections a subselect would load together. */
    void noteResult(EntityKey key) {
        if (influencers.hasSubselectLoadableCollections(key.getPersister())) {
            if (loadedTogether == null) {
                loadedTogether = new SubselectFetch(null, null, null, null, new LinkedHashSet<>());
            }
            loadedTogether.getResultingEntityKeys().add(key);
            context.getBatchFetchQueue().addSubselect(key, loadedTogether);
        }
    }
}
