package dev.kindred.internal.hibernate.session;

import java.util.Comparator;
import java.util.SortedSet;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** A {@link WatchedSet} whose elements are sorted in memory. */
@SuppressWarnings("JdkObsolete") // Hibernate maps no navigable one
public final class WatchedSortedSet<E> extends WatchedSet<E> implements SortedSet<E> {
    private static final long serialVersionUID = 1;

    WatchedSortedSet(SharedSessionContractImplementor session) {
        super(session);
    }

    private SortedSet<E> sorted() {
        read();
        return (SortedSet<E>) set;
    }

    private SortedSet<E> asked() {
        use().noteRead(this);
        return sorted();
    }

    /** A change through a view is found by comparing the set with its snapshot. */
    private SortedSet<E> viewed() {
        setDirectlyAccessible(true);
        return asked();
    }

    @Override
    public @Nullable Comparator<? super E> comparator() {
        return sorted().comparator();
    }

    @Override
    public E first() {
        return asked().first();
    }

    @Override
    public E last() {
        return asked().last();
    }

    @Override
    public SortedSet<E> subSet(E from, E to) {
        return viewed().subSet(from, to);
    }

    @Override
    public SortedSet<E> headSet(E to) {
        return viewed().headSet(to);
    }

    @Override
    public SortedSet<E> tailSet(E from) {
        return viewed().tailSet(from);
    }
}
