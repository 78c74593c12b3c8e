package dev.kindred.benchmarks.subject;

import dev.kindred.benchmarks.model.Aggregate;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/**
 * The aggregates of one trial, and what has been done to them. Those of the first load fall into groups of 50. Later
 * ones go into groups of their own, so that what a query must find never changes.
 */
public final class Population {
    static final int GROUP_SIZE = 50;
    static final int PAGE = 20;
    private static final int LATER_GROUPS = 20;

    final int groups;
    final long[] ids;
    final int process;
    final int processes;
    /** Those that this process has added. */
    final AtomicLong created = new AtomicLong();

    private final boolean skewed;
    final LongAdder deleted = new LongAdder();
    final LongAdder updates = new LongAdder();

    /** About so many roots and children together. */
    public Population(int entities, int process, int processes, boolean skewed) {
        this.process = process;
        this.processes = processes;
        this.skewed = skewed;
        this.groups = Math.max(1, Math.round((float) entities / (1 + Aggregate.CHILDREN) / GROUP_SIZE));
        this.ids = new long[groups * GROUP_SIZE];
    }

    /** The ids of the first load, for the processes that did not make it. */
    public double[] ids() {
        return LongStream.of(ids).asDoubleStream().toArray();
    }

    public void takeIds(double[] loaded) {
        Arrays.setAll(ids, number -> (long) loaded[number]);
    }

    /** The first of so many unused numbers. Each process has a range of its own. */
    long newNumbers(int count) {
        return process * 100_000_000L + created.getAndAdd(count);
    }

    int allGroups() {
        return groups + LATER_GROUPS;
    }

    int groupOf(long number) {
        return (int) (number < ids.length ? number % groups : groups + number % LATER_GROUPS);
    }

    /** If skewed, the one of rank r comes 1/r as often as the first, and a prime scatters the ranks over the keys. */
    int anyNumber() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return skewed
                ? (int) (((long) Math.pow(ids.length, random.nextDouble())) * 1_000_003 % ids.length)
                : random.nextInt(ids.length);
    }

    /** Each writer keeps to aggregates of its own, so that no update waits for another or is run twice. */
    int anyNumberOf(int thread, int threads) {
        int writers = threads * processes;
        return ThreadLocalRandom.current().nextInt((ids.length - processes) / writers) * writers
                + process * threads
                + thread;
    }

    /** The aggregate that this process updates beside its threads. */
    int spareNumber() {
        return ids.length - 1 - process;
    }

    /** The number at which the deep page starts. */
    int middle() {
        return ids.length / 2;
    }

    /** Checks the times of a page whose numbers go from {@code first} in steps. */
    static void checkPage(List<Instant> times, long first, int step) {
        check(times.size() == PAGE);
        for (int i = 0; i < PAGE; i++) {
            check(times.get(i).equals(Aggregate.timeOf(first + (long) i * step)));
        }
    }

    void checkNewest(List<Instant> times, int group) {
        checkPage(times, ids.length - groups + group, -groups);
    }

    static void check(boolean right) {
        if (!right) {
            throw new IllegalStateException("The operation gave a wrong result.");
        }
    }
}
