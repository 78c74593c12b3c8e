package dev.kindred.internal.hibernate.tables;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.TableCopy;
import dev.kindred.datastore.BulkWriter;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.TableModel.TableRole;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionFactoryImplementor;

/** Copies the tables of some kinds into the store, from one snapshot of the database.
 *
 * <p>The catalog marks the kinds before the first row is copied, and again when both sides have proved equal. In between the unit serves nobody. A run that resumes has a later snapshot, so if the tables have changed meanwhile it starts over. */
public final class TableImport {
    static final String UNFINISHED =
            "The import of tables into this store has not finished, so its entities are incomplete. Call Kindred.importTables again, or start with kindred.tables=import.";
    private final CopiedTables tables;
    private final Datastore datastore;
    private final List<KindModel> kinds;
    private final List<CopiedTable> copied;
    private final CopyProgress progress;

    private TableImport(CopiedTables tables, Set<String> wanted, TableCopy.Options options) {
        this.tables = tables;
        this.datastore = tables.unit.store();
        this.progress = new CopyProgress(options.progress());
        this.copied = tables.all().stream()
                .filter(table -> wanted.contains(table.kind().name()))
                .toList();
        this.kinds = copied.stream()
                .map(CopiedTable::kind)
                .distinct()
                .sorted(Comparator.comparing(kind -> -kind.ownedKinds().size()))
                .toList();
    }

    /** Imports every kind that has not been imported yet. */
    public static TableCopy.Report run(EntityManagerFactory factory, DataSource source, TableCopy.Options options) {
        SessionFactoryImplementor implementor = factory.unwrap(SessionFactoryImplementor.class);
        Unit unit = Unit.of(implementor);
        Map<String, ImportState> states = ImportState.allIn(unit.store().kinds());
        Set<String> kinds = new TreeSet<>(unit.mapping().kinds().keySet());
        if (options.tenant() == null) {
            kinds.removeIf(kind -> states.get(kind) == ImportState.IMPORTED);
        }
        return run(
                implementor,
                source,
                kinds,
                options.withAnyway(options.anyway() || TablesAtBoot.goesOnAnyway(implementor)));
    }

    static TableCopy.Report run(
            SessionFactoryImplementor started, DataSource source, Set<String> kinds, TableCopy.Options options) {
        return run(
                started,
                source,
                kinds,
                options,
                begun -> ImportState.IMPORTING.record(Unit.of(started).store(), begun));
    }

    /** @param mark records in the catalog that the import of some kinds has begun */
    static TableCopy.Report run(
            SessionFactoryImplementor factory,
            DataSource source,
            Set<String> kinds,
            TableCopy.Options options,
            Consumer<List<String>> mark) {
        try (CopiedTables tables = CopiedTables.open(factory, source, options.tenant())) {
            if (tables.tenant != null && ImportCheckpoint.isTenantImported(tables.unit.store(), tables.namespace())) {
                return new TableCopy.Report(Map.of(), List.of(), List.of());
            }
            tables.read();
            if (tables.all().isEmpty()
                    && kinds.size() == tables.unit.mapping().kinds().size()) {
                throw new PersistenceException("The database has none of the mapping's tables, such as "
                        + tables.mapped().get(0).table()
                        + ". Check the data source, its schema and the unit's naming strategy.");
            }
            return new TableImport(tables, kinds, options).run(kinds, options.anyway(), mark);
        } catch (SQLException e) {
            throw new PersistenceException("The tables cannot be read: " + e.getMessage(), e);
        } catch (DatastoreException | IllegalArgumentException e) {
            throw new PersistenceException("The tables cannot be imported: " + e.getMessage(), e);
        }
    }

