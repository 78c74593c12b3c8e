package dev.kindred.cli.internal.rows;

import dev.kindred.datastore.BulkLoad;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to import a file. The fields are the command's options, and the remote API's parameters. */
public final class ImportOptions {
    @Option(names = "--overwrite", description = "Replaces stored entities that differ.")
    public boolean overwrite;

    @Option(names = "--dry-run", description = "Checks the file, and stores nothing.")
    public boolean dryRun;

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            description = "Reads CSV, TSV or plain JSON Lines as entities of this kind.")
    public @Nullable String kind;

    @Option(
            names = "--key",
            paramLabel = "COLUMN",
            description = "The column with ids or names. Without one, ids are generated.")
    public @Nullable String key;

    @Option(names = "--namespace", paramLabel = "NAME", description = "The namespace of the rows.")
    public @Nullable String namespace;

    @Option(names = "--types", paramLabel = "COLUMN=TYPE,...", description = "Types, as in zip=string,price=decimal.")
    public @Nullable String types;

    @Option(names = "--unindexed", paramLabel = "COLUMN,...", description = "Columns that get no index.")
    public @Nullable String unindexed;

    @Option(
            names = "--decimal-mark",
            paramLabel = "point|comma",
            description = "What stands before a number's fraction.")
    public @Nullable String decimalMark;

    @Option(
            names = "--date-format",
            paramLabel = "PATTERN",
            description = "The form of dates, as in dd/MM/yyyy; 'excel' for a spreadsheet's day numbers.")
    public @Nullable String dateFormat;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The zone of times without an offset, for columns that need one.")
    public @Nullable String zone;

    @Option(names = "--delimiter", paramLabel = "CHARACTER", description = "What separates cells; 'tab' for a tab.")
    public @Nullable String delimiter;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The encoding, if it is not UTF-8 and has no byte order mark.")
    public @Nullable String encoding;

    @Option(
            names = "--columns",
            paramLabel = "NAME,...",
            description = "The names of the columns, for a file without a header.")
    public @Nullable String columns;

    @Option(names = "--null", paramLabel = "TEXT", description = "The cell that stands for no value, such as NA.")
    public @Nullable String nullText;

    @Option(names = "--quotes", arity = "1", paramLabel = "true|false", description = "Whether quotes enclose cells.")
    public @Nullable Boolean quotes;

    @Option(
            names = "--escapes",
            arity = "1",
            paramLabel = "true|false",
            description = "Whether a backslash escapes a character, as in a database dump.")
    public @Nullable Boolean escapes;

    @Option(names = "--header-line", paramLabel = "N", description = "The line with the names of the columns.")
    public @Nullable Long headerLine;

    @Option(
            names = "--from-line",
            paramLabel = "N",
            description = "Stores only rows from this line on, to resume an import.")
    public @Nullable Long fromLine;

    @Option(names = "--to-line", paramLabel = "N", description = "Reads no further than this line.")
    public @Nullable Long toLine;

    public BulkLoad.Options load() {
        return new BulkLoad.Options(overwrite, dryRun);
    }

    public boolean concernRows() {
        return Stream.of(
                        key,
                        namespace,
                        types,
                        unindexed,
                        decimalMark,
                        dateFormat,
                        zone,
                        delimiter,
                        encoding,
                        columns,
                        nullText,
                        quotes,
                        escapes,
                        headerLine,
                        fromLine,
                        toLine)
                .anyMatch(Objects::nonNull);
    }
}
