package dev.kindred.appengine.services.internal.queue;

import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueServiceError.ErrorCode;
import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import dev.kindred.appengine.services.internal.config.EntryFile;
import dev.kindred.appengine.services.internal.config.ServiceSettings;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.internal.tasks.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** The application's queues and cron jobs, and their dispatchers once there is a web application to call. */
public final class Queues implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Queues.class.getName());
    private static final int USUAL_LEASE_MILLIS = 10_000;
    private static final Duration CLOSING = Duration.ofSeconds(3);
    private static final Duration CLOSING_POLL = Duration.ofMillis(10);

    final Datastore datastore;
    private final Duration lease;
    private final Map<String, StoredQueue> byName = new HashMap<>();
    private final List<CronJob> jobs;
    private final Map<String, Dispatcher> dispatchers = new ConcurrentHashMap<>();
    private final Scheduler scheduler = new Scheduler("queues");
    private final AtomicBoolean explained = new AtomicBoolean();

    public Queues(ServiceSettings settings, Datastore datastore) {
        this.datastore = datastore;
        this.lease = Duration.ofMillis(settings.positive("kindred.task_lease_millis", USUAL_LEASE_MILLIS));
        QueueRules.readAll(settings.file("kindred.queues", "queue"))
                .forEach(rules -> byName.put(rules.name(), new StoredQueue(datastore, rules)));
        this.jobs = EntryFile.read(settings.file("kindred.cron", "cron"), "cron").stream()
                .map(CronJob::read)
                .toList();
    }

    public void start(ApplicationClient client) {
        explained.set(true);
        List<Backlog> backlogs = new ArrayList<>(byName.values());
        if (!jobs.isEmpty()) {
            backlogs.add(new CronTable(datastore, jobs));
        }
        backlogs.stream()
                .filter(backlog -> backlog.rules().rate() > 0)
                .forEach(backlog -> dispatchers.put(
                        backlog.rules().name(), new Dispatcher(datastore, backlog, client, lease, scheduler)));
        dispatchers.values().forEach(Dispatcher::wake);
    }

    StoredQueue named(ByteString name) {
        StoredQueue queue = byName.get(name.toStringUtf8());
        if (queue == null) {
            throw QueueCalls.failure(
                    ErrorCode.UNKNOWN_QUEUE, name.toStringUtf8() + ". Add it to WEB-INF/queue.xml or queue.yaml.");
        }
        return queue;
    }

    void wake(StoredQueue queue) {
        Dispatcher dispatcher = dispatchers.get(queue.rules().name());
        if (dispatcher != null) {
            dispatcher.wake();
        } else if (!queue.rules().pull() && !explained.getAndSet(true)) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "This process stores its tasks but does not run them. A web application "
                            + "on the same store does, if it has the bridge's listener.");
        }
    }

    /** Starts no more tasks, and gives those that are running a moment to end. */
    @Override
    public void close() {
        scheduler.close();
        Instant end = Instant.now().plus(CLOSING);
        while (!dispatchers.values().stream().allMatch(Dispatcher::isIdle)
                && Instant.now().isBefore(end)) {
            LockSupport.parkNanos(CLOSING_POLL.toNanos());
        }
        dispatchers.values().forEach(Dispatcher::finish);
        dispatchers.clear();
    }
}
