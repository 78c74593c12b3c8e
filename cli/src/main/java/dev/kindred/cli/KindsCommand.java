package dev.kindred.cli;

import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.ApiJson;
import dev.kindred.cli.internal.admin.Display;
import dev.kindred.datastore.internal.engine.Inventory;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "kinds", description = "Lists the kinds with their counts and sizes. This reads the whole store.")
final class KindsCommand extends StoreCommand {
    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    @Override
    int run(Terminal terminal) {
        List<Inventory.Size> sizes = await("Measuring", Admin::kinds);
        if (json) {
            terminal.print(ApiJson.JSON.writeValueAsString(sizes));
        } else {
            Table.print(
                    terminal,
                    List.of("kind", "entities", "data", "indexes"),
                    sizes.stream()
                            .map(size -> List.of(
                                    (size.namespace().isEmpty() ? "" : size.namespace() + ":") + size.kind(),
                                    Display.number(size.entities()),
                                    Display.bytes(size.entityBytes()),
                                    Display.bytes(size.indexBytes()))));
        }
        return 0;
    }
}
