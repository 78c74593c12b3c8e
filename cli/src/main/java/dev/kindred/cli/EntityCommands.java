package dev.kindred.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.Display;
import dev.kindred.cli.internal.gql.Gql;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands for single entities. */
final class EntityCommands {
    private static final String KEY_HELP =
            "As in 'Post(7)', 'User(ada)', 'tenant:Post(7)/Comment(2)', or a web-safe key.";

    private EntityCommands() {}

    /** What a query would say of a misspelt kind among the keys, after a space. */
    private static String hints(Admin admin, Collection<Key> keys) {
        StringBuilder hints = new StringBuilder();
        for (String kind : keys.stream().map(Key::kind).distinct().toList()) {
            String gql = "SELECT __key__ FROM " + Gql.quote(kind) + " LIMIT 0";
            try {
                admin.query(new Admin.QueryRequest(gql, null, null, null, true), entity -> {})
                        .hints()
                        .forEach(hint -> hints.append(' ').append(hint));
            } catch (IllegalArgumentException otherCase) {
                hints.append(' ').append(otherCase.getMessage());
            }
        }
        return hints.toString();
    }

    @Command(name = "get", description = "Prints entities by key.")
    static final class Get extends StoreCommand {
        @Parameters(paramLabel = "KEY", arity = "1..*", description = KEY_HELP)
        private List<String> keys = List.of();

        @Option(
                names = "--format",
                paramLabel = "json|table|csv",
                description = "The default is JSON, which put takes back.")
        private EntityPrinter.Format format = EntityPrinter.Format.JSON;

        @Override
        int run(Terminal terminal) throws IOException {
            Set<Key> missing =
                    new LinkedHashSet<>(keys.stream().map(KeyText::parse).toList());
            try (Admin admin = open();
                    EntityPrinter printer = new EntityPrinter(terminal, format)) {
                for (Entity entity : admin.get(List.copyOf(missing))) {
                    printer.add(entity);
                    if (!missing.remove(entity.key())) {
                        missing.remove(entity.key().withParent(null));
                    }
                }
                printer.finish();
                Map<String, String> byKind = new HashMap<>();
                for (Key key : missing) {
                    terminal.say("kindred: There is no " + key + "."
                            + byKind.computeIfAbsent(key.kind(), kind -> hints(admin, List.of(key))));
                }
            }
            return missing.isEmpty() ? 0 : Main.NOT_FOUND;
        }
    }

    @Command(
            name = "put",
            description = "Stores entities in one transaction, replacing any under the same keys, and prints the keys.")
    static final class Put extends StoreCommand {
        @Parameters(
                paramLabel = "ENTITY",
                description =
                        "An entity as get prints it; or a key and its properties, as in 'Post(?)' '{\"title\":\"Hi\"}'."
                                + " With none, each line of standard input is an entity.")
        private List<String> arguments = List.of();

        @Override
        int run(Terminal terminal) throws IOException {
            List<Entity> entities = arguments.isEmpty() ? read(terminal.in) : parseArguments();
            if (entities.isEmpty()) {
                throw new IllegalArgumentException(
                        "There is no entity to put. Give one as an argument, or on standard input.");
            }
            try (Admin admin = main().open(Main.IfAbsent.CREATE, false)) {
                admin.put(entities).forEach(key -> terminal.print(KeyText.format(key)));
            }
            return 0;
        }

        private List<Entity> parseArguments() {
            List<Entity> entities = new ArrayList<>();
            for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
                String first = rest.next();
                entities.add(
                        first.stripLeading().startsWith("{")
                                ? EntityJson.parse(first)
                                : withProperties(KeyText.parse(first), rest.hasNext() ? rest.next() : "null"));
            }
            return entities;
        }

        private static Entity withProperties(Key key, String json) {
            if (!(EntityJson.parseValue(json) instanceof EmbeddedEntity properties)) {
                throw new IllegalArgumentException("The properties of " + key + " must follow it as a JSON object.");
            }
            Entity.Builder entity = Entity.builder(key);
            properties.properties().forEach((name, value) -> entity.set(name, value, properties.isIndexed(name)));
            return entity.build();
        }

        private static List<Entity> read(InputStream in) throws IOException {
            LineNumberReader lines = new LineNumberReader(new InputStreamReader(in, UTF_8.newDecoder()));
            List<Entity> entities = new ArrayList<>();
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                try {
                    if (!line.isBlank()) {
                        entities.add(EntityJson.parse(line.replaceFirst("^\uFEFF", "")));
                    }
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException(
                            "Line " + lines.getLineNumber() + ": " + e.getMessage() + " Nothing was stored.", e);
                }
            }
            return entities;
        }
    }

    @Command(
            name = "delete",
            description = "Deletes entities with all that they own, in one transaction, and prints the keys.")
    static final class Delete extends StoreCommand {
        @Parameters(paramLabel = "KEY", arity = "1..*", description = KEY_HELP)
        private List<String> keys = List.of();

        @Option(names = "--dry-run", description = "Only shows what would go.")
        private boolean dryRun;

        @Override
        boolean onlyReads() {
            return dryRun;
        }

        @Override
        int run(Terminal terminal) throws IOException {
            List<Key> parsed = keys.stream().map(KeyText::parse).toList();
            Admin.Deletion deletion = await("Deleting", admin -> admin.delete(parsed, dryRun));
            String hints = deletion.entities() == 0 ? await("Reading", admin -> hints(admin, parsed)) : "";
            deletion.keys().forEach(key -> terminal.print(KeyText.format(key)));
            terminal.say((dryRun ? "Would delete " : "Deleted ")
                    + Display.entities(deletion.entities())
                    + (deletion.entities() > deletion.keys().size() ? "; the first are listed." : ".")
                    + hints);
            if (deletion.cleared() > 0) {
                terminal.say((dryRun ? "Would clear" : "Cleared") + " a reference in "
                        + Display.entities(deletion.cleared()) + ".");
            }
            return deletion.entities() == 0 ? Main.NOT_FOUND : 0;
        }
    }
}
