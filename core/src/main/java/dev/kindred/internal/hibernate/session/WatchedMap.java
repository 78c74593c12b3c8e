package dev.kindred.internal.hibernate.session;

import java.util.Collection;
import java.util.Set;
import org.hibernate.collection.spi.PersistentMap;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** Hibernate's map, which tells its {@link CollectionUse} what the application does with it. */
public sealed class WatchedMap<K, E> extends PersistentMap<K, E> implements Watched permits WatchedSortedMap {
    private static final long serialVersionUID = 1;

    private final CollectionUse use = new CollectionUse();

    WatchedMap(SharedSessionContractImplementor session) {
        super(session);
    }

    @Override
    public CollectionUse use() {
        return use;
    }

    @Override
    public Collection<?> unwatched() {
        read();
        return map.values();
    }

    @Override
    public E put(K key, E value) {
        use.noteAddition(this, key, true);
        return super.put(key, value);
    }

    @Override
    public Collection<E> values() {
        if (use.isUnread() && !(wasInitialized() && CollectionUse.isCascade(CollectionUse.CALLERS.getCallerClass()))) {
            use.noteRead(this);
        }
        return super.values();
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
    public boolean equals(@Nullable Object other) {
        use.noteRead(this);
        return super.equals(other);
    }

    @Override
    public int hashCode() {
        use.noteRead(this);
        return super.hashCode();
    }

    @Override
    public boolean containsKey(Object key) {
        use.noteRead(this);
        return super.containsKey(key);
    }

    @Override
    public boolean containsValue(Object value) {
        use.noteRead(this);
        return super.containsValue(value);
    }

    @Override
    public @Nullable E get(Object key) {
        use.noteRead(this);
        return super.get(key);
    }

    @Override
    public E remove(Object key) {
        use.noteRead(this);
        return super.remove(key);
    }

    @Override
    public Set<K> keySet() {
        use.noteRead(this);
        return super.keySet();
    }

    @Override
    public Set<Entry<K, E>> entrySet() {
        use.noteRead(this);
        return super.entrySet();
    }
}
