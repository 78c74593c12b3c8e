package dev.kindred.datastore.internal.index;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One state of an entity, from which maintainers make index rows. It holds all of those together to the limit on their
 * number.
 */
public final class IndexedEntity {
    final Entity entity;
    final KindInfo kind;
    final int namespace;
    private byte @Nullable [] path;
    private final boolean stored;
    private long made;

    /** For an entity that is being written, and is refused if it has too many entries. */
    public IndexedEntity(Entity entity, KindInfo kind, int namespace) {
        this(entity, kind, namespace, false);
    }

    /**
     * For an entity in the store, which an index that was declared later may have taken past the limit. It has no
     * entries in an index that exceeds the limit by itself.
     */
    public static IndexedEntity ofStored(Entity entity, KindInfo kind, int namespace) {
        return new IndexedEntity(entity, kind, namespace, true);
    }

    private IndexedEntity(Entity entity, KindInfo kind, int namespace, boolean stored) {
        this.stored = stored;
        this.entity = entity;
        this.kind = kind;
        this.namespace = namespace;
    }

    byte[] path() {
        path = path != null ? path : KeyPaths.encode(entity.key());
        return path;
    }

    public Key key() {
        return entity.key();
    }

    /** The rows in a property's own index. */
    public List<Row> rowsOf(PropertyInfo property) {
        return ValueIndex.rows(property, this);
    }

    public List<Row> rowsOf(IndexInfo index) {
        return IndexMaintainer.of(index).rows(index, this);
    }

    boolean hasSame(String property, IndexedEntity other) {
        return PropertyValues.areSame(entity, other.entity, property);
    }

    /** The columns for each combination of some properties' values, each of which will make so many rows. */
    List<byte[][]> combinations(List<Sort> sorts, boolean withNulls, int rowsEach) {
        List<byte[][]> combinations = new ArrayList<>();
        if (!sorts.isEmpty()) {
            combinations.add(new byte[sorts.size()][]);
        }
        for (int i = 0; i < sorts.size(); i++) {
            List<@Nullable Object> values =
                    PropertyValues.all(entity, sorts.get(i).property(), kind);
            if (!fits((long) combinations.size() * values.size())) {
                return List.of();
            }
            List<byte[][]> longer = new ArrayList<>();
            for (Object value : values) {
                if (value != null || withNulls) {
                    byte[] column = IndexColumns.of(
                            OrderedValues.encode(value), sorts.get(i).descending());
                    for (byte[][] start : combinations) {
                        byte[][] columns = start.clone();
                        columns[i] = column;
                        longer.add(columns);
                    }
                }
            }
            combinations = longer;
        }
        return admits((long) combinations.size() * rowsEach) ? combinations : List.of();
    }

    /** An entry with one ascending column. */
    Row entry(byte[] prefix, @Nullable Object value) {
        return entry(prefix, new byte[][] {IndexColumns.of(OrderedValues.encode(value), false)}, 0);
    }

    /** The value of an entry is the length of each column, so that readers need not parse them. */
    Row entry(byte[] prefix, byte[][] columns, int pathFrom) {
        byte[] lengths = new byte[columns.length];
        for (int i = 0; i < columns.length; i++) {
            lengths[i] = (byte) columns[i].length;
        }
        return new Row(
                joined(prefix, columns).put(path(), pathFrom, path().length).toArray(), lengths);
    }

    static ByteWriter joined(byte[] prefix, byte[][] columns) {
        ByteWriter out = new ByteWriter().put(prefix);
        for (byte[] column : columns) {
            out.put(column);
        }
        return out;
    }

    /** Counts rows that are about to be made, and says whether to make them. */
    boolean admits(long rows) {
        boolean fits = fits(rows);
        made += fits ? rows : 0;
        return fits;
    }

    private boolean fits(long rows) {
        if (!stored && made + rows > Limits.INDEX_ENTRIES) {
            throw new IllegalArgumentException(
                    "%s would have more than %d index entries. Make its long lists unindexed, or keep two lists out of one index."
                            .formatted(entity.key(), Limits.INDEX_ENTRIES));
        }
        return rows <= Limits.INDEX_ENTRIES;
    }
}
