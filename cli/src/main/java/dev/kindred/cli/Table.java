package dev.kindred.cli;

import static java.util.stream.Collectors.joining;

import dev.kindred.cli.internal.admin.Display;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Rows in aligned columns. Every row is {@linkplain #measure measured} before the first is printed. */
final class Table {
    private final List<String> header;
    private final int[] widths;
    private final boolean[] hasText;

    Table(List<String> header) {
        this.header = header.stream().map(Display::oneLine).toList();
        this.widths = this.header.stream().mapToInt(Table::width).toArray();
        this.hasText = new boolean[widths.length];
    }

    static void print(Terminal terminal, List<String> header, Stream<List<String>> cells) {
        List<List<String>> rows =
                cells.map(row -> row.stream().map(Display::oneLine).toList()).toList();
        Table table = new Table(header);
        rows.forEach(table::measure);
        table.printHeader(terminal);
        rows.forEach(row -> terminal.print(table.format(row)));
    }

    void measure(List<String> row) {
        for (int i = 0; i < widths.length; i++) {
            widths[i] = Math.max(widths[i], width(row.get(i)));
            hasText[i] = hasText[i] || !row.get(i).matches("|null|-?[0-9][0-9.,E-]*( .?B)?");
        }
    }

    void printHeader(Terminal terminal) {
        terminal.print(format(header));
        terminal.print(Arrays.stream(widths).mapToObj("-"::repeat).collect(joining("  ")));
    }

    /** Columns of numbers are aligned to the right. */
    String format(List<String> row) {
        StringJoiner line = new StringJoiner("  ");
        for (int i = 0; i < widths.length; i++) {
            String padding = " ".repeat(widths[i] - width(row.get(i)));
            line.add(hasText[i] ? row.get(i) + padding : padding + row.get(i));
        }
        return line.toString().stripTrailing();
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
