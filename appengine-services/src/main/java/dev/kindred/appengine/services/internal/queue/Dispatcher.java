package dev.kindred.appengine.services.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.internal.tasks.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Runs one backlog in this process, beside the dispatchers of other processes.
 *
 * <p>A step records the runs that have ended, reads the {@link QueueState}, then the work that is due, and claims some
 * by replacing the state. That order keeps finished work from being claimed again: a claim is given up only after the
 * outcome is stored, so work that the state shows as free has no outcome on its way. Work is deleted only after it has
 * run, so a kill at any point leads at worst to a second run.
 */
final class Dispatcher {
    private static final System.Logger LOG = System.getLogger(Dispatcher.class.getName());

    /** How soon it notices what other processes have added. */
    private static final Duration POLL = Duration.ofSeconds(1);

    private static final Duration POLL_WHEN_FULL = Duration.ofMillis(100);
    private static final int COLLISION_MILLIS = 20;
    private static final int RENEWALS_IN_A_LEASE = 4;

    /** Each request takes one of the container's threads, which visitors need too. */
    private static final int MOST_RUNNING = 32;

    private final String process = UUID.randomUUID().toString();
    private final Datastore datastore;
    private final Backlog backlog;
    private final ApplicationClient client;
    private final Duration lease;
    private final Scheduler scheduler;
    private final Scheduler.Job job;
    private final Queue<Run> ended = new ConcurrentLinkedQueue<>();

    /** Steps never overlap, and only they use the fields below. */
    private final Set<String> running = new HashSet<>();

    private Instant renewal = Instant.MIN;
    private Future<?> alarm = CompletableFuture.completedFuture(null);
    private boolean failing;

    Dispatcher(Datastore datastore, Backlog backlog, ApplicationClient client, Duration lease, Scheduler scheduler) {
        this.datastore = datastore;
        this.backlog = backlog;
        this.client = client;
        this.lease = lease;
        this.scheduler = scheduler;
        this.job = scheduler.job(Duration.ZERO, "A queue has stopped", this::step);
    }

    void wake() {
        job.wake();
    }

    /** It sleeps by an alarm, since a job that gives a pause cannot be woken sooner. */
    private synchronized @Nullable Duration step() {
        Duration pause = POLL;
        try {
            settle();
            pause = client.isReady() ? claimAndStart() : POLL_WHEN_FULL;
            failing = false;
        } catch (RuntimeException e) {
            LOG.log(
                    failing ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
                    "The queue " + backlog.rules().name() + " cannot go on yet",
                    e);
            failing = true;
        }
        alarm.cancel(false);
        alarm = scheduler.after(Collections.min(List.of(pause, POLL, lease.dividedBy(RENEWALS_IN_A_LEASE))), job::wake);
        return null;
    }

    private void settle() {
        List<Run> runs = List.copyOf(ended);
        if (!runs.isEmpty()) {
            backlog.settle(runs);
            runs.forEach(unused -> running.remove(nameOf(ended.remove().work())));
        }
    }

    /** Gives the time until there may be more to start. */
    private Duration claimAndStart() {
        QueueRules rules = backlog.rules();
        Instant now = Instant.now();
        QueueState state = new QueueState(datastore, rules, now);
        Set<String> busy = new HashSet<>(state.tasksOf(other -> !other.equals(process)));
        busy.addAll(running);
        int slots = Math.min(rules.concurrency() - busy.size(), MOST_RUNNING - running.size());
        int room = Math.max(0, Math.min(slots, (int) state.tokens));
        List<Entity> waiting = backlog.earliest(busy.size() + room + 1).stream()
                .filter(work -> !busy.contains(nameOf(work)))
                .toList();
        List<Entity> chosen = waiting.stream()
                .filter(work -> !Backlog.dueOf(work).isAfter(now))
                .limit(room)
                .toList();

        Set<String> claims = new HashSet<>(running);
        chosen.forEach(work -> claims.add(nameOf(work)));
        if (!chosen.isEmpty()
                || !claims.equals(state.tasksOf(process::equals))
                || (!claims.isEmpty() && now.isAfter(renewal))) {
            if (!state.claim(process, claims, Instant.now().plus(lease), chosen.size())) {
                return Duration.ofMillis(ThreadLocalRandom.current().nextInt(COLLISION_MILLIS));
            }
            renewal = now.plus(lease.dividedBy(RENEWALS_IN_A_LEASE));
            datastore.getAll(chosen.stream().map(Entity::key).toList()).values().forEach(this::start);
        }
        if (waiting.size() == chosen.size()) {
            return POLL;
        }
        Duration untilDue = Duration.between(now, Backlog.dueOf(waiting.get(chosen.size())));
        Duration untilToken = Duration.ofMillis(
                (long) Math.ceil(Math.max(0, 1 + chosen.size() - state.tokens) / rules.rate() * 1_000));
        return Collections.max(List.of(untilDue, untilToken, slots > chosen.size() ? Duration.ZERO : POLL_WHEN_FULL));
    }

    private void start(Entity work) {
        Instant began = Instant.now();
        running.add(nameOf(work));
        client.send(() -> backlog.callOf(work), status -> {
            ended.add(new Run(work, began, status));
            wake();
        });
    }

    private static String nameOf(Entity work) {
        return requireNonNull(work.key().name());
    }

    synchronized boolean isIdle() {
        return ended.size() == running.size();
    }

    /** For after the last step: records what has ended, so that it does not run again, and gives up its claims. */
    synchronized void finish() {
        try {
            settle();
            QueueState state;
            do {
                state = new QueueState(datastore, backlog.rules(), Instant.now());
            } while (!running.equals(state.tasksOf(process::equals))
                    && !state.claim(process, running, Instant.now().plus(lease), 0));
        } catch (DatastoreException e) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The last tasks of the queue " + backlog.rules().name() + " may run again",
                    e);
        }
    }
}
