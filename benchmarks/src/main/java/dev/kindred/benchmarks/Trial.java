package dev.kindred.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.kindred.annotations.Unindexed;
import dev.kindred.benchmarks.model.Aggregate;
import dev.kindred.benchmarks.model.Model;
import dev.kindred.benchmarks.subject.Contender;
import dev.kindred.benchmarks.subject.Location;
import dev.kindred.benchmarks.subject.Operation;
import dev.kindred.benchmarks.subject.Population;
import dev.kindred.benchmarks.subject.Subject;
import dev.kindred.benchmarks.subject.Workload;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.AnnotationRemoval;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.matcher.ElementMatchers;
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
    private static final Comparator<IterationResult> LEAST_DISTURBED =
            Comparator.comparingDouble(second -> score(second, CpuTime.STOLEN));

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

    /** Loads and closes, so that the store can be weighed. */
    @CommandLine.Option(names = "--load-only")
    boolean loadOnly;

    @Mixin
    Selection selection;

    public static void main(String[] arguments) throws IllegalAccessException {
        if (arguments[0].equals(Contender.DEFAULTS.name())) {
            indexEverything();
        }
        System.exit(Main.execute(new Trial(), arguments));
    }

    /** Defines the entity classes without their {@code @Unindexed}, before anything else loads them. */
    private static void indexEverything() throws IllegalAccessException {
        ClassLoader loader = Trial.class.getClassLoader();
        for (String name : List.of("Post", "Comment", "Purchase", "Line", "Customer", "Product")) {
            new ByteBuddy()
                    .decorate(
                            TypePool.Default.of(loader)
                                    .describe(Aggregate.class.getPackageName() + "." + name)
                                    .resolve(),
                            ClassFileLocator.ForClassLoader.of(loader))
                    .visit(AnnotationRemoval.strip(ElementMatchers.annotationType(Unindexed.class))
                            .onType())
                    .make()
                    .load(
                            loader,
                            ClassLoadingStrategy.UsingLookup.of(
                                    MethodHandles.privateLookupIn(Aggregate.class, MethodHandles.lookup())));
        }
    }

    @Override
    public Integer call() throws IOException, RunnerException {
        Population population = new Population(entities);
        try (Subject subject = contender.open(new Location(store, directory), model, population, selection.caches)) {
            Timed.workload = new Workload(subject, population);
            for (Operation operation : selection.operationsOf(contender, store)) {
                if (!loadOnly && operation != Operation.SIZE && operation != Operation.BOOT) {
                    for (int threads : selection.threadsOn(store)) {
                        warmUp(operation, threads);
                        time(operation, threads).appendTo(results);
                    }
                }
            }
            Timed.workload.audit();
        }
        return 0;
    }

    /** A fixed time would be wasted on short code, and end while long code still runs unoptimized beside the compiler. */
    private void warmUp(Operation operation, int threads) throws RunnerException {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        int restful = 0;
        for (int second = 0; second < selection.warmUp && restful < RESTFUL_SECONDS; second++) {
            long before = compiler.getTotalCompilationTime();
            run(operation, threads, 1);
            restful = compiler.getTotalCompilationTime() - before < RESTFUL_MILLIS ? restful + 1 : 0;
        }
    }

    /** A busy host slows some seconds severalfold, and would decide who wins. Those are measured again. */
    private Figure time(Operation operation, int threads) throws RunnerException {
        int wanted = selection.iterations;
        List<IterationResult> seconds = new ArrayList<>(run(operation, threads, wanted));
        seconds.sort(LEAST_DISTURBED);
        while (isDisturbed(seconds.get(wanted - 1)) && seconds.size() < wanted + MOST_REPEATS) {
            seconds.addAll(run(operation, threads, 1));
            seconds.sort(LEAST_DISTURBED);
        }
        if (isDisturbed(seconds.get(wanted - 1))) {
            System.err.println("The machine's host was busy throughout the next figure.");
        }
        List<IterationResult> kept = seconds.subList(0, wanted);
        ListStatistics times = new ListStatistics(kept.stream()
                .mapToDouble(second -> second.getPrimaryResult().getScore())
                .toArray());
        return new Figure(
                new Figure.Setting(store, model, entities, threads, selection.caches),
                contender,
                operation,
                mean(kept, second -> second.getPrimaryResult().getScore()),
                times.getStandardDeviation(),
                mean(kept, second -> score(second, CpuTime.JAVA)),
                store == Location.Kind.MYSQL ? mean(kept, second -> score(second, CpuTime.SERVER)) : 0);
    }

    private static boolean isDisturbed(IterationResult second) {
        return score(second, CpuTime.STOLEN) > 1;
    }

    private static double score(IterationResult second, String name) {
        return requireNonNull(second.getSecondaryResults().get(name)).getScore();
    }

    /** Over the operations. A mean over the seconds would make far too much of one in which a pause let few through. */
    private static double mean(List<IterationResult> seconds, ToDoubleFunction<IterationResult> perOperation) {
        double total = 0;
        long operations = 0;
        for (IterationResult second : seconds) {
            long count = second.getMetadata().getMeasuredOps();
            total += perOperation.applyAsDouble(second) * (double) count;
            operations += count;
        }
        return total / (double) operations;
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
