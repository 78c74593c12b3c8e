package dev.kindred.internal.hibernate.session;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.sql.SqlEngine;
import dev.kindred.datastore.internal.sql.SqlMode;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.internal.hibernate.mapping.MappedTable;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.model.TableModel;
import java.util.IdentityHashMap;

/** A unit's tables with the engine that runs SQL on them. It is made when the unit first uses SQL. */
public final class UnitTables {
    private final IdentityHashMap<EntityTable, TableModel> models = new IdentityHashMap<>();
    private final SqlEngine engine;

    UnitTables(Mapping mapping, SqlMode mode) {
        mapping.tables().forEach(table -> models.put(table.table(), table.model()));
        engine =
                SqlEngine.open(mapping.tables().stream().map(MappedTable::table).toList(), mode);
    }

    public SqlEngine engine() {
        return engine;
    }

    public TableModel modelOf(EntityTable table) {
        return requireNonNull(models.get(table));
    }
}
