package dev.kindred.internal.hibernate.session;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.hibernate.Hibernate;
import org.hibernate.collection.spi.AbstractPersistentCollection;
import org.hibernate.collection.spi.PersistentCollection;
import org.jspecify.annotations.Nullable;

/** What one transaction knows of its collections. It keeps none in memory that has left the session. */
public final class CollectionUses {
    private static final int FIRST_PURGE = 64;

    private final List<AbstractPersistentCollection<?>> addedTo = new ArrayList<>(0);

    /** What takes back the guard of the query that read each collection's elements. */
    private final Map<CollectionUse, Runnable> guards = new WeakHashMap<>(2);

    private int nextPurge = FIRST_PURGE;
    private @Nullable Object merged;

    /** Merging a managed instance empties and refills its collections, which is no use that the application makes of them. */
    public void merging(Object original, Runnable merge) {
        Object outer = merged;
        merged = Hibernate.isInitialized(original) ? Hibernate.unproxy(original) : null;
        try {
            merge.run();
        } finally {
            merged = outer;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isBeingMerged(PersistentCollection<?> collection) {
        return merged != null && collection.getOwner() == merged;
    }

    void noteAddedTo(AbstractPersistentCollection<?> collection) {
        if (addedTo.size() >= nextPurge) {
            addedTo.removeIf(earlier -> earlier.getSession() == null);
            nextPurge = FIRST_PURGE + 2 * addedTo.size();
        }
        addedTo.add(collection);
    }

    /** Those that the transaction added to before reading them. */
    public List<PersistentCollection<?>> addedTo() {
        return List.copyOf(addedTo);
    }

    public void noteGuard(Watched collection, Runnable takeBack) {
        guards.put(collection.use(), takeBack);
    }

    /** Takes back the guard of a collection's elements, and says whether there was one. */
    public boolean unguard(Watched collection) {
        Runnable takeBack = guards.remove(collection.use());
        if (takeBack != null) {
            takeBack.run();
        }
        return takeBack != null;
    }

    void end() {
        addedTo.forEach(collection -> ((Watched) collection).use().endTransaction());
    }
}
