package dev.kindred.datastore;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Values by name, in the order in which they were first set. Most entities have few properties and are made by the
 * million, so this is plain arrays, with a hash table only for a wide one. Only a builder changes it.
 */
final class PropertyMap extends AbstractMap<String, @Nullable Object> {
    private static final int SEARCHED_IN_TURN = 24;

    private String[] names;
    private @Nullable Object[] values;
    private boolean[] unindexed;
    private int size;
    private @Nullable Map<String, Integer> positions;

    PropertyMap() {
        names = new String[8];
        values = new Object[8];
        unindexed = new boolean[8];
    }

    /** Takes over the arrays, which many maps may share since a builder copies a map before it changes it. */
    PropertyMap(String[] names, @Nullable Object[] values, boolean[] unindexed, int size) {
        this.names = names;
        this.values = values;
        this.unindexed = unindexed;
        this.size = size;
        if (size > SEARCHED_IN_TURN) {
            index();
        }
    }

    PropertyMap(PropertyMap other) {
        names = other.names.clone();
        values = other.values.clone();
        unindexed = other.unindexed.clone();
        size = other.size;
        positions = other.positions == null ? null : new HashMap<>(other.positions);
    }

    @SuppressWarnings("ReferenceEquality") // the catalog's names are interned, as are those in source code
    private int positionOf(@Nullable Object name) {
        if (positions != null || name == null) {
            return positions == null ? -1 : positions.getOrDefault(name, -1);
        }
        for (int i = 0; i < size; i++) {
            if (names[i] == name) {
                return i;
            }
        }
        int hash = name.hashCode();
        for (int i = 0; i < size; i++) {
            if (names[i].hashCode() == hash && names[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }

    boolean isIndexed(String name) {
        int position = positionOf(name);
        return position < 0 || !unindexed[position];
    }

    /** Whether the same properties are indexed, given that both have the same names. */
    boolean indexesAs(PropertyMap other) {
        for (int i = 0; i < size; i++) {
            if (unindexed[i] == other.isIndexed(names[i])) {
                return false;
            }
        }
        return true;
    }

    void set(String name, @Nullable Object value, boolean indexed) {
        int position = positionOf(name);
        if (position < 0) {
            if (size == names.length) {
                names = Arrays.copyOf(names, 2 * size + 1);
                values = Arrays.copyOf(values, 2 * size + 1);
                unindexed = Arrays.copyOf(unindexed, 2 * size + 1);
            }
            position = size++;
            names[position] = name;
            if (positions != null) {
                positions.put(name, position);
            } else if (size > SEARCHED_IN_TURN) {
                index();
            }
        }
        values[position] = value;
        unindexed[position] = !indexed;
    }

    void unset(String name) {
        int position = positionOf(name);
        if (position >= 0) {
            size--;
            System.arraycopy(names, position + 1, names, position, size - position);
            System.arraycopy(values, position + 1, values, position, size - position);
            System.arraycopy(unindexed, position + 1, unindexed, position, size - position);
            values[size] = null;
            if (positions != null) {
                positions.remove(name);
                for (int i = position; i < size; i++) {
                    positions.put(names[i], i);
                }
            }
        }
    }

    private void index() {
        Map<String, Integer> all = new HashMap<>(4 * size);
        for (int i = 0; i < size; i++) {
            all.put(names[i], i);
        }
        positions = all;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
        return positionOf(name) >= 0;
    }

    @Override
    public @Nullable Object get(@Nullable Object name) {
        int position = positionOf(name);
        return position < 0 ? null : values[position];
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super @Nullable Object> action) {
        for (int i = 0; i < size; i++) {
            action.accept(names[i], values[i]);
        }
    }

    @Override
    public Set<String> keySet() {
        return new Parts<>(i -> names[i]) {
            @Override
            public boolean contains(@Nullable Object name) {
                return containsKey(name);
            }
        };
    }

    @Override
    public Set<Map.Entry<String, @Nullable Object>> entrySet() {
        return new Parts<>(i -> new SimpleImmutableEntry<>(names[i], values[i]));
    }

    private class Parts<T> extends AbstractSet<T> {
        private final IntFunction<T> at;

        Parts(IntFunction<T> at) {
            this.at = at;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public Iterator<T> iterator() {
            return new Iterator<>() {
                private int next;

                @Override
                public boolean hasNext() {
                    return next < size;
                }

                @Override
                public T next() {
                    if (next == size) {
                        throw new NoSuchElementException();
                    }
                    return at.apply(next++);
                }
            };
        }
    }
}
