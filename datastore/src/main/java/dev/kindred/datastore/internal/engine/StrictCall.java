package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.MissingIndexException;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.query.StrictQueries;
import java.util.List;

/** Work in strict mode, which refuses the entities and queries that App Engine refuses. */
sealed class StrictCall extends EngineTransaction permits StrictTransaction {

    StrictCall(Engine engine, List<Option> options) {
        super(engine, options);
    }

    @Override
    void admit(Entity entity) {
        StrictLimits.check(entity, engine.catalogs.latest().kind(entity.key().kind()));
    }

    @Override
    void admit(Query query) {
        StrictQueries.check(query);
        touch(query.ancestor() == null ? List.of() : List.of(query.ancestor()));
        // Another process may have declared the index just now.
        if (engine.settings.requireIndexes()
                && StrictQueries.missingIndex(query, engine.catalogs.latest()).isPresent()) {
            StrictQueries.missingIndex(query, engine.catalogs.refresh()).ifPresent(index -> {
                throw new MissingIndexException("In strict mode this query needs a composite index.", index);
            });
        }
    }
}
