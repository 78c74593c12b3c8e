package dev.kindred.internal.hibernate.tables;

import dev.kindred.TableCopy;
import dev.kindred.datastore.Datastore;
import dev.kindred.internal.ddl.SqlDatabase;
import dev.kindred.internal.hibernate.mapping.BootException;
import dev.kindred.internal.hibernate.session.Unit;
import jakarta.persistence.EntityManagerFactory;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionFactoryImplementor;

/** Serves SQL scripts that run on a database in memory after the unit has started, and expect Hibernate's tables there. */
public final class ScriptedTables {
    private final SessionFactoryImplementor factory;
    private final Datastore datastore;
    private final DataSource source;
    private final Set<String> kinds;

    private ScriptedTables(SessionFactoryImplementor factory, DataSource source) {
        this.factory = factory;
        this.source = source;
        this.datastore = Unit.of(factory).store();
        Map<String, ImportState> states = ImportState.allIn(datastore.kinds());
        this.kinds = new TreeSet<>(Unit.of(factory).mapping().kinds().keySet());
        kinds.removeIf(states::containsKey);
    }

    /** Creates the tables, and gives what imports them once the scripts have run.
     *
     * @param schemaAction a value of {@code hibernate.hbm2ddl.auto} */
    public static Runnable prepare(EntityManagerFactory started, String schemaAction) {
        SessionFactoryImplementor factory = started.unwrap(SessionFactoryImplementor.class);
        DataSource source = Unit.of(factory).database().orElse(null);
        try {
            if (source == null || TablesAtBoot.ignoresTables(factory) || !isInMemory(source)) {
                return () -> {};
            }
            return new ScriptedTables(factory, source).prepare(schemaAction);
        } catch (SQLException e) {
            throw new BootException("The tables for the SQL scripts cannot be created: " + e.getMessage(), e);
        }
    }

    private static boolean isInMemory(DataSource source) throws SQLException {
        try (SqlDatabase database = SqlDatabase.open(source)) {
            return database != null && database.isInMemory();
        }
    }

    private Runnable prepare(String schemaAction) throws SQLException {
        List<String> filled = kinds.stream()
                .filter(kind -> TableImport.hasEntities(datastore, kind))
                .toList();
        boolean creates = schemaAction.startsWith("create");
        if (creates && !filled.isEmpty() && source.equals(datastore.dataSource().orElse(null))) {
            // What import.sql or a bean has saved by now would be in the tables, where the scripts may build on it.
            new PlainUnit(factory, source, "drop").close();
            TableExport.run(factory, source, TableCopy.Options.DEFAULTS);
            return () -> {
                datastore.truncate(filled);
                importRows();
            };
        }
        new PlainUnit(factory, source, creates ? "create" : schemaAction).close();
        if (!filled.isEmpty()) {
            CopyProgress.LOG.log(
                    System.Logger.Level.WARNING,
                    "The store has entities of " + String.join(", ", filled)
                            + " already, so what the SQL scripts put into their tables is not imported.");
        }
        filled.forEach(kinds::remove);
        return this::importRows;
    }

    private void importRows() {
        if (TablesAtBoot.hasRows(factory, source, kinds)) {
            TableImport.run(factory, source, kinds, TableCopy.Options.DEFAULTS.withAnyway(true));
        }
    }
}
