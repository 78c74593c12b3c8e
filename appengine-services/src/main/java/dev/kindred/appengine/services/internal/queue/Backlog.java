package dev.kindred.appengine.services.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import java.time.Instant;
import java.util.List;

/**
 * Stored work that a {@link Dispatcher} runs: a push queue's tasks, or the cron jobs. Each is an entity with a time at
 * which it is {@link #DUE}, and stays one until a run of it has ended.
 */
interface Backlog {
    String DUE = "due";

    QueueRules rules();

    /** Those that are due first, in order. They need have only their keys and times. */
    List<Entity> earliest(int limit);

    ApplicationClient.Call callOf(Entity work);

    /** Records how runs have ended. It may be given the same ones again after a failure. */
    void settle(List<Run> runs);

    static Instant dueOf(Entity work) {
        return requireNonNull(work.get(DUE, Instant.class));
    }
}
