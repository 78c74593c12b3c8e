package dev.kindred.datastore.internal.backup;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.MapperRules;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.engine.Engine;
import java.util.List;

/** Keeps a mapper from being surprised by entities in App Engine's layout. */
public final class ForeignWrites {
    private ForeignWrites() {}

    /** Has the mapper look at a kind's layout when it next starts. It does so anyway at its first start. */
    public static void announce(Datastore datastore, String kindName) {
        KindInfo kind = Engine.catalogsOf(datastore).latest().kind(kindName);
        if (kind != null
                && kind.keyRule() != null
                && kind.notes().getOrDefault(MapperRules.UNEXAMINED, "").isEmpty()) {
            datastore.declare(List.of(KindSchema.of(kindName).withNote(MapperRules.UNEXAMINED, "true")));
        }
    }

    /** Whether the mapper has converted a kind, so that App Engine's libraries no longer understand it. */
    public static boolean isConverted(Datastore datastore, String kindName) {
        KindInfo kind = Engine.catalogsOf(datastore).latest().kind(kindName);
        return kind != null && kind.notes().containsKey(MapperRules.CONVERTED);
    }
}
