package dev.kindred.datastore.internal.table;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where in an entity a column's value lies. */
public sealed interface ColumnSource {
    /** The stored value for one row. */
    @Nullable
    Object valueIn(TableRow row);

    /** The entity's reference: its key, without the parent if the kind is located. */
    record OwnKey(boolean located) implements ColumnSource {
        @Override
        public Object valueIn(TableRow row) {
            return reference(row.entity().key(), located);
        }
    }

    /**
     * The reference to the entity's parent.
     *
     * @param kind a parent of another kind counts as none; null for any kind
     */
    record Parent(@Nullable String kind, boolean located) implements ColumnSource {
        @Override
        public @Nullable Object valueIn(TableRow row) {
            Key parent = row.entity().key().parent();
            return parent == null || (kind != null && !kind.equals(parent.kind())) ? null : reference(parent, located);
        }
    }

    /**
     * A property.
     *
     * @param path the names that lead to it through embedded entities
     * @param whenMissing what it reads as where it is missing, and also where it is null unless it {@code keepsNull}
     * @param queryable whether the datastore's filters and sorts see the values that this gives
     */
    record StoredProperty(List<String> path, @Nullable Object whenMissing, boolean keepsNull, boolean queryable)
            implements ColumnSource {
        public StoredProperty(List<String> path) {
            this(path, null, true, true);
        }

        @Override
        public @Nullable Object valueIn(TableRow row) {
            return in(row.entity());
        }

        @Nullable
        Object in(@Nullable Object start) {
            Object holder = at(start, path.subList(0, path.size() - 1));
            if (!(holder instanceof PropertyContainer container)) {
                return null;
            }
            String name = path.get(path.size() - 1);
            Object value = container.get(name, Object.class);
            return value != null || (keepsNull && container.has(name)) ? value : whenMissing;
        }
    }

    /**
     * The list's element that the row stands for, or a property within it.
     *
     * @param whenNull what a null or missing property reads as
     */
    record Element(List<String> path, @Nullable Object whenNull) implements ColumnSource {
        @Override
        public @Nullable Object valueIn(TableRow row) {
            Object value = at(row.element(), path);
            return value == null ? whenNull : value;
        }
    }

    /** The position of the row's element in its list, counted from {@code first}. */
    record ElementPosition(long first) implements ColumnSource {
        @Override
        public Object valueIn(TableRow row) {
            RemovedRow removed = row.removed();
            return first + (removed == null ? row.position() : removed.position());
        }
    }

    /** The column that says whether a list's row is soft-deleted. */
    record Mark(@Nullable Object whenPresent) implements ColumnSource {
        @Override
        public @Nullable Object valueIn(TableRow row) {
            RemovedRow removed = row.removed();
            return removed == null ? whenPresent : removed.mark();
        }
    }

    /** What a tool works out from the entity. No index serves it, and the catalog cannot keep it. */
    record Derived(Function<dev.kindred.datastore.Entity, @Nullable Object> value) implements ColumnSource {
        @Override
        public @Nullable Object valueIn(TableRow row) {
            return value.apply(row.entity());
        }
    }

    /** The same in every row. */
    record Constant(@Nullable Object value) implements ColumnSource {
        @Override
        public @Nullable Object valueIn(TableRow row) {
            return value;
        }
    }

    /** One part of the id in a reference. */
    record IdPart(ColumnSource reference, KeyFormat format, int part) implements ColumnSource {
        @Override
        public @Nullable Object valueIn(TableRow row) {
            return single(reference.valueIn(row)) instanceof Key key
                    ? format.partsOf(key).get(part)
                    : null;
        }
    }

    /** A value of the entity that a reference leads to, for a foreign key that is not to an id. */
    record TargetValue(ColumnSource reference, boolean located, ColumnSource inTarget) implements ColumnSource {
        @Override
        public @Nullable Object valueIn(TableRow row) {
            Entity target = single(reference.valueIn(row)) instanceof Key key
                    ? row.reader().get(key, located)
                    : null;
            return target == null ? null : inTarget.valueIn(new TableRow(row.reader(), target));
        }
    }

    /** A source for each {@linkplain TableRow#className class}. The others have null. */
    record ByClass(Map<String, ColumnSource> sources) implements ColumnSource {
        @Override
        public @Nullable Object valueIn(TableRow row) {
            ColumnSource source = sources.get(row.className());
            return source == null ? null : source.valueIn(row);
        }
    }

    /** A list of one as its element, and an empty one as null, as a single attribute reads them. */
    static @Nullable Object single(@Nullable Object stored) {
        return stored instanceof List<?> list && list.size() <= 1 ? (list.isEmpty() ? null : list.get(0)) : stored;
    }

    private static Key reference(Key key, boolean located) {
        return located ? key.withParent(null) : key;
    }

    private static @Nullable Object at(@Nullable Object start, List<String> path) {
        Object value = start;
        for (String name : path) {
            value = value instanceof PropertyContainer container ? container.get(name, Object.class) : null;
        }
        return value;
    }
}
