package dev.kindred.internal.hibernate.session;

import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import org.hibernate.collection.spi.PersistentBag;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/** Hibernate's bag, which tells its {@link CollectionUse} what the application does with it. */
public final class WatchedBag<E> extends PersistentBag<E> implements Watched {
    private static final long serialVersionUID = 1;

    private final CollectionUse use = new CollectionUse();

    WatchedBag(SharedSessionContractImplementor session) {
        super(session);
    }

    @Override
    public CollectionUse use() {
        return use;
    }

    @Override
    public Collection<?> unwatched() {
        read();
        return super.bagAsList();
    }

    @Override
    public boolean add(E element) {
        use.noteAddition(this, element, true);
        return super.add(element);
    }

    @Override
    public boolean addAll(Collection<? extends E> elements) {
        elements.forEach(element -> use.noteAddition(this, element, true));
        return super.addAll(elements);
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

    /** Hibernate comes this way for all that goes by position. */
    @Override
    protected List<E> bagAsList() {
        use.noteRead(this);
        return super.bagAsList();
    }
}
