package dev.kindred.internal.hibernate.write;

import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.Mapping.CollectionBinding;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.StoredForms;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.work.UnitOfWork;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.CollectionEntry;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.persister.collection.CollectionPersister;
import org.jspecify.annotations.Nullable;

/** Writes one collection, which either its owner or its elements keep. */
public abstract sealed class CollectionWrites permits ListWrites, LinkWrites {
    final SharedSessionContractImplementor session;
    final CollectionBinding binding;
    final Attribute attribute;
    final Plural plural;
    private final Object collectionKey;
    final Key owner;
    final @Nullable EntityEntry ownerEntry;

    CollectionWrites(CollectionBinding binding, Object key, SharedSessionContractImplementor session) {
        CollectionPersister persister = binding.persister();
        PersistenceContext context = session.getPersistenceContextInternal();
        this.session = session;
        this.collectionKey = key;
        this.binding = binding;
        this.attribute = binding.attribute();
        this.plural = binding.plural();

        boolean byId = persister.getCollectionType().useLHSPrimaryKey();
        Object instance = byId
                ? context.getEntity(
                        session.generateEntityKey(key, binding.owner().persister()))
                : context.getCollection(session.generateCollectionKey(persister, key))
                        .getOwner();
        this.ownerEntry = instance == null ? null : context.getEntry(instance);
        this.owner = byId
                ? binding.owner().reference(key)
                : StoredForms.of(session).reference(binding.owner().model(), instance);
    }

    public static CollectionWrites of(
            CollectionPersister persister, Object key, SharedSessionContractImplementor session) {
        CollectionBinding binding = SessionWork.mapping(session).collection(persister.getRole());
        return binding.attribute().property() != null
                ? new ListWrites(binding, key, session)
                : new LinkWrites(binding, key, session);
    }

    /** Makes the store agree with a loaded collection. */
    public void write(PersistentCollection<?> collection) {
        SessionWork.of(session).write(work -> write(work, collection));
    }

    abstract void write(UnitOfWork work, PersistentCollection<?> collection);

    /** Writes what was added to a collection that was never loaded. Only one that its elements keep has such a queue. */
    public void writeQueued(PersistentCollection<?> collection) {}

    boolean isBeingUpdated(@Nullable PersistentCollection<?> collection) {
        CollectionEntry entry = collection == null || session.isStateless()
                ? null
                : session.getPersistenceContextInternal().getCollectionEntry(collection);
        return entry != null && entry.isDoupdate();
    }

    public void clear() {
        PersistentCollection<?> collection = session.getPersistenceContextInternal()
                .getCollection(session.generateCollectionKey(binding.persister(), collectionKey));
        if (isBeingUpdated(collection) && !collection.empty()) {
            // Hibernate rewrites a bag by removing and recreating it, and recreating does the whole job.
            return;
        }
        boolean ownerIsDeleted = ownerEntry != null
                && ownerEntry.getStatus().isDeletedOrGone()
                && !outlivesRemoval(SessionWork.mapping(session)
                        .of(ownerEntry.getPersister())
                        .model());
        SessionWork.of(session).write(work -> clear(work, collection, ownerIsDeleted));
    }

    abstract void clear(UnitOfWork work, @Nullable PersistentCollection<?> collection, boolean ownerIsDeleted);

    boolean outlivesRemoval(ClassModel type) {
        return SessionWork.mapping(session).sql().outlivesRemoval(type);
    }
}
