package dev.kindred.cli.internal.rows;

import dev.kindred.cli.internal.gql.Schemas;
import dev.kindred.datastore.Backup;
import dev.kindred.datastore.BulkLoad;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.internal.backup.BatchLoader;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableNotes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.regex.Pattern;

/** Imports a file. One of rows is read three times: to find the types, to find what would fail, and to store it. */
public final class Import {
    private static final Pattern JSON = Pattern.compile("(?:(?:#|//).*\\R)*\\s*(\\[\\s*)?(\\{\\s*[\"}]|]\\s*$)");
    private static final Pattern SQL_SCRIPT =
            Pattern.compile("(?m)^(-- (MySQL|MariaDB|PostgreSQL database) dump|COPY .* FROM stdin;)");
    private static final String SEED_ENTITY = "\\{\\s*\"key\"\\s*:\\s*(\\[|\"[^\"]*\\)\").*\"properties\"\\s*:\\s*\\{";
    private static final Pattern SEED = Pattern.compile("(?s)\\s*" + SEED_ENTITY);
    private static final Pattern SEED_ARRAY = Pattern.compile("(?s)\\s*\\[\\s*" + SEED_ENTITY);
    private static final int ROWS_PER_REPORT = 1_024;

    private final Datastore datastore;
    private final TextFile file;
    private final ImportOptions options;
    private final DoubleConsumer progress;
    private final List<String> notes = new ArrayList<>();
    private long rowsRead;
    private long latestLine;
    private boolean rowsShareLines;

    private Import(Datastore datastore, TextFile file, ImportOptions options, DoubleConsumer progress) {
        this.datastore = datastore;
        this.file = file;
        this.options = options;
        this.progress = progress;
    }

