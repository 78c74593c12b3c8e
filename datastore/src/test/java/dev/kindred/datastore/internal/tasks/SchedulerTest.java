package dev.kindred.datastore.internal.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Threads;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SchedulerTest {
    private final AtomicInteger steps = new AtomicInteger();

    @Test
    void aJobThatIsWokenDuringItsLastStepRunsAgain() {
        try (Scheduler scheduler = new Scheduler("test")) {
            Scheduler.Job[] job = new Scheduler.Job[1];
            job[0] = scheduler.job(Duration.ZERO, "failed", () -> {
                if (steps.incrementAndGet() == 2) {
                    job[0].wake();
                }
                return steps.get() == 1 ? Duration.ZERO : null;
            });
            job[0].wake();
            Threads.await(() -> steps.get() >= 3);
        }
        assertThat(steps).hasValue(3);
    }

    @Test
    void closingWaitsForTheStepUnderWayAndStartsNoOther() {
        try (Scheduler scheduler = new Scheduler("test")) {
            scheduler
                    .job(Duration.ZERO, "failed", () -> {
                        steps.incrementAndGet();
                        Threads.await(scheduler::isClosed);
                        steps.incrementAndGet();
                        return Duration.ZERO;
                    })
                    .wake();
            Threads.await(() -> steps.get() == 1);
        }
        assertThat(steps).hasValue(2);
    }
}
