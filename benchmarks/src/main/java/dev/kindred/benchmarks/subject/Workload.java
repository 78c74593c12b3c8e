package dev.kindred.benchmarks.subject;

import static dev.kindred.benchmarks.subject.Population.check;

import dev.kindred.benchmarks.model.Aggregate;
import dev.kindred.benchmarks.model.Model;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Runs operations on a subject, and checks each result. */
public final class Workload implements AutoCloseable {
    private static final int BULK = 100;

    private final Subject subject;
    private final Population population;

    private final ScheduledExecutorService trickle = Executors.newSingleThreadScheduledExecutor();

    /** The first process loads the first aggregates. Several all keep writing, so that none is ever the only writer. */
    public Workload(Subject subject, Population population) {
        this.subject = subject;
        this.population = population;
        for (int first = 0; population.process == 0 && first < population.ids.length; first += Population.GROUP_SIZE) {
            System.arraycopy(insert(Population.GROUP_SIZE), 0, population.ids, first, Population.GROUP_SIZE);
        }
        if (population.processes > 1) {
            Future<?> unused = trickle.scheduleWithFixedDelay(
                    () -> update(population.spareNumber()), 0, 100, TimeUnit.MILLISECONDS);
        }
    }

    public long[] insert(int count) {
        return subject.insert(population.newNumbers(count), count);
    }

    /** Counted first, so that the audit also finds one that failed in the background. */
    private void update(int number) {
        population.updates.increment();
        subject.update(population.ids[number]);
    }

    public void delete(long id) {
        subject.delete(id);
        population.deleted.increment();
    }

    public void run(Operation operation, int thread, int threads) {
        int number = population.anyNumber();
        long id = population.ids[number];
        int group = population.groupOf(number);
        int middle = population.middle();
        switch (operation) {
            case FIND -> check(subject.find(id).equals(Aggregate.timeOf(number)));
            case AGGREGATE -> check(subject.loadsWhole(id));
            case TOP20 -> population.checkNewest(subject.newest(group), group);
            case COUNT -> check(subject.count(group) == Population.GROUP_SIZE);
            case FIRST_PAGE -> Population.checkPage(subject.pageAtOffset(0), 0, 1);
            case DEEP_OFFSET -> Population.checkPage(subject.pageAtOffset(middle), middle, 1);
            case DEEP_CURSOR -> Population.checkPage(subject.pageFrom(middle, population.ids[middle]), middle, 1);
            case GROUPING ->
                check(jpa().childrenByClass(group)
                        .equals(Collections.nCopies(
                                Aggregate.CLASSES,
                                (long) Population.GROUP_SIZE * Aggregate.CHILDREN / Aggregate.CLASSES)));
            case CRITERIA_TOP20 -> population.checkNewest(jpa().newestByCriteria(group), group);
            case SPRING_FIND -> check(jpa().spring().find(id).equals(Aggregate.timeOf(number)));
            case SPRING_TOP20 -> population.checkNewest(jpa().spring().newest(group), group);
            case TYPED_TOP20 -> population.checkNewest(jpa().newestByTypedQuery(group), group);
            case REQUEST -> {
                int[] numbers = IntStream.generate(population::anyNumber)
                        .limit(Model.REFERENCES)
                        .toArray();
                population.checkNewest(
                        jpa().request(
                                        group,
                                        Arrays.stream(numbers)
                                                .mapToLong(each -> population.ids[each])
                                                .toArray()),
                        group);
            }
            case UPDATE -> update(population.anyNumberOf(thread, threads));
            case INSERT -> insert(1);
            case MIXED -> run(anyOfTheMix(), thread, threads);
            case BULK_LOAD -> insert(BULK);
            case DELETE, SIZE, BOOT -> throw new IllegalArgumentException(operation + " needs preparation.");
        }
    }

    /** A blog's load: four reads to each write. */
    private static Operation anyOfTheMix() {
        int percent = ThreadLocalRandom.current().nextInt(100);
        return percent < 40
                ? Operation.AGGREGATE
                : percent < 70
                        ? Operation.TOP20
                        : percent < 80 ? Operation.FIND : percent < 95 ? Operation.UPDATE : Operation.INSERT;
    }

    private JpaSubject jpa() {
        return (JpaSubject) subject;
    }

    /** Stops writing, and gives the roots that this process has added and the updates that it has made. */
    public double[] finish() throws InterruptedException {
        trickle.shutdown();
        check(trickle.awaitTermination(1, TimeUnit.MINUTES));
        return new double[] {
            (double) (population.created.get() - population.deleted.sum()), (double) population.updates.sum()
        };
    }

    /** Checks that every write has had its effect, given the sums of {@link #finish} over all processes. */
    public void audit(double[] sums) {
        long roots = (long) sums[0];
        Subject.Totals expected =
                new Subject.Totals(roots, roots * Aggregate.CHILDREN, roots * Aggregate.TAGS, (long) sums[1]);
        Subject.Totals stored = subject.totals();
        if (!stored.equals(expected)) {
            throw new IllegalStateException("The store holds " + stored + " in the place of " + expected + ".");
        }
    }

    @Override
    public void close() {
        trickle.shutdownNow();
    }
}
