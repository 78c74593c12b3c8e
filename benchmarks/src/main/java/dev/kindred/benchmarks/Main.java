package dev.kindred.benchmarks;

import dev.kindred.benchmarks.model.Model;
import dev.kindred.benchmarks.subject.Contender;
import dev.kindred.benchmarks.subject.Location;
import dev.kindred.benchmarks.subject.Operation;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jmh.util.ListStatistics;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Runs a selection of the benchmarks, each contender in a JVM and a store of its own. */
@Command(
        name = "bin/benchmark",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description = "Times Kindred and its peers.")
public final class Main implements Callable<Integer> {
    @Mixin
    Selection selection = new Selection();

    private final List<String> arguments;

    private Main(String[] arguments) {
        this.arguments = List.of(arguments);
    }

    public static void main(String[] arguments) {
        System.setProperty("java.awt.headless", "true");
        System.exit(execute(new Main(arguments), arguments));
    }

    static int execute(Object command, String[] arguments) {
        return new CommandLine(command)
                .setCaseInsensitiveEnumValuesAllowed(true)
                // Or --jvm=-agentpath:... would be taken for -a.
                .setAllowOptionsAsOptionParameters(true)
                .execute(arguments);
    }

    private Path results() {
        return selection.out.resolve("results.csv");
    }

    @Override
    public Integer call() throws Exception {
        for (Location.Kind store : selection.stores) {
            if ((selection.processes > 1 || selection.delay > 0) && !store.isServer()) {
                throw new IllegalArgumentException(
                        "--processes and --delay need a server: add -s mysql or -s postgresql.");
            }
            if (selection.threadsOn(store).stream().anyMatch(threads -> threads % selection.processes != 0)) {
                throw new IllegalArgumentException("--threads must be a multiple of --processes.");
            }
        }
        Files.createDirectories(selection.out);
        Files.writeString(results(), Figure.HEADER + "\n");
        System.err.println(Figure.HEADER);
        for (Location.Kind store : selection.stores) {
            for (Model model : selection.models) {
                for (int entities : selection.entities) {
                    for (Contender contender : selection.contendersOn(store, model)) {
                        measure(
                                contender,
                                new Figure.Setting(
                                        store,
                                        model,
                                        entities,
                                        selection.threadsOn(store).get(0),
                                        selection.conditions()));
                    }
                }
            }
        }
        Report report = new Report(Files.readAllLines(results()).stream()
                .skip(1)
                .map(Figure::parse)
                .toList());
        report.print(System.out);
        report.draw(selection.out.resolve("chart.png"));
        return 0;
    }

    private void measure(Contender contender, Figure.Setting setting) throws Exception {
        List<Operation> operations = new ArrayList<>(selection.operationsOf(contender, setting.store()));
        if (operations.remove(Operation.SIZE)) {
            inNewStore(setting, location -> {
                runTrial(contender, setting, location, "--load-only");
                new Figure(setting, contender, Operation.SIZE, location.bytes() / 1024.0, 0, 0, 0, 1)
                        .appendTo(results());
            });
        }
        if (operations.remove(Operation.BOOT)) {
            inNewStore(setting, location -> timeBoot(contender, setting, location));
        }
        if (!operations.isEmpty()) {
            inNewStore(setting, location -> runTrial(contender, setting, location));
        }
    }

    private interface Step {
        void run(Location location) throws Exception;
    }

    private static void inNewStore(Figure.Setting setting, Step step) throws Exception {
        Location location = Location.create(setting.store());
        try {
            step.run(location);
        } finally {
            location.delete();
        }
    }

    private void runTrial(Contender contender, Figure.Setting setting, Location location, String... more)
            throws Exception {
        try (DelayingProxy proxy = selection.delay == 0
                ? null
                : new DelayingProxy(location.port(), Duration.of(selection.delay, ChronoUnit.MICROS))) {
            List<ProcessBuilder> jvms = new ArrayList<>();
            for (int process = 0; process < selection.processes; process++) {
                List<Object> all = new ArrayList<>(List.of(
                        contender,
                        setting.store(),
                        setting.model(),
                        setting.entities(),
                        location.directory(),
                        results(),
                        process));
                all.addAll(arguments);
                all.addAll(List.of(more));
                ProcessBuilder jvm = jvm(contender, "", Trial.class, all);
                if (proxy != null) {
                    jvm.environment()
                            .computeIfPresent(
                                    setting.store().variable(),
                                    (name, url) -> url.replaceFirst(":\\d+/", ":" + proxy.port() + "/"));
                }
                jvms.add(jvm);
            }
            run(contender, jvms);
        }
    }

    /** One that fails ends the others, which would wait for it. */
    private static void run(Contender contender, List<ProcessBuilder> jvms) throws Exception {
        List<Process> started = new ArrayList<>();
        try {
            for (ProcessBuilder jvm : jvms) {
                started.add(jvm.inheritIO().start());
            }
            while (!started.isEmpty()) {
                Process ended = (Process) CompletableFuture.anyOf(
                                started.stream().map(Process::onExit).toArray(CompletableFuture<?>[]::new))
                        .get();
                if (ended.exitValue() != 0) {
                    throw new IllegalStateException("The run of " + contender + " failed; the cause is above.");
                }
                started.remove(ended);
            }
        } finally {
            started.forEach(Process::destroy);
        }
    }

    private void timeBoot(Contender contender, Figure.Setting setting, Location location) throws Exception {
        Path classes = location.directory().resolve("classes");
        Boot.generate(classes);
        for (int i = 0; i <= selection.iterations; i++) {
            run(
                    contender,
                    List.of(jvm(
                            contender,
                            classes + File.pathSeparator,
                            Boot.class,
                            List.of(contender, setting.store(), location.directory()))));
        }
        ListStatistics times = new ListStatistics();
        Files.readAllLines(Boot.times(location.directory())).forEach(line -> times.addValue(Double.parseDouble(line)));
        new Figure(setting, contender, Operation.BOOT, times.getMean(), times.getStandardDeviation(), 0, 0, 1)
                .appendTo(results());
    }

    private ProcessBuilder jvm(Contender contender, String classPathStart, Class<?> main, List<Object> mainArguments)
            throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx4g",
                "-XX:+UseParallelGC",
                "-Djmh.ignoreLock=true",
                "-Djava.util.logging.config.file=",
                "-cp",
                classPathStart + System.getProperty("java.class.path")));
        if (main == Trial.class) {
            // A young generation that grows takes page faults, which add a third to whichever figure is being timed.
            command.addAll(List.of(
                    "-Xms" + 1_536 / selection.processes + "m",
                    "-Xmn" + 1_024 / selection.processes + "m",
                    "-XX:+AlwaysPreTouch"));
        }
        if (contender == Contender.ECLIPSELINK) {
            // Its lazy references and change tracking need weaving.
            command.add("-javaagent:"
                    + Path.of(org.eclipse.persistence.jpa.PersistenceProvider.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI()));
        }
        command.addAll(selection.jvmOptions);
        command.add(main.getName());
        mainArguments.forEach(argument -> command.add(argument.toString()));
        return new ProcessBuilder(command);
    }
}
