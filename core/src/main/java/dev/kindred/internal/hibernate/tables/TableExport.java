package dev.kindred.internal.hibernate.tables;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.TableCopy;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.datastore.internal.table.TableScan;
import dev.kindred.internal.ddl.SqlDatabase;
import dev.kindred.internal.hibernate.compat.Internals;
import dev.kindred.internal.hibernate.mapping.MappedTable;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.jspecify.annotations.Nullable;

/** Creates the tables that plain Hibernate would, and fills them from one snapshot of the store. Foreign keys are added last, so the order of the rows does not matter. */
public final class TableExport {
    private static final Pattern ADDS_FOREIGN_KEY =
            Pattern.compile("(?is)alter table .* add constraint .* foreign key .*");
    private static final int MOST_ROWS = 200;
    private static final int MOST_PARAMETERS = 20_000;
    private static final long MOST_BYTES = 1 << 20;
    private final CopiedTables tables;
    private final SqlDatabase database;
    private final CopyProgress progress;

    private TableExport(CopiedTables tables, TableCopy.Options options) {
        this.progress = new CopyProgress(options.progress());
        this.tables = tables;
        this.database = tables.database;
    }

    public static TableCopy.Report run(EntityManagerFactory factory, DataSource target, TableCopy.Options options) {
        try (CopiedTables tables =
                CopiedTables.open(factory.unwrap(SessionFactoryImplementor.class), target, options.tenant())) {
            return new TableExport(tables, options).run(tables.unit.datastore());
        } catch (SQLException e) {
            throw new PersistenceException(
                    "The export has failed: " + e.getMessage()
                            + " Drop any tables that it has created before you try again.",
                    e);
        }
    }

    private TableCopy.Report run(Datastore datastore) throws SQLException {
        for (MappedTable table : tables.mapped()) {
            if (tables.find(table).isPresent()) {
                throw new PersistenceException("The database has a table " + table.table()
                        + " already, and an export creates its own. Rename or drop it, or export to another database.");
            }
        }
        List<TableCopy.Finding> findings = leftBehind(datastore);
        findings.forEach(finding -> CopyProgress.LOG.log(System.Logger.Level.WARNING, finding.toString()));
        Map<Boolean, List<String>> statements = Internals.creationStatements(tables.plain.metadata).stream()
                .collect(Collectors.partitioningBy(ADDS_FOREIGN_KEY.asMatchPredicate()));
        for (String statement : requireNonNull(statements.get(false))) {
            database.execute(statement);
        }
        tables.read();
        if (tables.all().size() < tables.mapped().size()) {
            throw new PersistenceException(
                    "Hibernate has created only %d of the mapping's %d tables. Remove any schema filter from the unit."
                            .formatted(tables.all().size(), tables.mapped().size()));
        }
        Map<String, Long> rows = new TreeMap<>();
        try (Transaction snapshot = datastore.begin(Transaction.Option.SNAPSHOT)) {
            Operations entities = tables.entitiesIn(snapshot);
            database.connection().setAutoCommit(false);
            for (CopiedTable table : tables.all()) {
                fill(table, entities);
                rows.put(
                        table.name(),
                        new TableComparison(database, entities, true)
                                .compare(
                                        table,
                                        () -> progress.log(() -> "Comparing " + table.name() + " with the entities"))
                                .rows());
            }
            database.connection().setAutoCommit(true);
        }
        for (String statement : requireNonNull(statements.get(true))) {
            database.execute(statement);
        }
        new IdCounters(tables.plain, database).catchUp(tables.all());
        CopyProgress.LOG.log(
                System.Logger.Level.INFO,
                "Exported %,d rows into %d tables, and found both sides equal."
                        .formatted(
                                rows.values().stream()
                                        .mapToLong(Long::longValue)
                                        .sum(),
                                rows.size()));
        return new TableCopy.Report(Collections.unmodifiableMap(rows), findings, List.of());
    }

    /** The entities that no table of this unit shows. */
    private List<TableCopy.Finding> leftBehind(Datastore datastore) {
        Set<String> shown = tables.mapped().stream()
                .map(table -> table.table().rows().kind())
                .collect(Collectors.toSet());
        List<TableCopy.Finding> findings = new ArrayList<>();
        for (String namespace : tables.tenant == null ? datastore.namespaces() : List.of(tables.namespace())) {
            for (KindSchema kind : datastore.kinds()) {
                if (!(namespace.equals(tables.namespace()) && shown.contains(kind.kind()))
                        && !kind.kind().equals(ImportCheckpoint.KIND)
                        && datastore
                                .first(Query.kind(kind.kind())
                                        .inNamespace(namespace)
                                        .keysOnly())
                                .isPresent()) {
                    findings.add(new TableCopy.Finding(
                            kind.kind(),
                            "its entities" + (namespace.isEmpty() ? "" : " in the namespace " + namespace)
                                    + " have no table, and are not exported",
                            "Keep the store, or a backup of it.",
                            false));
                }
            }
        }
        return findings;
    }

    private void fill(CopiedTable table, Operations entities) throws SQLException {
        List<Integer> written = table.present().stream()
                .filter(position ->
                        !"GENERATED".equals(table.column(position).defined.filledBy()))
                .toList();
        List<@Nullable Object[]> batch = new ArrayList<>();
        long bytes = 0;
        long rows = 0;
        try (TableScan scan = TableScan.open(table.table(), new EntityReader(entities))) {
            while (scan.hasNext()) {
                @Nullable Object[] row = table.table().valuesOf(scan.next());
                batch.add(row);
                bytes += BatchPipe.weightOf(Arrays.asList(row));
                if (!scan.hasNext()
                        || bytes > MOST_BYTES
                        || batch.size() == Math.min(MOST_ROWS, MOST_PARAMETERS / written.size())) {
                    insert(table, written, batch);
                    rows += batch.size();
                    batch.clear();
                    bytes = 0;
                    progress.note("Exporting", table, rows);
                }
            }
        }
    }

    private void insert(CopiedTable table, List<Integer> written, List<@Nullable Object[]> rows) throws SQLException {
        String values = written.stream()
                .map(position -> table.column(position).parameter)
                .collect(joining(", ", "(", ")"));
        try (PreparedStatement statement = database.connection()
                .prepareStatement("INSERT INTO " + table.sql() + " (" + String.join(", ", table.sql("", written))
                        + ") VALUES " + String.join(", ", Collections.nCopies(rows.size(), values)))) {
            int parameter = 1;
            for (@Nullable Object[] row : rows) {
                for (int position : written) {
                    ColumnBinding column = table.column(position);
                    column.bind(statement, parameter++, column.truncated(row[position]));
                }
            }
            statement.executeUpdate();
        }
        database.connection().commit();
    }
}
