package dev.kindred.cli;

import dev.kindred.cli.internal.admin.Display;
import dev.kindred.cli.internal.admin.TemporaryFile;
import dev.kindred.cli.internal.rows.Formulas;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.KeyText;
import dev.kindred.datastore.Query;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** Prints entities. Their columns are known only after the last one, so a table's rows wait in a temporary file. */
final class EntityPrinter implements AutoCloseable {
    enum Format {
        TABLE,
        JSON,
        CSV
    }

    static final int CELL_LENGTH = 60;
    private static final CSVFormat CSV =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.NON_NUMERIC).get();

    private final Terminal terminal;
    private final Format format;
    private final Set<String> columns = new LinkedHashSet<>(List.of(Query.KEY));
    private final TemporaryFile spool;
    private final BufferedWriter spooled;

    EntityPrinter(Terminal terminal, Format format) throws IOException {
        this.terminal = terminal;
        this.format = format;
        this.spool = TemporaryFile.of(InputStream.nullInputStream());
        this.spooled = Files.newBufferedWriter(spool.path());
        spool.path().toFile().deleteOnExit();
    }

    void add(Entity entity) {
        if (format == Format.JSON) {
            terminal.print(EntityJson.format(entity));
            return;
        }
        columns.addAll(entity.properties().keySet());
        try {
            spooled.append(EntityJson.format(entity)).append('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void finish() throws IOException {
        spooled.close();
        if (format == Format.CSV) {
            printCsv(terminal, List.copyOf(columns));
            forEach(entity -> printCsv(
                    terminal,
                    columns.stream()
                            .map(name -> name.equals(Query.KEY) ? entity.key() : entity.get(name))
                            .toList()));
        } else if (Files.size(spool.path()) > 0) {
            Table table = new Table(List.copyOf(columns));
            forEach(entity -> table.measure(briefCells(entity)));
            table.printHeader(terminal);
            forEach(entity -> terminal.print(table.format(briefCells(entity))));
        }
    }

    private List<String> briefCells(Entity entity) {
        return columns.stream()
                .map(name -> name.equals(Query.KEY)
                        ? Display.oneLine(KeyText.format(entity.key()))
                        : entity.has(name) ? Display.brief(entity.get(name), CELL_LENGTH) : "")
                .toList();
    }

    static void printCsv(Terminal terminal, List<?> values) {
        try {
            CSV.printRecord(
                    terminal.out,
                    values.stream().map(value -> csvCell(terminal, value)).toArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable Object csvCell(Terminal terminal, @Nullable Object value) {
        return value == null || (value instanceof Number number && Double.isFinite(number.doubleValue()))
                ? value
                : terminal.raw(Formulas.defuse(Display.value(value)));
    }

    private void forEach(Consumer<Entity> action) throws IOException {
        try (Stream<String> lines = Files.lines(spool.path())) {
            lines.map(EntityJson::parse).forEach(action);
        }
    }

    @Override
    public void close() throws IOException {
        try (spool) {
            spooled.close();
        }
    }
}
