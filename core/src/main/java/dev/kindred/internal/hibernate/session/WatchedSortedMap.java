package dev.kindred.internal.hibernate.session;

import java.util.Comparator;
import java.util.SortedMap;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** A {@link WatchedMap} whose keys are sorted in memory. */
@SuppressWarnings("JdkObsolete") // Hibernate maps no navigable one
public final class WatchedSortedMap<K, E> extends WatchedMap<K, E> implements SortedMap<K, E> {
    private static final long serialVersionUID = 1;

    WatchedSortedMap(SharedSessionContractImplementor session) {
        super(session);
    }

    private SortedMap<K, E> sorted() {
        read();
        return (SortedMap<K, E>) map;
    }

    private SortedMap<K, E> asked() {
        use().noteRead(this);
        return sorted();
    }

    /** A change through a view is found by comparing the map with its snapshot. */
    private SortedMap<K, E> viewed() {
        setDirectlyAccessible(true);
        return asked();
    }

    @Override
    public @Nullable Comparator<? super K> comparator() {
        return sorted().comparator();
    }

    @Override
    public K firstKey() {
        return asked().firstKey();
    }

    @Override
    public K lastKey() {
        return asked().lastKey();
    }

    @Override
    public SortedMap<K, E> subMap(K from, K to) {
        return viewed().subMap(from, to);
    }

    @Override
    public SortedMap<K, E> headMap(K to) {
        return viewed().headMap(to);
    }

    @Override
    public SortedMap<K, E> tailMap(K from) {
        return viewed().tailMap(from);
    }
}
