package dev.kindred.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** The processor time of the Java threads and of the throw-away server, which other load disturbs less than the clock. */
public final class CpuTime implements InternalProfiler {
    static final String JAVA = "cpu.java";
    static final String SERVER = "cpu.server";

    /** The hundredths of a second that a virtual machine's host gave to others; 0 where Linux does not say. */
    static final String STOLEN = "cpu.stolen";

    private static final Optional<ProcessHandle> SERVER_PROCESS = serverProcess();

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

    private Map<Long, Long> javaBefore = Map.of();
    private long serverBefore;
    private long stolenBefore;

    private static Optional<ProcessHandle> serverProcess() {
        String control = System.getenv("KINDRED_TEST_MYSQL_CONTROL");
        try {
            return control == null
                    ? Optional.empty()
                    : ProcessHandle.of(
                            Long.parseLong(Files.readString(Path.of(control).resolveSibling("pid"))
                                    .strip()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Map<Long, Long> javaNanos() {
        return LongStream.of(threads.getAllThreadIds())
                .boxed()
                .collect(Collectors.toMap(id -> id, threads::getThreadCpuTime));
    }

    /** The processor time that the throw-away server has had; 0 without one. */
    public static long serverNanos() {
        return SERVER_PROCESS
                .flatMap(process -> process.info().totalCpuDuration())
                .map(Duration::toNanos)
                .orElse(0L);
    }

    private static long stolenTicks() {
        Path totals = Path.of("/proc/stat");
        try {
            return Files.exists(totals)
                    ? Long.parseLong(Files.readAllLines(totals).get(0).split(" +", -1)[8])
                    : 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String getDescription() {
        return "Processor time for each operation";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        javaBefore = javaNanos();
        serverBefore = serverNanos();
        stolenBefore = stolenTicks();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        double scale = 1e-3 / result.getMetadata().getAllOps();
        long java = javaNanos().entrySet().stream()
                .mapToLong(thread -> Math.max(0, thread.getValue() - javaBefore.getOrDefault(thread.getKey(), 0L)))
                .sum();
        return List.of(
                new ScalarResult(STOLEN, (double) (stolenTicks() - stolenBefore), "ticks", AggregationPolicy.SUM),
                new ScalarResult(JAVA, scale * java, "us/op", AggregationPolicy.AVG),
                new ScalarResult(SERVER, scale * (serverNanos() - serverBefore), "us/op", AggregationPolicy.AVG));
    }
}