    /** Imports rows if the options name a kind, and else an export. {@code progress} may throw a {@link CancellationException}. */
    public static ImportReport run(Datastore datastore, Path path, ImportOptions options, DoubleConsumer progress) {
        try {
            TextFile file = new TextFile(path, options.encoding);
            String start = file.start();
            if (start.startsWith("PK\3\4") || start.startsWith("\u001F") || start.lastIndexOf('\0', 3) >= 0) {
                throw new IllegalArgumentException(
                        "This is a workbook, an archive or not UTF-8. Save it as CSV in UTF-8, unpack it, or give --encoding.");
            }
            if (start.startsWith("```")) {
                throw RowSource.error(1, "This is the fence of a Markdown block. Take out the lines with ``` first.");
            }
            if (SQL_SCRIPT.matcher(start).find()) {
                throw new IllegalArgumentException(
                        "This is an SQL script. Write each table's rows with COPY or SELECT INTO OUTFILE, or copy a whole database with Kindred.importTables.");
            }
            if (SEED_ARRAY.matcher(start).lookingAt()) {
                throw new IllegalArgumentException(
                        "A seed file has its entities one after another, and not in an array. Take out the outer brackets and the commas between the entities, and import it without --kind.");
            }
            if (options.kind != null) {
                return new Import(datastore, file, options, progress).rows(options.kind, start);
            }
            if (options.concernRows() || start.matches("(?s)\\s*[^\\s{/].*")) {
                throw new IllegalArgumentException(
                        "To import CSV, TSV or plain JSON Lines, name the kind with --kind. An export needs no options.");
            }
            BulkLoad.Report report = Backup.restore(datastore, path, options.load(), progress);
            return new ImportReport(report.stored(), report.unchanged(), List.of());
        } catch (CancellationException e) {
            throw stopped(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The failure of an import that can simply be repeated. */
    public static DatastoreException stopped(CancellationException e) {
        return new DatastoreException(e.getMessage() + " A part may be stored; run it again to finish.", e);
    }

    private ImportReport rows(String kind, String start) throws IOException {
        if (start.startsWith("{\"kindred\":\"export\"") || SEED.matcher(start).lookingAt()) {
            throw new IllegalArgumentException("This file is in the format of an export. Import it without --kind.");
        }
        Schemas schemas = new Schemas(datastore);
        KindSchema schema = schemas.typed(kind);
        refuseTableName(kind, schemas);
        RowSource source;
        RowEntities entities;
        try {
            source =
                    JSON.matcher(start).lookingAt() ? new JsonRows(file, options) : new TableRows(file, options, notes);
            Columns columns = new Columns(datastore, schemas, schema, options, source);
            entities = inspect(source, columns);
            validate(
                    source,
                    entities,
                    entities.hasKeys()
                            && !options.overwrite
                            && columns.anyStored().isPresent());
        } catch (IllegalArgumentException | CancellationException e) {
            throw new IllegalArgumentException(e.getMessage() + " Nothing was stored.", e);
        }
        return store(source, entities);
    }

    /** Rows under a table's name would make a kind that the application never reads. */
    private static void refuseTableName(String name, Schemas schemas) {
        if (schemas.all().stream().anyMatch(schema -> schema.kind().equals(name))) {
            return;
        }
        for (EntityTable table : TableNotes.read(schemas.all())) {
            if (table.name().equalsIgnoreCase(name)) {
                throw new IllegalArgumentException(
                        "%s is a table whose rows the kind %s holds. %s"
                                .formatted(
                                        name,
                                        table.rows().kind(),
                                        table.rows().areEntities()
                                                ? "Give --kind " + table.rows().kind() + "."
                                                : "Give them as a column of that kind's file, or copy the table with Kindred.importTables."));
            }
        }
    }

    private RowEntities inspect(RowSource source, Columns columns) throws IOException {
        if (source instanceof TableRows table) {
            table.names().forEach(columns::named);
        }
        read(source, 0, 0.1, row -> {
            for (int i = 0; i < row.names().size(); i++) {
                columns.named(row.names().get(i)).inspect(row.cells().get(i), row.line());
            }
        });
        return columns.chooseType(notes);
    }

    private void validate(RowSource source, RowEntities entities, boolean mayCollide) throws IOException {
        RepeatedKeys keys = new RepeatedKeys();

        BatchLoader comparison = BatchLoader.comparing(datastore, options.load());
        read(source, 0.1, 0.2, row -> {
            rowsShareLines |= row.line() == latestLine;
            latestLine = row.line();
            Entity entity = entities.entity(row);
            if (entity.key().isComplete()) {
                keys.add(entity.key());
            }
            if (mayCollide && isWanted(row)) {
                comparison.add(entity, row.line());
            }
        });
        keys.refuse(source, entities::key);
        comparison.finish();
    }

    private ImportReport store(RowSource source, RowEntities entities) {
        BatchLoader load = BatchLoader.into(datastore, options.load());
        try {
            read(source, 0.2, 1, row -> {
                if (isWanted(row)) {
                    load.add(entities.entity(row), row.line());
                }
            });
            BulkLoad.Report report = load.finish();
            return new ImportReport(report.stored(), report.unchanged(), notes);
        } catch (BulkLoad.Failure e) {
            throw resumable(e);
        } catch (IllegalArgumentException | CancellationException | UncheckedIOException e) {
            throw resumable(load.failure(0, e));
        } catch (IOException e) {
            throw resumable(load.failure(0, new UncheckedIOException(e)));
        }
    }

    private DatastoreException resumable(BulkLoad.Failure failure) {
        if (failure.lastLine() > 0 && rowsShareLines) {
            return new DatastoreException(
                    failure.getMessage()
                            + " They are the first rows of the file. Its rows share lines, so to go on, take those rows out.",
                    failure);
        }
        return failure.lastLine() == 0
                ? failure
                : new DatastoreException(
                        failure.getMessage() + " To go on, run the import again with --from-line "
                                + (failure.lastLine() + 1) + ".",
                        failure);
    }

    private boolean isWanted(RowSource.Row row) {
        return options.fromLine == null || row.line() >= options.fromLine;
    }

    private void read(RowSource source, double from, double to, Consumer<RowSource.Row> action) throws IOException {
        source.forEach(row -> {
            try {
                action.accept(row);
            } catch (IllegalArgumentException e) {
                throw RowSource.error(row.line(), e.getMessage());
            }
            if (++rowsRead % ROWS_PER_REPORT == 0) {
                progress.accept(from + (to - from) * file.fractionRead());
            }
        });
    }
}
