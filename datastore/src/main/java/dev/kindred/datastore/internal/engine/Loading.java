package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Transaction;
import java.util.Collection;
import java.util.List;

/** What loading a file needs of the engine. A file spans any number of entity groups, even in strict mode. */
public final class Loading {
    private Loading() {}

    public static Transaction begin(Datastore datastore) {
        return engine(datastore).beginCall(List.of());
    }

    /** A transaction that checks no owner or reference, since those may come later, and makes no entity of its own. */
    public static Transaction beginVerbatim(Datastore datastore) {
        EngineTransaction transaction = new EngineTransaction(engine(datastore), List.of());
        transaction.reads.verbatim = true;
        return transaction;
    }

    public static void declare(Datastore datastore, Collection<KindSchema> kinds) {
        Administration.declare(engine(datastore), kinds);
    }

    private static Engine engine(Datastore datastore) {
        Engine engine = ((EngineDatastore) datastore).engine;
        engine.checkOpen();
        return engine;
    }
}
