package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.codec.ColumnDecoder;
import dev.kindred.datastore.internal.codec.DecodedEntities;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Goes through all entities of a kind in key order, and stops at those that pass a query's filters. It decodes only the
 * properties that the query and its caller use, and tests the filters a {@link Segment} at a time.
 */
final class ColumnScan {

    private final QueryExecution execution;
    private final KindInfo kind;
    private final SegmentReader reader;
    private final Predicate<String> wanted;
    private final int[] ids;
    private final String[] names;
    private final boolean[] unindexed;
    private final boolean renamed;

    private @Nullable Segment segment;
    private Key[] keys = {};
    private final @Nullable Object[][] columns;
    private BitSet passing = new BitSet();
    private int row = -1;
    private Consumer<List<StoredEntity>> listener = found -> {};

    ColumnScan(QueryExecution execution, IndexSource source) {
        this.execution = execution;
        this.kind = source.kind();
        this.wanted = storedNames(execution.query, kind);
        List<PropertyInfo> properties = kind.properties().stream()
                .filter(property -> wanted.test(property.name()))
                .toList();
        this.ids = properties.stream().mapToInt(PropertyInfo::id).toArray();
        this.names = properties.stream().map(PropertyInfo::name).toArray(String[]::new);
        this.unindexed = new boolean[ids.length];
        this.renamed = !kind.renames().isEmpty();
        this.columns = new Object[ids.length][];
        this.reader = new SegmentReader(execution.fetcher, execution.query.namespace(), source.prefix(), ids);
    }

    /** Tells the names, of any age, of the properties that a query or its caller reads, and of those that hold them. */
    static Predicate<String> storedNames(Query query, KindInfo kind) {
        Set<String> used = new HashSet<>(Objects.requireNonNullElse(query.needed(), Set.of()));
        query.properties().forEach(column -> used.add(Collation.propertyOf(column)));
        Set<String> current = new HashSet<>();
        for (String name : used) {
            for (int end = name.length(); end > 0; end = name.lastIndexOf('.', end - 1)) {
                current.add(kind.renames().current(name.substring(0, end)));
            }
        }
        return name -> current.contains(kind.renames().current(name));
    }

    /** Names who hears of the entities that pass, a segment's at a time. */
    void onPassing(Consumer<List<StoredEntity>> action) {
        listener = action;
    }

    /** Moves to the next entity that passes, if there is one. */
    boolean advance() {
        for (int next = passing.nextSetBit(row + 1); ; next = passing.nextSetBit(0)) {
            if (next >= 0) {
                row = next;
                return true;
            }
            Segment following = reader.next();
            if (following == null) {
                return false;
            }
            enter(following);
        }
    }

    private void enter(Segment following) {
        segment = following;
        keys = following.keys();
        Arrays.setAll(columns, i -> following.column(ids[i]));
        row = keys.length;
        passing = execution.matcher.passing(
                keys.length,
                this::encoded,
                at -> !execution.matcher.match(partAt(at), null).isEmpty());
        if (!passing.isEmpty()) {
            listener.accept(new Passing(keys, following.heads, passing));
        }
    }

    /** It makes its elements only if somebody asks, which most transactions never do. */
    private static final class Passing extends AbstractList<StoredEntity> {
        private final Key[] keys;
        private final byte[][] heads;
        private final BitSet rows;
        private int @Nullable [] positions;

        Passing(Key[] keys, byte[][] heads, BitSet rows) {
            this.keys = keys;
            this.heads = heads;
            this.rows = rows;
        }

        @Override
        public StoredEntity get(int index) {
            positions = positions != null ? positions : rows.stream().toArray();
            return new StoredEntity(keys[positions[index]], heads[positions[index]]);
        }

        @Override
        public int size() {
            return rows.cardinality();
        }
    }

    /** The ordered encodings of each entity's values in a column; null for one that has to be decoded by itself. */
    byte[][][] encoded(String column) {
        return requireNonNull(segment).encoded(column, kind, at -> {
            Entity entity = fromColumns(at);
            return entity == null ? null : execution.matcher.orderedValues(entity, column);
        });
    }

    /** The present entity's place in its segment's columns. */
    int row() {
        return row;
    }

    Key key() {
        return keys[row];
    }

    StoredEntity stored() {
        return storedAt(row);
    }

    private StoredEntity storedAt(int at) {
        return new StoredEntity(keys[at], requireNonNull(segment).heads[at]);
    }

    /** The present entity, with the properties that are used. */
    Entity part() {
        return partAt(row);
    }

    private Entity partAt(int at) {
        Entity entity = fromColumns(at);
        return entity != null ? entity : execution.fetcher.view().partOf(storedAt(at), wanted);
    }

    private @Nullable Entity fromColumns(int at) {
        @Nullable Object[] values = new Object[ids.length];
        String[] present = names;
        int size = 0;
        for (int i = 0; i < values.length; i++) {
            Object value = columns[i][at];
            if (value == ColumnDecoder.Gap.UNREAD) {
                return null;
            } else if (value != ColumnDecoder.Gap.ABSENT) {
                if (size < i) {
                    present = present == names ? names.clone() : present;
                    present[size] = names[i];
                }
                values[size++] = value;
            }
        }
        Entity entity = DecodedEntities.of(keys[at], 0, present, values, unindexed, size);
        return renamed ? kind.renames().asRead(entity) : entity;
    }
}
