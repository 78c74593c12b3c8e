package dev.kindred.cli;

import dev.kindred.cli.internal.admin.ApiJson;
import dev.kindred.cli.internal.admin.Display;
import dev.kindred.cli.internal.admin.SqlRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints the results of SQL as they come. A table takes its widths from the first rows, and widens for later ones. */
final class RowPrinter implements SqlRequest.Results {
    private static final int MEASURED_ROWS = 1_000;

    private final Terminal terminal;
    private final EntityPrinter.Format format;
    private final List<List<String>> waiting = new ArrayList<>();
    private List<String> names = List.of();
    private Table table = new Table(List.of());
    private boolean started;

    RowPrinter(Terminal terminal, EntityPrinter.Format format) {
        this.terminal = terminal;
        this.format = format;
    }

    @Override
    public void columns(List<String> given) {
        names = given;
        table = new Table(names);
        if (format == EntityPrinter.Format.CSV) {
            EntityPrinter.printCsv(terminal, names);
        }
    }

    @Override
    public void row(List<@Nullable Object> values) {
        switch (format) {
            case JSON -> terminal.print(ApiJson.JSON.writeValueAsString(byName(values)));
            case CSV ->
                EntityPrinter.printCsv(
                        terminal,
                        values.stream()
                                .map(value -> value instanceof List ? ApiJson.JSON.writeValueAsString(value) : value)
                                .toList());
            case TABLE -> {
                // One column may be a plan or a document, which is of no use when it is cut.
                List<String> cells = values.stream()
                        .map(value ->
                                Display.cell(value, names.size() == 1 ? Integer.MAX_VALUE : EntityPrinter.CELL_LENGTH))
                        .toList();
                table.measure(cells);
                waiting.add(cells);
                if (started || waiting.size() == MEASURED_ROWS) {
                    finish();
                }
            }
        }
    }

    /** A join may give two columns one name. */
    private Map<String, @Nullable Object> byName(List<@Nullable Object> values) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        for (int i = 0; i < values.size(); i++) {
            String name = names.get(i);
            for (int n = 2; row.containsKey(name); n++) {
                name = names.get(i) + "_" + n;
            }
            row.put(name, values.get(i));
        }
        return row;
    }

    void finish() {
        if (format == EntityPrinter.Format.TABLE && !started) {
            table.printHeader(terminal);
            started = true;
        }
        waiting.forEach(cells -> terminal.print(table.format(cells)));
        waiting.clear();
    }
}