    private TableCopy.Report run(Set<String> wanted, boolean anyway, Consumer<List<String>> mark) throws SQLException {
        Map<String, ImportState> states = ImportState.allIn(datastore.kinds());
        List<String> names = kinds.stream().map(KindModel::name).toList();
        for (String kind : wanted) {
            if (states.get(kind) == ImportState.IMPORTING && !names.contains(kind)) {
                throw new PersistenceException("The import of " + kind
                        + " has begun, and this database lacks its tables. Go on with the database that has them.");
            }
        }
        // Starting over drops a tenant's whole namespace.
        if (tables.tenant != null
                && !states.containsValue(ImportState.IMPORTING)
                && datastore
                        .first(Query.anyKind().inNamespace(tables.namespace()).keysOnly())
                        .isPresent()) {
            throw new PersistenceException("The tenant '" + tables.namespace()
                    + "' has entities already, which the rows would be mixed with. Drop its namespace first.");
        }
        for (String kind : names) {
            if (tables.tenant == null && states.get(kind) != ImportState.IMPORTING && hasEntities(datastore, kind)) {
                throw new PersistenceException(
                        "The store has " + kind
                                + " entities already, which the table's rows would be mixed with. Import into a new store, or delete them first.");
            }
        }
        tables.database.beginSnapshot();
        List<TableCopy.Finding> findings = new DefinitionCheck(tables).findings(wanted);
        report(findings, anyway);
        if (kinds.isEmpty()) {
            return new TableCopy.Report(Map.of(), findings, List.of());
        }
        ImportCheckpoint checkpoint = new ImportCheckpoint(datastore, tables.namespace());
        // Another process may have finished while this one read the definitions.
        Map<String, ImportState> now = ImportState.allIn(datastore.kinds());
        if (tables.tenant != null
                ? ImportCheckpoint.isTenantImported(datastore, tables.namespace())
                : names.stream().map(now::get).anyMatch(ImportState.IMPORTED::equals)) {
            checkpoint.delete();
            throw new ImportCheckpoint.TakenOver();
        }
        boolean resumed = now.containsValue(ImportState.IMPORTING);
        if (!resumed) {
            checkpoint.startOver();
        }
        mark.accept(names);
        tables.unit.refuseUse(UNFINISHED);
        Map<String, TableDigest> digests = resumed ? resume(checkpoint, names) : copy(checkpoint, false);
        reserveIds();
        requireUnchanged(digests, checkpoint);
        Map<String, Long> rows = new TreeMap<>();
        digests.forEach((table, digest) -> rows.put(table, digest.rows()));
        if (tables.tenant == null) {
            checkpoint.beat();
        } else {
            checkpoint.noteTenantImported();
        }
        ImportState.IMPORTED.record(datastore, names);
        checkpoint.delete();
        tables.unit.refuseUse(null);
        List<String> renames = copied.stream()
                .filter(table -> !table.real().name().isView())
                .map(table -> table.real().name().rename())
                .toList();
        CopyProgress.LOG.log(
                System.Logger.Level.INFO,
                "Imported %,d rows of %d tables, and found both sides equal.%s"
                        .formatted(
                                rows.values().stream()
                                        .mapToLong(Long::longValue)
                                        .sum(),
                                rows.size(),
                                tables.database.isInMemory()
                                        ? ""
                                        : " The tables no longer change. So that nothing goes on reading them, run:\n"
                                                + String.join("\n", renames)));
        return new TableCopy.Report(Collections.unmodifiableMap(rows), findings, renames);
    }

    static boolean hasEntities(Datastore datastore, String kind) {
        return datastore.namespaces().stream()
                .anyMatch(namespace -> datastore
                        .first(Query.kind(kind).inNamespace(namespace).keysOnly())
                        .isPresent());
    }

    private static void report(List<TableCopy.Finding> findings, boolean anyway) {
        String stopping = findings.stream()
                .filter(TableCopy.Finding::stops)
                .map(finding -> "\n- " + finding)
                .collect(joining());
        String others = findings.stream()
                .filter(finding -> !finding.stops())
                .map(finding -> "\n- " + finding)
                .collect(joining());
        if (!stopping.isEmpty() && !anyway) {
            throw new TableCopy.Stopped(
                    "Nothing was imported. The tables have what the mapping lacks, so results would change or data be lost:"
                            + stopping + (others.isEmpty() ? "" : "\nThese would not stop the import:" + others)
                            + "\nTo go on as things are, set " + TablesAtBoot.ANYWAY + "=true.",
                    findings);
        }
        if (!stopping.isEmpty()) {
            CopyProgress.LOG.log(
                    System.Logger.Level.WARNING,
                    "The tables have what the mapping lacks, so results may change or data be left behind:" + stopping);
        }
        if (!others.isEmpty()) {
            CopyProgress.LOG.log(System.Logger.Level.INFO, "The tables and the mapping also differ in this:" + others);
        }
    }

