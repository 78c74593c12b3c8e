package dev.kindred.cli;

import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.ApiJson;
import dev.kindred.cli.internal.admin.Display;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.Explanation;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Runs a query in GQL.")
final class QueryCommand extends StoreCommand {
    @Parameters(
            paramLabel = "GQL",
            description = "As in \"SELECT * FROM Post WHERE tags = 'java' ORDER BY likes DESC LIMIT 10\".")
    private String gql = "";

    @Option(
            names = "--format",
            paramLabel = "table|json|csv",
            description = "The default is a table; JSON has an entity on each line.")
    private EntityPrinter.Format format = EntityPrinter.Format.TABLE;

    @Option(
            names = "--bind",
            paramLabel = "NAME=TEXT",
            description = "The value of :NAME or :1, which counts as text in quotes would.")
    private Map<String, String> texts = new LinkedHashMap<>();

    @Option(
            names = "--bind-json",
            paramLabel = "NAME=JSON",
            description = "The same for any value, such as [1,2] for IN :NAME.")
    private Map<String, String> values = new LinkedHashMap<>();

    @Option(names = "--namespace", paramLabel = "NAME", description = "The namespace to look in.")
    private String namespace = "";

    @Option(names = "--explain", description = "Prints the plan and the number of results instead of the results.")
    private boolean explain;

    @Override
    int run(Terminal terminal) throws IOException {
        Admin.QueryRequest request = new Admin.QueryRequest(gql, bindings(), namespace, null, explain);
        Admin.QueryOutcome outcome;
        if (explain) {
            outcome = await("Querying", admin -> admin.query(request, entity -> {}));
            explain(outcome, terminal);
        } else {
            outcome = print(request, terminal);
        }
        for (String hint : outcome.hints()) {
            terminal.say(hint);
        }
        return 0;
    }

    private Admin.QueryOutcome print(Admin.QueryRequest request, Terminal terminal) throws IOException {
        try (EntityPrinter printer = new EntityPrinter(terminal, format)) {
            Admin.QueryOutcome outcome;
            try (Admin admin = open()) {
                outcome = admin.query(request, printer::add);
            }
            printer.finish();
            if (format == EntityPrinter.Format.TABLE) {
                terminal.say(Display.number(outcome.results()) + (outcome.results() == 1 ? " result." : " results."));
            }
            return outcome;
        }
    }

    private EmbeddedEntity bindings() {
        EmbeddedEntity.Builder bindings = EmbeddedEntity.builder();
        texts.forEach(bindings::set);
        values.forEach((name, json) -> {
            if (texts.containsKey(name)) {
                throw new IllegalArgumentException(":" + name + " is bound twice.");
            }
            bindings.set(name, EntityJson.parseValue(json));
        });
        return bindings.build();
    }

    private void explain(Admin.QueryOutcome outcome, Terminal terminal) {
        if (format == EntityPrinter.Format.JSON) {
            terminal.print(ApiJson.JSON.writeValueAsString(outcome));
            return;
        }
        Explanation explanation = outcome.explanation();
        terminal.print("Plan:          " + Display.oneLine(explanation.plan()));
        terminal.print("Results:       " + Display.number(outcome.results()));
        terminal.print("Index entries: " + Display.number(explanation.indexEntriesRead()));
        terminal.print("Entities read: " + Display.number(explanation.entitiesRead()));
        if (explanation.suggestedIndex() != null) {
            terminal.print("Index to add:  "
                    + Display.oneLine(explanation.suggestedIndex().toString()));
        }
    }
}
