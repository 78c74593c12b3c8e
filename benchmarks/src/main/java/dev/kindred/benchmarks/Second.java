package dev.kindred.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.results.IterationResult;

/**
 * One measured second of all processes. The times are totals over its operations, in microseconds.
 *
 * @param each the operations of each process
 */
record Second(double[] each, double time, double javaCpu, double serverCpu, double stolenTicks) {
    static Second of(IterationResult mine, Barrier barrier) throws IOException, InterruptedException {
        double count = (double) mine.getMetadata().getMeasuredOps();
        List<double[]> all = barrier.exchange(
                count,
                count * mine.getPrimaryResult().getScore(),
                count * score(mine, CpuTime.JAVA),
                count * score(mine, CpuTime.SERVER),
                score(mine, CpuTime.STOLEN));
        // The server and the machine are the same for all.
        return new Second(
                all.stream().mapToDouble(one -> one[0]).toArray(),
                all.stream().mapToDouble(one -> one[1]).sum(),
                all.stream().mapToDouble(one -> one[2]).sum(),
                all.get(0)[3],
                all.get(0)[4]);
    }

    private static double score(IterationResult second, String name) {
        return requireNonNull(second.getSecondaryResults().get(name)).getScore();
    }

    double operations() {
        return Arrays.stream(each).sum();
    }

    boolean isDisturbed() {
        return stolenTicks > 1;
    }

    /** Over the operations. A mean over the seconds would make far too much of one in which a pause let few through. */
    static double mean(List<Second> seconds, ToDoubleFunction<Second> total) {
        return seconds.stream().mapToDouble(total).sum()
                / seconds.stream().mapToDouble(Second::operations).sum();
    }

    /** What the slowest process got done, as a part of an equal share. */
    static double leastShare(List<Second> seconds) {
        int processes = seconds.get(0).each.length;
        return IntStream.range(0, processes)
                .mapToDouble(process -> processes * mean(seconds, second -> second.each[process]))
                .min()
                .orElseThrow();
    }
}
