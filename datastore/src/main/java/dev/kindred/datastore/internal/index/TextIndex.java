package dev.kindred.datastore.internal.index;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.text.Document;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A posting for each word of an entity's searchable text: an entry with one column, whose value ends in the word's weight. */
final class TextIndex implements IndexMaintainer {
    static final TextIndex INSTANCE = new TextIndex();

    private TextIndex() {}

    private static Document documentOf(IndexedEntity entity) {
        return new Document(entity.entity, requireNonNull(entity.kind.features().search()));
    }

    @Override
    public List<Row> rows(IndexInfo index, IndexedEntity entity) {
        Map<String, Integer> weights = documentOf(entity).weights();
        if (!entity.admits(weights.size())) {
            return List.of();
        }
        byte[] prefix = prefix(index.id(), entity.namespace);
        List<Row> rows = new ArrayList<>(weights.size());
        weights.forEach((word, weight) -> {
            Row entry = entity.entry(prefix, word);
            rows.add(new Row(
                    entry.key(),
                    new ByteWriter()
                            .put(entry.value())
                            .bigEndian(weight, Short.BYTES)
                            .toArray()));
        });
        return rows;
    }

    @Override
    public byte[] pathIn(Index definition, Row row, ByteReader key) {
        return ValueIndex.pathAfter(Arrays.copyOf(row.value(), 1), key);
    }

    /** It splits no text, so a writer that leaves the text alone needs no Lucene. */
    @Override
    public boolean isUnchanged(IndexInfo index, IndexedEntity before, IndexedEntity after) {
        return documentOf(before).hasSameText(documentOf(after));
    }

    @Override
    public boolean ranks() {
        return true;
    }

    @Override
    public int weightIn(Row posting) {
        return (int) new ByteReader(posting.value(), 1).bigEndian(Short.BYTES);
    }
}
