package dev.kindred.datastore.internal.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Values;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.Iterator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import tools.jackson.core.JsonGenerator;

/** Writes one snapshot. It reads the rows themselves, so that nothing that queries leave out is lost. */
public final class Export {
    static final long FORMAT = 1;

    /** The heads that all kinds together hold in memory while they are merged. */
    private static final int ROWS_IN_MEMORY = 1_024;

    private static final int SMALLEST_PAGE = 8;

    private final View view;
    private final Catalog catalog;
    private final JsonGenerator out;
    private long entities;

    private Export(View view, JsonGenerator out) {
        this.view = view;
        this.catalog = view.exactCatalog();
        this.out = out;
    }

    /** Returns the number of entities. */
    public static long write(Catalogs catalogs, OutputStream stream) {
        try (View view = catalogs.view();
                JsonGenerator out = JsonOutput.open(stream)) {
            return new Export(view, out).write();
        }
    }

    private long write() {
        line(EmbeddedEntity.builder()
                .set("kindred", "export")
                .set("format", FORMAT)
                .build());
        catalog.kinds().values().stream()
                .sorted(Comparator.comparing(KindInfo::name, Values::compareText))
                .forEach(kind -> line("schema", kind.schema().toEmbedded()));
        byte[] counters = Layout.idCounter("");
        view.rows(Range.prefixed(counters), ROWS_IN_MEMORY).forEachRemaining(row -> {
            String kind = new String(row.key(), counters.length, row.key().length - counters.length, UTF_8);
            long next = new ByteReader(row.value()).bigEndian(Long.BYTES);
            if (next > 1) {
                line(
                        "ids",
                        EmbeddedEntity.builder()
                                .set("kind", kind)
                                .set("next", next)
                                .build());
            }
        });
        new TreeMap<>(catalog.namespaces()).forEach(this::writeNamespace);
        line("end", EmbeddedEntity.builder().set("entities", entities).build());
        return entities;
    }

    /** The next entity of one kind, and the rows after it. */
    private record KindCursor(StoredEntity stored, Iterator<Row> rest, int pathOffset) {}

    private void writeNamespace(String namespace, int id) {
        PriorityQueue<KindCursor> heads =
                new PriorityQueue<>(Comparator.comparing(head -> head.stored().key()));
        int page = Math.max(
                SMALLEST_PAGE, ROWS_IN_MEMORY / Math.max(1, catalog.kinds().size()));
        for (KindInfo kind : catalog.kinds().values()) {
            byte[] prefix = Layout.entities(id, kind.id());
            advance(namespace, view.rows(Range.prefixed(prefix), page), prefix.length, heads);
        }
        for (KindCursor head = heads.poll(); head != null; head = heads.poll()) {
            JsonOutput.entity(out, head.stored().key(), head.stored().entity(view));
            out.writeRaw('\n');
            entities++;
            advance(namespace, head.rest(), head.pathOffset(), heads);
        }
    }

    private static void advance(String namespace, Iterator<Row> rows, int pathOffset, Queue<KindCursor> heads) {
        if (rows.hasNext()) {
            Row row = rows.next();
            heads.add(new KindCursor(
                    new StoredEntity(KeyPaths.decode(namespace, row.key(), pathOffset), row.value()),
                    rows,
                    pathOffset));
        }
    }

    private void line(String name, EmbeddedEntity content) {
        line(EmbeddedEntity.builder().set(name, content).build());
    }

    private void line(EmbeddedEntity content) {
        JsonOutput.value(out, content);
        out.writeRaw('\n');
    }
}
