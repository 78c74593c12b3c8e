package dev.kindred.appengine.services.internal.queue;

import static java.util.Objects.requireNonNullElse;

import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueAddRequest;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueModifyTaskLeaseRequest;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueModifyTaskLeaseResponse;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueQueryAndOwnTasksRequest;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueQueryAndOwnTasksResponse;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueRetryParameters;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueServiceError.ErrorCode;
import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import dev.kindred.appengine.services.internal.protocol.StoredVersions;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.stream.Stream;

/** Leases on a pull queue's tasks. A lease only moves the time at which its task is due. */
final class PullLeases {
    private final Datastore datastore;
    private final StoredQueue queue;

    PullLeases(Datastore datastore, StoredQueue queue) {
        if (!queue.rules().pull()) {
            throw QueueCalls.failure(ErrorCode.INVALID_QUEUE_MODE, queue.rules().name());
        }
        this.datastore = datastore;
        this.queue = queue;
    }

    private static Instant after(double seconds) {
        return Instant.now().plusMillis((long) (seconds * 1_000)).truncatedTo(ChronoUnit.MICROS);
    }

    TaskQueueQueryAndOwnTasksResponse lease(TaskQueueQueryAndOwnTasksRequest request) {
        TaskQueueQueryAndOwnTasksResponse.Builder response = TaskQueueQueryAndOwnTasksResponse.newBuilder();
        Instant until = after(request.getLeaseSeconds());
        ByteString tag = request.getTag().isEmpty() ? null : request.getTag();
        try (Stream<Entity> due = datastore.stream(queue.inOrder().where(Filter.le(Backlog.DUE, Instant.now())))) {
            for (Iterator<Entity> tasks = due.iterator();
                    response.getTaskCount() < request.getMaxTasks() && tasks.hasNext(); ) {
                Entity task = tasks.next();
                TaskQueueAddRequest added = StoredQueue.requestOf(task);
                tag = requireNonNullElse(tag, added.getTag());
                if ((!request.getGroupByTag() || tag.equals(added.getTag())) && take(task, until)) {
                    TaskQueueQueryAndOwnTasksResponse.Task.Builder leased = response.addTaskBuilder()
                            .setTaskName(added.getTaskName())
                            .setEtaUsec(StoredQueue.microsOf(until))
                            .setRetryCount((int) Run.failuresOf(task))
                            .setBody(added.getBody());
                    if (added.hasTag()) {
                        leased.setTag(added.getTag());
                    }
                }
            }
        }
        return response.build();
    }

    /** Each earlier lease counts as a failure, since it did not end in a delete. */
    private boolean take(Entity task, Instant until) {
        TaskQueueRetryParameters retries = queue.rules().retries();
        long failures = Run.failuresOf(task);
        if (retries.hasRetryLimit() && failures > retries.getRetryLimit()) {
            datastore.delete(task.key());
            return false;
        }
        Entity leased = task.toBuilder()
                .set(Backlog.DUE, until)
                .setUnindexed(Run.FAILURES, failures + 1)
                .build();
        return StoredVersions.replace(datastore, leased, task.version());
    }

    TaskQueueModifyTaskLeaseResponse modify(TaskQueueModifyTaskLeaseRequest request) {
        String name = request.getTaskName().toStringUtf8();
        Entity task = datastore
                .get(queue.keyOf(request.getTaskName()))
                .orElseThrow(() -> QueueCalls.failure(ErrorCode.UNKNOWN_TASK, name));
        Instant due = Backlog.dueOf(task);
        Instant until = after(request.getLeaseSeconds());
        if (StoredQueue.microsOf(due) != request.getEtaUsec()
                || due.isBefore(Instant.now())
                || !StoredVersions.replace(datastore, task.with(Backlog.DUE, until), task.version())) {
            throw QueueCalls.failure(ErrorCode.TASK_LEASE_EXPIRED, name);
        }
        return TaskQueueModifyTaskLeaseResponse.newBuilder()
                .setUpdatedEtaUsec(StoredQueue.microsOf(until))
                .build();
    }
}