    private Map<String, TableDigest> resume(ImportCheckpoint checkpoint, List<String> names) throws SQLException {
        try {
            return copy(checkpoint, true);
        } catch (TableComparison.Mismatch | ConstraintException e) {
            CopyProgress.LOG.log(
                    System.Logger.Level.INFO,
                    "What was imported before does not fit the tables as they are now, so the import starts over. "
                            + e.getMessage());
            checkpoint.startOver();
            if (tables.tenant == null) {
                datastore.truncate(names);
            } else {
                datastore.dropNamespace(tables.namespace());
            }
            return copy(checkpoint, false);
        }
    }

    private Map<String, TableDigest> copy(ImportCheckpoint checkpoint, boolean resumed) throws SQLException {
        try (BulkWriter writer = datastore.bulkWriter()) {
            RowLoader loader = new RowLoader(tables, writer, checkpoint, progress);
            loadEntities(loader, checkpoint, resumed);
            for (CopiedTable table : unfinished(TableRole.COLLECTION, checkpoint)) {
                loader.loadElements(table);
                checkpoint.finish(table.name());
            }
        }
        return compare(checkpoint);
    }

    /** An owner's come before those of what it owns. */
    private List<CopiedTable> unfinished(TableRole role, ImportCheckpoint checkpoint) {
        return kinds.stream()
                .flatMap(kind -> tables.of(kind, role).stream())
                .filter(table -> !checkpoint.hasFinished(table.name()))
                .toList();
    }

    private void loadEntities(RowLoader loader, ImportCheckpoint checkpoint, boolean resumed) throws SQLException {
        for (boolean again = resumed; ; again = true) {
            long stored = 0;
            RowLoader.Unplaced waiting = null;
            for (CopiedTable table : unfinished(TableRole.BASE, checkpoint)) {
                RowLoader.Pass pass = loader.loadEntities(table, again);
                stored += pass.stored();
                if (pass.waiting() == null) {
                    checkpoint.finish(table.name());
                } else {
                    waiting = pass.waiting();
                }
            }
            if (waiting == null) {
                return;
            }
            if (stored == 0) {
                throw new TableComparison.Mismatch(
                        "%s belongs to %s, which does not exist or lies under it. Correct the rows, or mark the relation @Unowned."
                                .formatted(waiting.entity().key(), waiting.owner()));
            }
        }
    }

    private Map<String, TableDigest> compare(ImportCheckpoint checkpoint) throws SQLException {
        Map<String, TableDigest> digests = new TreeMap<>();
        boolean expiring = tables.unit.mapping().schemas().stream()
                .anyMatch(schema -> schema.features().expiresAt() != null);
        for (CopiedTable table : copied) {
            // Only a bulk writer sees the entities that have expired.
            try (BulkWriter writer = expiring ? datastore.bulkWriter() : null;
                    Transaction entities =
                            writer != null ? writer.begin() : datastore.begin(Transaction.Option.SNAPSHOT)) {
                digests.put(
                        table.name(),
                        new TableComparison(tables.database, tables.entitiesIn(entities), false)
                                .compare(table, comparing(table, checkpoint)));
            }
        }
        return digests;
    }

    private Runnable comparing(CopiedTable table, ImportCheckpoint checkpoint) {
        return () -> progress.log(() -> {
            checkpoint.beat();
            return "Comparing " + table.name() + " with the entities";
        });
    }

    /** The snapshot hides what was written during the import, and that would be lost without a word. */
    private void requireUnchanged(Map<String, TableDigest> digests, ImportCheckpoint checkpoint) throws SQLException {
        tables.database.endSnapshot();
        for (CopiedTable table : copied) {
            if (!TableDigest.of(tables.database, table, false, comparing(table, checkpoint))
                    .matches(requireNonNull(digests.get(table.name())))) {
                throw new PersistenceException(
                        "The table " + table.name()
                                + " was written to during the import, and the entities lack that change. Stop everything that writes the tables, and run the import again.");
            }
        }
    }

    private void reserveIds() throws SQLException {
        IdCounters counters = new IdCounters(tables.plain, tables.database);
        for (KindModel kind : kinds) {
            long last = 0;
            for (CopiedTable table : tables.of(kind, TableRole.BASE)) {
                last = Math.max(last, counters.lastOf(table));
            }
            if (last > 0) {
                datastore.allocateIdsThrough(kind.name(), last);
            }
        }
    }
}
