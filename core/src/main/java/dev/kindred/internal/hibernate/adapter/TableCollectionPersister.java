package dev.kindred.internal.hibernate.adapter;

import dev.kindred.internal.hibernate.load.CollectionStorage;
import dev.kindred.internal.hibernate.session.Elements;
import dev.kindred.internal.hibernate.write.CollectionWrites;
import java.util.UUID;
import org.hibernate.cache.spi.access.CollectionDataAccess;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.id.uuid.UuidGenerator;
import org.hibernate.metamodel.spi.RuntimeModelCreationContext;
import org.hibernate.persister.collection.BasicCollectionPersister;
import org.jspecify.annotations.Nullable;

/** The persister for collections that SQL would keep in a table of their own. */
public final class TableCollectionPersister extends BasicCollectionPersister {
    private final CollectionStorage storage = new CollectionStorage(this);

    public TableCollectionPersister(
            org.hibernate.mapping.Collection collection,
            CollectionDataAccess cache,
            RuntimeModelCreationContext context) {
        super(collection, cache, context);
    }

    @Override
    public void postInstantiate() {
        // It would only prepare SQL.
    }

    @Override
    public boolean isInverse() {
        return super.isInverse() || (storage != null && storage.queuesAdditions());
    }

    @Override
    public void initialize(Object key, SharedSessionContractImplementor session) {
        storage.load(key, session);
    }

    @Override
    public void recreate(PersistentCollection<?> collection, Object key, SharedSessionContractImplementor session) {
        collection.preInsert(this);
        CollectionWrites.of(this, key, session).write(collection);
    }

    @Override
    public void remove(Object key, SharedSessionContractImplementor session) {
        CollectionWrites.of(this, key, session).clear();
    }

    @Override
    public void deleteRows(PersistentCollection<?> collection, Object key, SharedSessionContractImplementor session) {
        // Hibernate calls insertRows right after, which writes every change.
    }

    @Override
    public void updateRows(PersistentCollection<?> collection, Object key, SharedSessionContractImplementor session) {
        // As for deleteRows.
    }

    @Override
    public void insertRows(PersistentCollection<?> collection, Object key, SharedSessionContractImplementor session) {
        collection.preInsert(this);
        CollectionWrites.of(this, key, session).write(collection);
    }

    @Override
    public void processQueuedOps(
            PersistentCollection<?> collection, Object key, SharedSessionContractImplementor session) {
        CollectionWrites.of(this, key, session).writeQueued(collection);
    }

    @Override
    public int getSize(Object key, SharedSessionContractImplementor session) {
        return Elements.of(storage.ask(key, session)).size();
    }

    @Override
    public boolean elementExists(Object key, Object element, SharedSessionContractImplementor session) {
        return Elements.of(storage.ask(key, session)).contains(element);
    }

    @Override
    public boolean indexExists(Object key, Object index, SharedSessionContractImplementor session) {
        return storage.elementAt(key, index, session) != null;
    }

    @Override
    public @Nullable Object getElementByIndex(
            Object key, Object index, SharedSessionContractImplementor session, Object owner) {
        return storage.elementAt(key, index, session);
    }

    /** A {@code @CollectionId} is not stored. It only tells the elements apart in the session's snapshot. */
    @Override
    public BeforeExecutionGenerator getGenerator() {
        return new UuidGenerator(UUID.class);
    }
}
