package dev.kindred.datastore.internal.index;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.codec.ByteReader;
import dev.kindred.datastore.internal.codec.ByteWriter;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.internal.text.Document;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The index rows of one entity. */
public final class IndexRows {
    private final Entity entity;
    private final KindInfo kind;
    private final int namespace;
    private final byte[] path;
    private final boolean stored;
    private long made;

    /** For an entity that is being written, and is refused if it has too many entries. */
    public IndexRows(Entity entity, KindInfo kind, int namespace) {
        this(entity, kind, namespace, false);
    }

    /**
     * For an entity in the store, which an index that was declared later may have taken past the limit. It has no
     * entries in an index that exceeds the limit by itself.
     */
    public static IndexRows ofStored(Entity entity, KindInfo kind, int namespace) {
        return new IndexRows(entity, kind, namespace, true);
    }

    private IndexRows(Entity entity, KindInfo kind, int namespace, boolean stored) {
        this.stored = stored;
        this.entity = entity;
        this.kind = kind;
        this.namespace = namespace;
        this.path = KeyPaths.encode(entity.key());
    }

    /** The rows in a property's own index, which holds only the values that were written as indexed. */
    public List<Row> of(PropertyInfo property) {
        List<@Nullable Object> values = PropertyValues.indexed(entity, property.name());
        if (!admits(values.size())) {
            return List.of();
        }
        made += values.size();
        byte[] prefix = Layout.index(namespace, property.indexId());
        List<Row> rows = new ArrayList<>(values.size());
        for (Object value : values) {
            rows.add(entry(prefix, new byte[][] {Columns.of(OrderedValues.encode(value), false)}, 0));
        }
        return rows;
    }

    /** The rows in a declared index. In a unique one a row's key holds the values alone, and its value is the path. */
    public List<Row> of(IndexInfo index) {
        List<Row> rows = new ArrayList<>();
        byte[] prefix = index.prefix(namespace);
        if (index.holdsPostings()) {
            return postings(prefix);
        }
        for (byte[][] columns : combinations(index)) {
            if (index.definition().unique()) {
                rows.add(new Row(joined(prefix, columns).toArray(), path));
            } else if (index.definition().ancestor()) {
                for (Key ancestor : entity.key().path()) {
                    byte[] above = KeyPaths.encode(ancestor);
                    rows.add(entry(ancestorPrefix(prefix, above), columns, above.length));
                }
            } else {
                rows.add(entry(prefix, columns, 0));
            }
        }
        return rows;
    }

    /** The value of a posting is the length of its one column, and then the word's weight. */
    private List<Row> postings(byte[] prefix) {
        Map<String, Integer> weights = document().weights();
        if (!admits(weights.size())) {
            return List.of();
        }
        made += weights.size();
        List<Row> rows = new ArrayList<>(weights.size());
        weights.forEach((word, weight) -> {
            Row entry = entry(prefix, new byte[][] {Columns.of(OrderedValues.encode(word), false)}, 0);
            rows.add(new Row(
                    entry.key(),
                    new ByteWriter()
                            .put(entry.value())
                            .bigEndian(weight, Short.BYTES)
                            .toArray()));
        });
        return rows;
    }

    public static int weightIn(Row posting) {
        return (int) new ByteReader(posting.value(), 1).bigEndian(Short.BYTES);
    }

    /** Whether another state of the entity has the same postings, which is known without splitting any text. */
    public boolean hasSameText(IndexRows other) {
        return document().hasSameText(other.document());
    }

    private Document document() {
        return new Document(entity, requireNonNull(kind.features().search()));
    }

    /** What the entries under one ancestor start with. They end in the part of the path below it. */
    public static byte[] ancestorPrefix(byte[] indexPrefix, byte[] ancestorPath) {
        return new ByteWriter().put(indexPrefix).put(ancestorPath).put(0).toArray();
    }

    private List<byte[][]> combinations(IndexInfo index) {
        List<Sort> sorts = index.columns();
        List<byte[][]> combinations = new ArrayList<>();
        if (!sorts.isEmpty()) {
            combinations.add(new byte[sorts.size()][]);
        }
        for (int i = 0; i < sorts.size(); i++) {
            List<@Nullable Object> values =
                    PropertyValues.all(entity, sorts.get(i).property(), kind);
            if (!admits((long) combinations.size() * values.size())) {
                return List.of();
            }
            List<byte[][]> longer = new ArrayList<>();
            for (Object value : values) {
                if (value != null || !index.definition().unique()) {
                    byte[] column =
                            Columns.of(OrderedValues.encode(value), sorts.get(i).descending());
                    for (byte[][] start : combinations) {
                        byte[][] columns = start.clone();
                        columns[i] = column;
                        longer.add(columns);
                    }
                }
            }
            combinations = longer;
        }
        long rows = (long) combinations.size()
                * (index.definition().ancestor() ? entity.key().depth() : 1);
        if (!admits(rows)) {
            return List.of();
        }
        made += rows;
        return combinations;
    }

    /** The value of an entry is the length of each column, so that readers need not parse them. */
    private Row entry(byte[] prefix, byte[][] columns, int pathFrom) {
        byte[] lengths = new byte[columns.length];
        for (int i = 0; i < columns.length; i++) {
            lengths[i] = (byte) columns[i].length;
        }
        return new Row(joined(prefix, columns).put(path, pathFrom, path.length).toArray(), lengths);
    }

    private static ByteWriter joined(byte[] prefix, byte[][] columns) {
        ByteWriter out = new ByteWriter().put(prefix);
        for (byte[] column : columns) {
            out.put(column);
        }
        return out;
    }

    private boolean admits(long rows) {
        if (!stored && made + rows > Limits.INDEX_ENTRIES) {
            throw new IllegalArgumentException(
                    "%s would have more than %d index entries. Make its long lists unindexed, or keep two lists out of one index."
                            .formatted(entity.key(), Limits.INDEX_ENTRIES));
        }
        return rows <= Limits.INDEX_ENTRIES;
    }
}
