package dev.kindred.internal.hibernate.session;

import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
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
        return bagAsList();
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

    @Override
    public int size() {
        use.noteRead(this);
        return super.size();
    }

    @Override
    public boolean isEmpty() {
        use.noteRead(this);
        return super.isEmpty();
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
    public void add(int index, E element) {
        use.noteRead(this);
        super.add(index, element);
    }

    @Override
    public boolean addAll(int index, Collection<? extends E> elements) {
        use.noteRead(this);
        return super.addAll(index, elements);
    }

    @Override
    public E get(int index) {
        use.noteRead(this);
        return super.get(index);
    }

    @Override
    public E set(int index, E element) {
        use.noteRead(this);
        return super.set(index, element);
    }

    @Override
    public E remove(int index) {
        use.noteRead(this);
        return super.remove(index);
    }

    @Override
    public int indexOf(Object element) {
        use.noteRead(this);
        return super.indexOf(element);
    }

    @Override
    public int lastIndexOf(Object element) {
        use.noteRead(this);
        return super.lastIndexOf(element);
    }

    @Override
    public ListIterator<E> listIterator() {
        use.noteRead(this);
        return super.listIterator();
    }

    @Override
    public ListIterator<E> listIterator(int index) {
        use.noteRead(this);
        return super.listIterator(index);
    }

    @Override
    public List<E> subList(int from, int to) {
        use.noteRead(this);
        return super.subList(from, to);
    }
}
