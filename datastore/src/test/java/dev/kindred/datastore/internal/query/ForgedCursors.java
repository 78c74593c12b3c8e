package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.catalog.Expiry;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.engine.Engine;
import java.util.ArrayList;
import java.util.List;

/** Cursors with any position and the right digest, which anyone can work out. */
public final class ForgedCursors {
    private ForgedCursors() {}

    public static Cursor of(Datastore datastore, Query query, byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        boolean isAfter = in.next() != 0;
        List<byte[]> parts = new ArrayList<>();
        while (in.hasMore()) {
            parts.add(in.sized());
        }
        try (View view = Engine.catalogsOf(datastore).view()) {
            return new QueryExecution(
                            query,
                            view,
                            view.catalog(),
                            new QueryOptions(datastore.settings().mode(), datastore.settings(), new PlanCache()),
                            Expiry.ignored(),
                            0)
                    .cursors.encode(new Cursors.Edge(new Position(parts.toArray(byte[][]::new)), isAfter));
        }
    }
}
