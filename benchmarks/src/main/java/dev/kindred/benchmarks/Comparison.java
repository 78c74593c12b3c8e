package dev.kindred.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;

/** Runs the benchmarks, and prints for each operation how many times faster Kindred was. */
public final class Comparison {
    private Comparison() {}

    public static void main(String[] options) throws RunnerException, CommandLineOptionException {
        Map<String, Map<String, Double>> times = new TreeMap<>();
        for (RunResult result : new Runner(new CommandLineOptions(options)).run()) {
            String row = String.join(
                    " ",
                    result.getParams().getParam("store"),
                    result.getParams().getParam("posts"),
                    result.getPrimaryResult().getLabel());
            times.computeIfAbsent(row, unused -> new HashMap<>())
                    .put(
                            result.getParams().getParam("provider"),
                            result.getPrimaryResult().getScore());
        }
        times.values().removeIf(row -> row.size() < 2);
        System.out.printf("%n%-28s %12s %12s %7s%n", "store, posts, operation", "Kindred us", "Hibernate us", "ratio");
        double logSum = 0;
        for (Map.Entry<String, Map<String, Double>> row : times.entrySet()) {
            double kindred = requireNonNull(row.getValue().get("kindred"));
            double hibernate = requireNonNull(row.getValue().get("hibernate"));
            System.out.printf("%-28s %12.0f %12.0f %7.2f%n", row.getKey(), kindred, hibernate, hibernate / kindred);
            logSum += Math.log(hibernate / kindred);
        }
        System.out.printf("%-54s %7.2f%n", "geometric mean", Math.exp(logSum / times.size()));
    }
}
