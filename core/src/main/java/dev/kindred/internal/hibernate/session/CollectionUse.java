package dev.kindred.internal.hibernate.session;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Key;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.collection.spi.AbstractPersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** What the application has done with one collection. As long as it has only added to it, it relies on no other element. */
public final class CollectionUse implements Serializable {
    static final StackWalker CALLERS = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private static final long serialVersionUID = 1;

    private boolean read;

    /** What the transaction under way has added: elements, or a map's keys. */
    private transient @Nullable List<@Nullable Object> added;

    private transient boolean foundPresent;

    /** Set once its additions have been laid over those of others, which it does not show. */
    private transient @Nullable Key behind;

    /** Hibernate's cascades go through a collection by its type. */
    static boolean isCascade(Class<?> caller) {
        return org.hibernate.type.CollectionType.class.isAssignableFrom(caller);
    }

    public boolean isUnread() {
        return !read;
    }

    void noteRead(AbstractPersistentCollection<?> collection) {
        if (!read) {
            SharedSessionContractImplementor session = collection.getSession();
            read = session == null || !(SessionWork.of(session).isWriting() || isBeingMerged(collection, session));
        }
    }

    private static boolean isBeingMerged(
            AbstractPersistentCollection<?> collection, SharedSessionContractImplementor session) {
        return SessionWork.of(session).collections().isBeingMerged(collection);
    }

    /** For what answers the application without going through the collection. */
    public void noteAsked() {
        read = true;
    }

    /** @param isNew false if a set had the element already */
    void noteAddition(AbstractPersistentCollection<?> collection, @Nullable Object element, boolean isNew) {
        SharedSessionContractImplementor session = collection.getSession();
        if (session == null || session.isClosed() || !session.isTransactionInProgress()) {
            read = true;
        }
        if (!read && !isBeingMerged(collection, requireNonNull(session))) {
            if (added == null) {
                added = new ArrayList<>();
                SessionWork.of(session).collections().noteAddedTo(collection);
            }
            added.add(element);
            foundPresent |= !isNew;
        }
    }

    public List<@Nullable Object> added() {
        return added == null ? List.of() : added;
    }

    /** Whether an addition has shown the application that some element was there. */
    public boolean hasFoundPresent() {
        return foundPresent;
    }

    public void noteBehind(Key owner) {
        behind = owner;
    }

    /** Throws a conflict if the application has read it although it lacks what others have added. */
    public void requireUnreadIfBehind() {
        if (read && behind != null) {
            throw new ConflictException(behind);
        }
    }

    void endTransaction() {
        behind = null;
        added = null;
        foundPresent = false;
    }
}
