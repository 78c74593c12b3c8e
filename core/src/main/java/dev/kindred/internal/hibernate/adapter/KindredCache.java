package dev.kindred.internal.hibernate.adapter;

import dev.kindred.datastore.DatastoreCache;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.session.Tenants;
import dev.kindred.internal.hibernate.session.Unit;
import jakarta.persistence.PersistenceException;
import org.hibernate.cache.internal.DisabledCaching;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.jspecify.annotations.Nullable;

/** JPA's and Hibernate's view of the datastore's cache, which has no regions. */
final class KindredCache extends DisabledCaching {
    private static final long serialVersionUID = 1;

    KindredCache(SessionFactoryImplementor factory) {
        super(factory);
    }

    private DatastoreCache cache() {
        return Unit.of(getSessionFactory()).datastore().cache();
    }

    private ClassBinding binding(String entityName) {
        return Unit.of(getSessionFactory())
                .mapping()
                .of(getSessionFactory().getMappingMetamodel().getEntityDescriptor(entityName));
    }

    private @Nullable Key reference(String entityName, Object id) {
        ClassBinding binding = binding(entityName);
        Key reference = binding.referenceOrNull(
                binding.persister().getIdentifierMapping().getJavaType().coerce(id));
        return reference == null ? null : Tenants.ofCurrentTenant(reference, getSessionFactory());
    }

    @Override
    public boolean containsEntity(String entityName, Object id) {
        Key reference = reference(entityName, id);
        return reference != null && cache().contains(reference);
    }

    @Override
    public boolean containsEntity(Class<?> type, Object id) {
        return containsEntity(type.getName(), id);
    }

    @Override
    @SuppressWarnings("rawtypes") // as Hibernate declares it
    public boolean contains(Class type, Object id) {
        return containsEntity(type.getName(), id);
    }

    @Override
    public void evictEntityData(String entityName, Object id) {
        Key reference = reference(entityName, id);
        if (reference != null) {
            cache().evict(reference);
        }
    }

    @Override
    public void evictEntityData(Class<?> type, Object id) {
        evictEntityData(type.getName(), id);
    }

    @Override
    @SuppressWarnings("rawtypes") // as Hibernate declares it
    public void evict(Class type, Object id) {
        evictEntityData(type.getName(), id);
    }

    @Override
    public void evictEntityData(String entityName) {
        cache().evict(binding(entityName).model().kind().name());
    }

    @Override
    public void evictEntityData(Class<?> type) {
        evictEntityData(type.getName());
    }

    @Override
    @SuppressWarnings("rawtypes") // as Hibernate declares it
    public void evict(Class type) {
        evictEntityData(type.getName());
    }

    @Override
    public void evictAll() {
        cache().evictAll();
    }

    @Override
    public void evictEntityData() {
        evictAll();
    }

    @Override
    public void evictAllRegions() {
        evictAll();
    }

    @Override
    public void evictRegion(String region) {
        evictAll();
    }

    @Override
    public void evictQueryRegions() {
        evictAll();
    }

    @Override
    public void evictDefaultQueryRegion() {
        evictAll();
    }

    @Override
    public void evictQueryRegion(String region) {
        evictAll();
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        if (!type.isInstance(this) && type != DatastoreCache.class) {
            throw new PersistenceException("The cache is no " + type.getName() + ". Unwrap it to DatastoreCache.");
        }
        return type.cast(type.isInstance(this) ? this : cache());
    }
}
