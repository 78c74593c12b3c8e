package dev.kindred.cli;

import static java.util.stream.Collectors.joining;

import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.ApiJson;
import dev.kindred.cli.internal.admin.Display;
import dev.kindred.cli.internal.admin.IndexText;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.IndexSuggestion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "indexes", description = "Lists, suggests, builds and drops declared indexes.")
final class IndexesCommand extends StoreCommand {
    enum Action {
        LIST,
        SUGGEST,
        BUILD,
        DROP
    }

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "list|suggest|build|drop",
            description = "The default is list. Suggestions are the indexes that queries have lacked.")
    private Action action = Action.LIST;

    @Parameters(
            index = "1..*",
            paramLabel = "INDEX",
            description =
                    "What to build or drop, as in 'Post(tags, likes desc)'. With none, build finishes those under way.")
    private List<String> texts = List.of();

    @Option(names = "--suggested", description = "Builds all the suggested indexes.")
    private boolean suggested;

    @Option(
            names = "--anyway",
            description = "Builds an index even on a kind or property that the store has never had.")
    private boolean anyway;

    @Option(names = "--json", description = "Lists as JSON.")
    private boolean json;

    @Override
    boolean onlyReads() {
        return action == Action.LIST || action == Action.SUGGEST;
    }

    @Override
    int run(Terminal terminal) throws IOException {
        List<Index> named = texts.stream().map(IndexText::parse).toList();
        if (action != Action.BUILD && (suggested || named.isEmpty() == (action == Action.DROP))) {
            throw new IllegalArgumentException(
                    "drop needs an index, list and suggest take none, and --suggested is for build.");
        }
        try (Admin admin = open()) {
            switch (action) {
                case LIST -> list(admin.indexes().declared(), terminal);
                case SUGGEST -> suggest(admin.indexes().suggested(), terminal);
                case BUILD -> build(admin, named, terminal);
                case DROP -> {
                    for (Index index : named) {
                        admin.dropIndex(index);
                        terminal.say("Dropped " + index + ".");
                    }
                }
            }
        }
        return 0;
    }

    private void list(List<IndexStatus> indexes, Terminal terminal) {
        print(
                terminal,
                indexes,
                List.of("index", "state", "last needed", "note"),
                status -> List.of(
                        status.index().toString(),
                        status.state().name().toLowerCase(Locale.ROOT),
                        Display.day(status.lastNeeded()),
                        Display.note(status)));
    }

    private void suggest(List<IndexSuggestion> suggestions, Terminal terminal) {
        print(
                terminal,
                suggestions,
                List.of("index", "queries", "rows read", "annotation"),
                suggestion -> List.of(
                        suggestion.index().toString(),
                        Display.number(suggestion.queries()),
                        Display.number(suggestion.rowsRead()),
                        suggestion.index().toAnnotation()));
    }

    private <T> void print(Terminal terminal, List<T> items, List<String> header, Function<T, List<String>> cells) {
        if (json) {
            terminal.print(ApiJson.JSON.writeValueAsString(items));
        } else {
            Table.print(terminal, header, items.stream().map(cells));
        }
    }

    private void build(Admin admin, List<Index> named, Terminal terminal) throws IOException {
        List<Index> wanted = new ArrayList<>(named);
        if (suggested) {
            admin.indexes().suggested().forEach(suggestion -> wanted.add(suggestion.index()));
        }
        try (Progress progress = new Progress(terminal, "Building")) {
            progress.describe(() -> Display.entities(admin.indexes().declared().stream()
                    .mapToLong(IndexStatus::entitiesDone)
                    .sum()));
            admin.buildIndexes(wanted, anyway);
        }
        terminal.say(
                wanted.isEmpty()
                        ? "Every index is ready."
                        : "Ready: " + wanted.stream().map(Index::toString).collect(joining("; ")) + ".");
    }
}
