package dev.kindred.internal.hibernate.session;

import java.util.Collection;
import java.util.Iterator;
import org.hibernate.collection.spi.PersistentSet;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** Hibernate's set, which tells its {@link CollectionUse} what the application does with it. */
public sealed class WatchedSet<E> extends PersistentSet<E> implements Watched permits WatchedSortedSet {
    private static final long serialVersionUID = 1;

    private final CollectionUse use = new CollectionUse();

    WatchedSet(SharedSessionContractImplementor session) {
        super(session);
    }

    @Override
    public CollectionUse use() {
        return use;
    }

    @Override
    public Collection<?> unwatched() {
        read();
        return set;
    }

    @Override
    public boolean add(E element) {
        boolean added = super.add(element);
        use.noteAddition(this, element, added);
        return added;
    }

    @Override
    public boolean addAll(Collection<? extends E> elements) {
        boolean changed = false;
        for (E element : elements) {
            changed |= add(element);
        }
        return changed;
    }

    @Override
    public Iterator<E> iterator() {
        if (use.isUnread() && !(wasInitialized() && CollectionUse.isCascade(CollectionUse.CALLERS.getCallerClass()))) {
            use.noteRead(this);
        }
        return super.iterator();
    }

    /** Hibernate asks this for {@code size} and {@code isEmpty}. */
    @Override
    protected boolean readSize() {
        use.noteRead(this);
        return super.readSize();
    }

    @Override
    public void clear() {
        use.noteRead(this);
        super.clear();
    }

    @Override
    public String toString() {
        use.noteRead(this);
        return super.toString();
    }

    @Override
    public boolean contains(Object element) {
        use.noteRead(this);
        return super.contains(element);
    }

    @Override
    public boolean containsAll(Collection<?> elements) {
        use.noteRead(this);
        return super.containsAll(elements);
    }

    @Override
    public Object[] toArray() {
        use.noteRead(this);
        return super.toArray();
    }

    @Override
    public <A> A[] toArray(A[] array) {
        use.noteRead(this);
        return super.toArray(array);
    }

    @Override
    public boolean remove(Object element) {
        use.noteRead(this);
        return super.remove(element);
    }

    @Override
    public boolean removeAll(Collection<?> elements) {
        use.noteRead(this);
        return super.removeAll(elements);
    }

    @Override
    public boolean retainAll(Collection<?> elements) {
        use.noteRead(this);
        return super.retainAll(elements);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        use.noteRead(this);
        return super.equals(other);
    }

    @Override
    public int hashCode() {
        use.noteRead(this);
        return super.hashCode();
    }
}
