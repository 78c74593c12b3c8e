package dev.kindred.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.Display;
import dev.kindred.cli.internal.admin.SqlRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Runs a query in SQL. It only reads.")
final class SqlCommand extends StoreCommand {
    private static final int MAX_BYTES = 1_000_000;

    @Parameters(
            paramLabel = "SQL",
            description = "As in \"select count(*) from post\" or \"show tables\"; - reads it from standard input.")
    private String sql = "";

    @Option(
            names = "--format",
            paramLabel = "table|json|csv",
            description = "The default is a table; JSON has a row on each line.")
    private EntityPrinter.Format format = EntityPrinter.Format.TABLE;

    @Option(names = "--bind", paramLabel = "TEXT", description = "The value of the next question mark.")
    private List<String> values = new ArrayList<>();

    @Option(names = "--namespace", paramLabel = "NAME", description = "The namespace to look in.")
    private String namespace = "";

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "The default is ${DEFAULT-VALUE}.")
    private int timeout = SqlRequest.DEFAULT_TIMEOUT_SECONDS;

    @Override
    int run(Terminal terminal) throws IOException {
        SqlRequest request = new SqlRequest(
                sql.equals("-") ? read(terminal) : sql,
                new ArrayList<>(values),
                namespace,
                main().setting("sql_mode"),
                0,
                timeout);
        RowPrinter printer = new RowPrinter(terminal, format);
        long rows;
        try (Admin admin = open()) {
            rows = admin.sql(request, printer);
        }
        printer.finish();
        if (format == EntityPrinter.Format.TABLE) {
            terminal.say(Display.number(rows) + (rows == 1 ? " row." : " rows."));
        }
        return 0;
    }

    private static String read(Terminal terminal) throws IOException {
        byte[] text = terminal.in.readNBytes(MAX_BYTES + 1);
        if (text.length > MAX_BYTES) {
            throw new IllegalArgumentException(
                    "The query is longer than " + Display.bytes(MAX_BYTES) + ". Shorten it.");
        }
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(text)).toString();
    }
}
