package dev.kindred.appengine.services.internal.queue;

import static java.util.Objects.requireNonNull;

import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueAddRequest;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueFetchQueueStatsResponse;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueRetryParameters;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueScannerQueueInfo;
import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import com.google.appengine.repackaged.com.google.protobuf.InvalidProtocolBufferException;
import dev.kindred.appengine.services.internal.protocol.StoredVersions;
import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A queue's tasks, as entities of a kind of its own, so that the built-in index of their times orders them. Each holds
 * the client's request as it came. They lie under one root because strict mode keeps a row for each entity group.
 */
final class StoredQueue implements Backlog {
    private static final System.Logger LOG = System.getLogger(StoredQueue.class.getName());
    private static final String REQUEST = "request";
    private static final String ORIGIN = "0.1.0.2";
    private static final Pattern RESERVED = Pattern.compile("(?i)X-AppEngine-(?!(Current|Default)-Namespace$).*");
    private static final int PURGE_BATCH = 500;

    private final Datastore datastore;
    private final QueueRules rules;
    private final String kind;
    private final Deque<Instant> recentRuns = new ArrayDeque<>();

    StoredQueue(Datastore datastore, QueueRules rules) {
        this.datastore = datastore;
        this.rules = rules;
        this.kind = "_Task_" + rules.name();
    }

    @Override
    public QueueRules rules() {
        return rules;
    }

    Key keyOf(ByteString name) {
        return QueueState.keyOf(rules).child(kind, name.toStringUtf8());
    }

    /** @throws IllegalArgumentException if the task could never be sent */
    Entity entityOf(TaskQueueAddRequest request) {
        Entity task = Entity.builder(keyOf(request.getTaskName()))
                .set(DUE, Instant.EPOCH.plus(request.getEtaUsec(), ChronoUnit.MICROS))
                .setUnindexed("url", request.getUrl().toStringUtf8())
                .setUnindexed(
                        REQUEST, request.toBuilder().clearTransaction().build().toByteArray())
                .build();
        if (!rules.pull()) {
            callOf(task).check();
        }
        return task;
    }

    static TaskQueueAddRequest requestOf(Entity task) {
        try {
            return TaskQueueAddRequest.parseFrom(
                    requireNonNull(task.get(REQUEST, Bytes.class)).toArray());
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("The task " + task.key() + " is damaged. Delete it.", e);
        }
    }

    static long microsOf(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }

    Query inOrder() {
        return Query.kind(kind).orderBy(Sort.asc(DUE));
    }

    @Override
    public List<Entity> earliest(int limit) {
        return datastore.list(inOrder().project(DUE).limit(limit));
    }

    @Override
    public ApplicationClient.Call callOf(Entity task) {
        TaskQueueAddRequest request = requestOf(task);
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        request.getHeaderList().stream()
                .map(header -> Map.entry(
                        header.getKey().toStringUtf8(), header.getValue().toStringUtf8()))
                .filter(header -> !RESERVED.matcher(header.getKey()).matches())
                .forEach(headers::add);
        String failures = Long.toString(Run.failuresOf(task));
        headers.add(Map.entry("X-AppEngine-QueueName", rules.name()));
        headers.add(Map.entry("X-AppEngine-TaskName", request.getTaskName().toStringUtf8()));
        headers.add(Map.entry("X-AppEngine-TaskRetryCount", failures));
        headers.add(Map.entry("X-AppEngine-TaskExecutionCount", failures));
        headers.add(Map.entry(
                "X-AppEngine-TaskETA",
                BigDecimal.valueOf(request.getEtaUsec(), 6).toPlainString()));
        Optional.ofNullable(task.getLong(Run.LAST_STATUS))
                .ifPresent(status -> headers.add(Map.entry("X-AppEngine-TaskPreviousResponse", status.toString())));
        Duration deadline = request.hasDispatchDeadlineUsec()
                ? Duration.of(request.getDispatchDeadlineUsec(), ChronoUnit.MICROS)
                : ApplicationClient.Call.LONGEST;
        return new ApplicationClient.Call(
                request.getMethod().name(),
                request.getUrl().toStringUtf8(),
                headers,
                request.getBody().toByteArray(),
                ORIGIN,
                deadline);
    }

    @Override
    public void settle(List<Run> runs) {
        List<Key> done = new ArrayList<>();
        for (Run run : runs) {
            Optional<Entity> again = run.succeeded() ? Optional.empty() : run.again(retriesOf(run.work()));
            if (again.isPresent()) {
                // It may have been deleted meanwhile, and must not come back.
                StoredVersions.replace(datastore, again.get(), run.work().version());
            } else {
                done.add(run.work().key());
            }
            if (!run.succeeded() && run.status() != Run.UNDELIVERED) {
                LOG.log(
                        again.isPresent() ? System.Logger.Level.WARNING : System.Logger.Level.ERROR,
                        "The task %s for %s in the queue %s failed with %d, and %s."
                                .formatted(
                                        run.work().key().name(),
                                        run.work().getString("url"),
                                        rules.name(),
                                        run.status(),
                                        again.isPresent() ? "will be retried" : "is given up"));
            }
        }
        datastore.deleteAll(done);
        runsInLastMinute(runs.size());
    }

    /** A task's own rules replace the queue's as a whole. */
    private TaskQueueRetryParameters retriesOf(Entity task) {
        try {
            TaskQueueAddRequest request = requestOf(task);
            return request.hasRetryParameters() ? request.getRetryParameters() : rules.retries();
        } catch (RuntimeException damaged) {
            return rules.retries();
        }
    }

    private synchronized int runsInLastMinute(int more) {
        Instant now = Instant.now();
        recentRuns.addAll(Collections.nCopies(more, now));
        while (!recentRuns.isEmpty() && recentRuns.element().isBefore(now.minus(Duration.ofMinutes(1)))) {
            recentRuns.remove();
        }
        return recentRuns.size();
    }

    /** In batches, from the tasks that exist when it begins. */
    void purge() {
        List<Key> batch = new ArrayList<>();
        try (Stream<Entity> tasks = datastore.stream(Query.kind(kind).keysOnly())) {
            tasks.forEach(task -> {
                batch.add(task.key());
                if (batch.size() == PURGE_BATCH) {
                    datastore.deleteAll(List.copyOf(batch));
                    batch.clear();
                }
            });
        }
        datastore.deleteAll(batch);
    }

    TaskQueueFetchQueueStatsResponse.QueueStats statistics() {
        return TaskQueueFetchQueueStatsResponse.QueueStats.newBuilder()
                .setNumTasks((int) datastore.count(Query.kind(kind)))
                .setOldestEtaUsec(earliest(1).stream()
                        .map(first -> microsOf(Backlog.dueOf(first)))
                        .findAny()
                        .orElse(-1L))
                .setScannerInfo(TaskQueueScannerQueueInfo.newBuilder()
                        .setExecutedLastMinute(runsInLastMinute(0))
                        .setExecutedLastHour(0)
                        .setSamplingDurationSeconds(60)
                        .setRequestsInFlight(new QueueState(datastore, rules, Instant.now())
                                .tasksOf(any -> true)
                                .size())
                        .setEnforcedRate(rules.rate()))
                .build();
    }
}
