package dev.kindred.benchmarks;

import dev.kindred.benchmarks.model.Model;
import dev.kindred.benchmarks.subject.Contender;
import dev.kindred.benchmarks.subject.Location;
import dev.kindred.benchmarks.subject.Operation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** What to time. The lists are multiplied out. */
final class Selection {
    @Option(
            names = {"-s", "--stores"},
            split = ",",
            description = "${COMPLETION-CANDIDATES}. Default: EMBEDDED, and MYSQL if there is a server.")
    List<Location.Kind> stores = System.getenv(Location.Kind.MYSQL.variable()) == null
            ? List.of(Location.Kind.EMBEDDED)
            : List.of(Location.Kind.EMBEDDED, Location.Kind.MYSQL);

    @Option(
            names = {"-c", "--contenders"},
            split = ",",
            description = "${COMPLETION-CANDIDATES}. Default: those that have a target, and their peers.")
    List<Contender> contenders = List.of();

    @Option(
            names = {"-m", "--models"},
            split = ",",
            description = "${COMPLETION-CANDIDATES}. Default: BLOG.")
    List<Model> models = List.of(Model.BLOG);

    @Option(
            names = {"-n", "--entities"},
            split = ",",
            description = "Roots and children together. Default: 10000.")
    List<Integer> entities = List.of(10_000);

    @Option(
            names = {"-t", "--threads"},
            split = ",",
            description = "Of all processes together. Default: 1, and on a server also 8.")
    List<Integer> threads = List.of();

    @Option(
            names = {"-o", "--operations"},
            split = ",",
            description = "${COMPLETION-CANDIDATES}. Default: the headline six.")
    Set<Operation> operations = Operation.HEADLINE;

    @Option(names = {"-a", "--all-operations"})
    boolean allOperations;

    @Option(
            names = "--caches",
            description =
                    "Turns on the peers' caches of entities, and of the queries of AGGREGATE and TOP20. Kindred gets the same hints.")
    boolean caches;

    @Option(
            names = {"-p", "--processes"},
            description =
                    "The JVMs that share the threads. If there are several, each also updates an entity ten times a second. Default: 1.")
    int processes = 1;

    @Option(names = "--delay", description = "Microseconds that a proxy adds to each round trip to the server.")
    int delay;

    @Option(names = "--skewed", description = "Reads pick by Zipf's law, and not uniformly.")
    boolean skewed;

    @Option(
            names = {"-D", "--setting"},
            description = "A setting for Kindred's JPA contenders, as NAME=VALUE.")
    Map<String, String> settings = Map.of();

    @Option(
            names = {"-w", "--warm-up"},
            description =
                    "The most seconds before a figure is measured. Warm-up ends sooner, once the JIT compiler rests. Default: 30.")
    int warmUp = 30;

    @Option(
            names = {"-i", "--iterations"},
            description = "Measured seconds, or boots. Default: 3.")
    int iterations = 3;

    @Option(names = "--jvm", description = "An option for the contenders' JVMs, such as a profiler's.")
    List<String> jvmOptions = List.of();

    @Option(names = "--out", description = "The directory for results.csv and chart.png. Default: ${DEFAULT-VALUE}.")
    Path out = Path.of("benchmarks/target/results");

    List<Contender> contendersOn(Location.Kind store, Model model) {
        List<Contender> wanted = !contenders.isEmpty()
                ? contenders
                : switch (store) {
                    case EMBEDDED ->
                        List.of(Contender.KINDRED, Contender.NATIVE, Contender.HIBERNATE, Contender.ECLIPSELINK);
                    case MYSQL, POSTGRESQL -> List.of(Contender.KINDRED, Contender.HIBERNATE, Contender.ECLIPSELINK);
                    case APPENGINE -> List.of(Contender.BRIDGE, Contender.GOOGLE);
                };
        return wanted.stream()
                .filter(contender -> contender.runsOn(store, model) && (!caches || contender.isJpa()))
                .toList();
    }

    List<Integer> threadsOn(Location.Kind store) {
        return !threads.isEmpty()
                ? threads
                : processes > 1 ? List.of(8) : store.isServer() ? List.of(1, 8) : List.of(1);
    }

    /** What else a table's figures depend on, in words. */
    String conditions() {
        return processes
                + (processes == 1 ? " process" : " processes")
                + (caches ? " + the peers' caches" : "")
                + (delay > 0 ? " + " + delay + " microseconds away" : "")
                + (skewed ? " + skewed" : "")
                + settings.entrySet().stream().map(setting -> " + " + setting).collect(Collectors.joining());
    }

    /** In the order in which they are run. */
    List<Operation> operationsOf(Contender contender, Location.Kind store) {
        return Stream.of(Operation.values())
                .filter(operation -> allOperations || operations.contains(operation))
                .filter(operation -> operation.isOfferedBy(contender))
                .filter(operation -> operation != Operation.SIZE || store != Location.Kind.APPENGINE)
                .toList();
    }
}
