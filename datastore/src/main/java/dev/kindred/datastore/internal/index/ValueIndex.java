package dev.kindred.datastore.internal.index;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ordinary index: an entry for each combination of an entity's values, whose key ends in the entity's path and whose
 * value is the length of each column. An index by ancestor repeats the entries under each key of that path.
 */
public final class ValueIndex implements IndexMaintainer {
    static final ValueIndex INSTANCE = new ValueIndex();

    private ValueIndex() {}

    @Override
    public List<Row> rows(IndexInfo index, IndexedEntity entity) {
        byte[] prefix = prefix(index.id(), entity.namespace);
        boolean byAncestor = index.definition().ancestor();
        List<Row> rows = new ArrayList<>();
        for (byte[][] columns : entity.combinations(
                index.columns(), true, byAncestor ? entity.key().depth() : 1)) {
            if (byAncestor) {
                for (Key ancestor : entity.key().path()) {
                    byte[] above = KeyPaths.encode(ancestor);
                    rows.add(entity.entry(ancestorPrefix(prefix, above), columns, above.length));
                }
            } else {
                rows.add(entity.entry(prefix, columns, 0));
            }
        }
        return rows;
    }

    /** The rows in a property's own index, which holds only the values that were written as indexed. */
    static List<Row> rows(PropertyInfo property, IndexedEntity entity) {
        List<@Nullable Object> values = PropertyValues.indexed(entity.entity, property.name());
        if (!entity.admits(values.size())) {
            return List.of();
        }
        byte[] prefix = Layout.index(entity.namespace, property.indexId());
        List<Row> rows = new ArrayList<>(values.size());
        for (Object value : values) {
            rows.add(entity.entry(prefix, value));
        }
        return rows;
    }

    /** What the entries under one ancestor start with. They end in the part of the path below it. */
    public static byte[] ancestorPrefix(byte[] indexPrefix, byte[] ancestorPath) {
        return new ByteWriter().put(indexPrefix).put(ancestorPath).put(0).toArray();
    }

    @Override
    public byte[] pathIn(Index definition, Row row, ByteReader key) {
        if (!definition.ancestor()) {
            return pathAfter(row.value(), key);
        }
        byte[] above = KeyPaths.takeTerminated(row.key(), key.position());
        key.take(above.length + 1L);
        return ByteArrays.concat(above, pathAfter(row.value(), key));
    }

    /** What follows columns of some lengths in an entry's key. */
    public static byte[] pathAfter(byte[] lengths, ByteReader key) {
        for (byte length : lengths) {
            key.take(length & 0xFF);
        }
        return key.rest();
    }
}
