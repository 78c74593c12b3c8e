package dev.kindred.appengine.services.internal.queue;

import static java.util.Objects.requireNonNull;

import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueAddRequest;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueBulkAddRequest;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueBulkAddResponse;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueDeleteRequest;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueDeleteResponse;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueFetchQueueStatsRequest;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueFetchQueueStatsResponse;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueMode;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueModifyTaskLeaseRequest;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueuePurgeQueueRequest;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueuePurgeQueueResponse;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueQueryAndOwnTasksRequest;
import com.google.appengine.api.taskqueue_bytes.TaskQueuePb.TaskQueueServiceError.ErrorCode;
import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import com.google.appengine.repackaged.com.google.protobuf.InvalidProtocolBufferException;
import com.google.appengine.repackaged.com.google.protobuf.MessageLite;
import com.google.apphosting.api.ApiProxy;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb;
import dev.kindred.appengine.internal.Services;
import dev.kindred.appengine.services.internal.protocol.ProtoService;
import dev.kindred.appengine.services.internal.protocol.StoredVersions;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The calls of Google's {@code Queue}. Its client has checked names, sizes and times already. */
public final class QueueCalls extends ProtoService {
    private final Queues queues;
    private final Datastore datastore;
    private final TaskNames names;
    private final Services.Transactions transactions;

    public QueueCalls(Queues queues, Services.Transactions transactions) {
        super("taskqueue");
        this.queues = queues;
        this.datastore = queues.datastore;
        this.names = new TaskNames(datastore);
        this.transactions = transactions;
    }

    static ApiProxy.ApplicationException failure(ErrorCode code, @Nullable String detail) {
        return new ApiProxy.ApplicationException(code.getNumber(), detail);
    }

    @Override
    protected @Nullable MessageLite call(String method, byte[] request) throws InvalidProtocolBufferException {
        try {
            return switch (method) {
                case "BulkAdd" -> add(TaskQueueBulkAddRequest.parseFrom(request).getAddRequestList());
                case "Delete" -> delete(TaskQueueDeleteRequest.parseFrom(request));
                case "PurgeQueue" -> {
                    queues.named(TaskQueuePurgeQueueRequest.parseFrom(request).getQueueName())
                            .purge();
                    yield TaskQueuePurgeQueueResponse.getDefaultInstance();
                }
                case "FetchQueueStats" ->
                    TaskQueueFetchQueueStatsResponse.newBuilder()
                            .addAllQueueStats(
                                    TaskQueueFetchQueueStatsRequest.parseFrom(request).getQueueNameList().stream()
                                            .map(name -> queues.named(name).statistics())
                                            .toList())
                            .build();
                case "QueryAndOwnTasks" -> {
                    TaskQueueQueryAndOwnTasksRequest asked = TaskQueueQueryAndOwnTasksRequest.parseFrom(request);
                    yield new PullLeases(datastore, queues.named(asked.getQueueName())).lease(asked);
                }
                case "ModifyTaskLease" -> {
                    TaskQueueModifyTaskLeaseRequest asked = TaskQueueModifyTaskLeaseRequest.parseFrom(request);
                    yield new PullLeases(datastore, queues.named(asked.getQueueName())).modify(asked);
                }
                default -> null;
            };
        } catch (IllegalArgumentException e) {
            throw failure(ErrorCode.INVALID_REQUEST, e.getMessage());
        } catch (DatastoreException e) {
            throw failure(ErrorCode.TRANSIENT_ERROR, e.getMessage());
        }
    }

    private TaskQueueBulkAddResponse add(List<TaskQueueAddRequest> requests) {
        TaskQueueBulkAddResponse.Builder response = TaskQueueBulkAddResponse.newBuilder();
        if (requests.isEmpty()) {
            return response.build();
        }
        // One call has one queue, one mode and one transaction, and a transaction has no named tasks.
        TaskQueueAddRequest first = requests.get(0);
        StoredQueue queue = queues.named(first.getQueueName());
        if (queue.rules().pull() != (first.getMode() == TaskQueueMode.Mode.PULL)) {
            throw failure(ErrorCode.INVALID_QUEUE_MODE, queue.rules().name());
        }
        List<Entity> tasks =
                requests.stream().map(QueueCalls::withName).map(queue::entityOf).toList();
        List<Entity> unnamed = new ArrayList<>();
        for (int i = 0; i < tasks.size(); i++) {
            Entity task = tasks.get(i);
            TaskQueueBulkAddResponse.TaskResult.Builder result =
                    response.addTaskResultBuilder().setResult(ErrorCode.OK);
            if (requests.get(i).getTaskName().isEmpty()) {
                unnamed.add(task);
                result.setChosenTaskName(
                        ByteString.copyFromUtf8(requireNonNull(task.key().name())));
            } else if (!names.add(task)) {
                result.setResult(ErrorCode.TASK_ALREADY_EXISTS);
            }
        }
        if (first.hasTransaction()) {
            addToTransaction(first.getTransaction().getHandle(), unnamed, queue);
        } else {
            datastore.putAll(unnamed);
            queues.wake(queue);
        }
        return response.build();
    }

    private static TaskQueueAddRequest withName(TaskQueueAddRequest request) {
        return request.getTaskName().isEmpty()
                ? request.toBuilder()
                        .setTaskName(ByteString.copyFromUtf8(GeneratedNames.next()))
                        .build()
                : request;
    }

    private void addToTransaction(long handle, List<Entity> tasks, StoredQueue queue) {
        try {
            transactions.addTasks(handle, tasks, () -> queues.wake(queue));
        } catch (IllegalArgumentException | ConflictException e) {
            DatastoreV3Pb.Error.ErrorCode code = e instanceof ConflictException
                    ? DatastoreV3Pb.Error.ErrorCode.CONCURRENT_TRANSACTION
                    : DatastoreV3Pb.Error.ErrorCode.BAD_REQUEST;
            throw new ApiProxy.ApplicationException(ErrorCode.DATASTORE_ERROR_VALUE + code.getNumber(), e.getMessage());
        }
    }

    private TaskQueueDeleteResponse delete(TaskQueueDeleteRequest request) {
        StoredQueue queue = queues.named(request.getQueueName());
        TaskQueueDeleteResponse.Builder response = TaskQueueDeleteResponse.newBuilder();
        request.getTaskNameList()
                .forEach(name -> response.addResult(
                        StoredVersions.remove(datastore, queue.keyOf(name)) ? ErrorCode.OK : ErrorCode.UNKNOWN_TASK));
        return response.build();
    }

    /** They rise within a process, so that tasks which are due in the same millisecond start in the order of their adds. */
    private static final class GeneratedNames {
        private static final String PROCESS = UUID.randomUUID().toString().replace("-", "");
        private static final AtomicLong COUNT = new AtomicLong();

        static String next() {
            return "task-" + PROCESS + "-" + HexFormat.of().toHexDigits(COUNT.incrementAndGet(), 12);
        }
    }
}
