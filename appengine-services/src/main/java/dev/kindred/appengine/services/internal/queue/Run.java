package dev.kindred.appengine.services.internal.queue;

import static java.util.Objects.requireNonNullElse;

import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueRetryParameters;
import dev.kindred.datastore.Entity;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * One request for a task or cron job, which has ended.
 *
 * @param work its entity when the request began
 * @param status that of the response, or {@link #UNDELIVERED}
 */
record Run(Entity work, Instant began, int status) {
    /** The application did not get the request, or was stopped during it. That uses up no retry. */
    static final int UNDELIVERED = 0;

    static final String FAILURES = "failures";
    static final String LAST_STATUS = "lastStatus";
    private static final String FIRST_RUN = "firstRun";
    private static final Duration REDELIVERY = Duration.ofSeconds(2);

    static long failuresOf(Entity work) {
        return requireNonNullElse(work.getLong(FAILURES), 0L);
    }

    boolean succeeded() {
        return status >= 200 && status < 300;
    }

    /** The entity for the next attempt; empty if this one succeeded, or the rules allow no other. */
    Optional<Entity> again(TaskQueueRetryParameters rules) {
        Instant now = Instant.now();
        if (status == UNDELIVERED) {
            return Optional.of(work.with(Backlog.DUE, now.plus(REDELIVERY)));
        }
        long failures = failuresOf(work) + 1;
        Instant first = requireNonNullElse(work.get(FIRST_RUN, Instant.class), began);
        if (succeeded() || !Retries.allow(rules, failures, Duration.between(first, now))) {
            return Optional.empty();
        }
        return Optional.of(work.toBuilder()
                .set(Backlog.DUE, now.plus(Retries.pause(rules, failures)))
                .setUnindexed(FAILURES, failures)
                .setUnindexed(LAST_STATUS, status)
                .setUnindexed(FIRST_RUN, first)
                .build());
    }
}
