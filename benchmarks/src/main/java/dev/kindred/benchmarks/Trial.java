package dev.kindred.benchmarks;

import dev.kindred.annotations.Unindexed;
import dev.kindred.benchmarks.model.Aggregate;
import dev.kindred.benchmarks.model.Model;
import dev.kindred.benchmarks.subject.Contender;
import dev.kindred.benchmarks.subject.Location;
import dev.kindred.benchmarks.subject.Operation;
import dev.kindred.benchmarks.subject.Population;
import dev.kindred.benchmarks.subject.Subject;
import dev.kindred.benchmarks.subject.Workload;
import java.lang.invoke.MethodHandles;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.pool.TypePool;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * The JVM of one contender. It loads the data once and has JMH time each operation in turn, so that they share their
 * warm-up as in an application.
 */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class Trial implements Callable<Integer> {
    private static final int MOST_REPEATS = 15;

    /** More than one, since the compiler's time is booked only when it finishes a method. */
    private static final int RESTFUL_SECONDS = 2;

    private static final int RESTFUL_MILLIS = 100;
    /** Kindred applies a commit to its table some seconds later, and a figure must include that work. */
    private static final int LEAST_SECONDS_OF_WRITES = 4;

    private static final Comparator<Second> LEAST_DISTURBED = Comparator.comparingDouble(Second::stolenTicks);

    @Parameters(index = "0")
    Contender contender;

    @Parameters(index = "1")
    Location.Kind store;

    @Parameters(index = "2")
    Model model;

    @Parameters(index = "3")
    int entities;

    @Parameters(index = "4")
    Path directory;

    @Parameters(index = "5")
    Path results;

    @Parameters(index = "6")
    int process;

    private Barrier barrier;

    /** Loads and closes, so that the store can be weighed. */
    @CommandLine.Option(names = "--load-only")
    boolean loadOnly;

    @Mixin
    Selection selection;

    public static void main(String[] arguments) throws IllegalAccessException {
        if (arguments[0].equals(Contender.HAND_PICKED.name())) {
            indexOnlyWhatIsDeclared();
        }
        System.exit(Main.execute(new Trial(), arguments));
    }

    /** Defines the entity classes as {@code @Unindexed}, before anything else loads them. */
    private static void indexOnlyWhatIsDeclared() throws IllegalAccessException {
        ClassLoader loader = Trial.class.getClassLoader();
        for (String name : List.of("Post", "Comment", "Purchase", "Line", "Customer", "Product")) {
            new ByteBuddy()
                    .redefine(
                            TypePool.Default.of(loader)
                                    .describe(Aggregate.class.getPackageName() + "." + name)
                                    .resolve(),
                            ClassFileLocator.ForClassLoader.of(loader))
                    .annotateType(AnnotationDescription.Builder.ofType(Unindexed.class)
                            .build())
                    .make()
                    .load(
                            loader,
                            ClassLoadingStrategy.UsingLookup.of(
                                    MethodHandles.privateLookupIn(Aggregate.class, MethodHandles.lookup())));
        }
    }

    @Override
    public Integer call() throws Exception {
        barrier = new Barrier(directory, process, selection.processes);
        Population population = new Population(entities, process, selection.processes, selection.skewed);
        // The first process makes the tables and loads them, before the others start.
        if (process > 0) {
            population.takeIds(barrier.exchange().get(0));
        }
        try (Subject subject = contender.open(
                        new Location(store, directory), model, population, selection.caches, selection.settings);
                Workload workload = new Workload(subject, population)) {
            Timed.workload = workload;
            if (process == 0) {
                List<double[]> unused = barrier.exchange(population.ids());
            }
            for (Operation operation : selection.operationsOf(contender, store)) {
                if (!loadOnly && operation != Operation.SIZE && operation != Operation.BOOT) {
                    for (int threads : selection.threadsOn(store)) {
                        warmUp(operation, threads / selection.processes);
                        Figure figure = time(operation, threads);
                        if (process == 0) {
                            figure.appendTo(results);
                        }
                    }
                }
            }
            workload.audit(barrier.sum(workload.finish()));
        }
        return 0;
    }

    /** A fixed time would be wasted on short code, and end while long code still runs unoptimized beside the compiler. */
    private void warmUp(Operation operation, int threads) throws Exception {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        int least = operation.writes() && store.isServer() && !contender.isPeer() ? LEAST_SECONDS_OF_WRITES : 0;
        int restful = 0;
        for (int second = 0; second < least || (second < selection.warmUp && restful < RESTFUL_SECONDS); second++) {
            long before = compiler.getTotalCompilationTime();
            run(operation, threads, 1);
            restful = barrier.sum((double) (compiler.getTotalCompilationTime() - before))[0] < RESTFUL_MILLIS
                    ? restful + 1
                    : 0;
        }
    }

    /** A busy host slows some seconds severalfold, and would decide who wins. Those are measured again. */
    private Figure time(Operation operation, int threads) throws Exception {
        int wanted = selection.iterations;
        List<Second> seconds = new ArrayList<>();
        for (int more = wanted; more > 0; ) {
            for (IterationResult mine : run(operation, threads / selection.processes, more)) {
                seconds.add(Second.of(mine, barrier));
            }
            seconds.sort(LEAST_DISTURBED);
            more = seconds.get(wanted - 1).isDisturbed() && seconds.size() < wanted + MOST_REPEATS ? 1 : 0;
        }
        if (seconds.get(wanted - 1).isDisturbed()) {
            System.err.println("The machine's host was busy throughout the next figure.");
        }
        List<Second> kept = seconds.subList(0, wanted);
        ListStatistics times = new ListStatistics(kept.stream()
                .mapToDouble(second -> second.time() / second.operations())
                .toArray());
        return new Figure(
                new Figure.Setting(store, model, entities, threads, selection.conditions()),
                contender,
                operation,
                Second.mean(kept, Second::time),
                times.getStandardDeviation(),
                Second.mean(kept, Second::javaCpu),
                store == Location.Kind.MYSQL ? Second.mean(kept, Second::serverCpu) : 0,
                Second.leastShare(kept));
    }

    private static Collection<IterationResult> run(Operation operation, int threads, int seconds)
            throws RunnerException {
        return new Runner(new OptionsBuilder()
                        .include(operation == Operation.DELETE ? "Timed.delete" : "Timed.operate")
                        .param("operation", operation.name())
                        .forks(0)
                        .threads(threads)
                        .warmupIterations(0)
                        .measurementIterations(seconds)
                        .measurementTime(TimeValue.seconds(1))
                        .addProfiler(CpuTime.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle()
                .getAggregatedResult()
                .getIterationResults();
    }
}
