package dev.kindred.appengine;

import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.BeginTransactionRequest;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.tasks.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** The transactions that the client knows by handle. One that is abandoned expires, since it may hold a connection. */
final class OpenTransactions implements AutoCloseable {
    /** The handle in a request that has no transaction. */
    private static final long NONE = 0;

    /** A handle's low bits hold its options, which a retry must repeat after the transaction itself is gone. */
    private static final int CROSS_GROUP = 1;

    private static final int READ_ONLY = 2;
    private static final int OPTION_BITS = 2;
    private static final long SWEEP_SECONDS = 10;
    private static final int IDLE_SWEEPS = 6;
    private static final int STRICT_TASKS = 5;

    private final Datastore datastore;
    private final Map<Long, Open> open = new ConcurrentHashMap<>();
    private final AtomicLong count = new AtomicLong();
    private final Scheduler scheduler = new Scheduler("idle-transactions");

    /** Guarded by itself, as the client may use a transaction from several threads. */
    private static final class Open {
        final Transaction transaction;
        final List<Runnable> afterCommit = new ArrayList<>();
        int tasks;
        int idleSweeps;

        Open(Transaction transaction) {
            this.transaction = transaction;
        }
    }

    OpenTransactions(Datastore datastore) {
        this.datastore = datastore;
        Duration pause = Duration.ofSeconds(SWEEP_SECONDS);
        scheduler
                .job(pause, "Idle transactions could not be ended", () -> {
                    sweep();
                    return pause;
                })
                .wake();
    }

    DatastoreV3Pb.Transaction begin(BeginTransactionRequest request) {
        boolean readOnly = request.getMode() == BeginTransactionRequest.TransactionMode.READ_ONLY;
        int bits = (request.getAllowMultipleEg() ? CROSS_GROUP : 0) | (readOnly ? READ_ONLY : 0);
        if (request.hasPreviousTransaction()) {
            long previous = request.getPreviousTransaction().getHandle();
            if (readOnly || (previous & (CROSS_GROUP | READ_ONLY)) != bits) {
                throw new IllegalArgumentException(
                        "A retry keeps the XG option of the previous transaction, and neither may be read-only.");
            }
            rollback(previous);
        }
        List<Transaction.Option> options = new ArrayList<>();
        if (request.getAllowMultipleEg()) {
            options.add(Transaction.Option.CROSS_GROUP);
        }
        if (readOnly) {
            options.add(Transaction.Option.READ_ONLY);
        }
        long handle = count.incrementAndGet() << OPTION_BITS | bits;
        open.put(handle, new Open(datastore.begin(options.toArray(Transaction.Option[]::new))));
        return DatastoreV3Pb.Transaction.newBuilder()
                .setApp(request.getApp())
                .setHandle(handle)
                .build();
    }

    /** Does work in a transaction, or outside any if the request named none. */
    <T> T within(long handle, Function<Operations, T> work) {
        return handle == NONE ? work.apply(datastore) : use(handle, found -> work.apply(found.transaction));
    }

    void addTasks(long handle, List<Entity> tasks, Runnable committed) {
        use(handle, found -> {
            if (datastore.settings().mode() == Mode.STRICT && found.tasks + tasks.size() > STRICT_TASKS) {
                throw new IllegalArgumentException("A transaction adds at most " + STRICT_TASKS
                        + " tasks. Add one that adds the others, or set kindred.strict=false.");
            }
            tasks.forEach(found.transaction::attach);
            found.tasks += tasks.size();
            return found.afterCommit.add(committed);
        });
    }

    /** Runs an action once the transaction has committed, or at once if the request named none. */
    void afterCommit(long handle, Runnable action) {
        if (handle == NONE) {
            action.run();
        } else {
            use(handle, found -> found.afterCommit.add(action));
        }
    }

    <T> T outside(Function<Operations, T> work) {
        return within(NONE, work);
    }

    private <T> T use(long handle, Function<Open, T> work) {
        Open found = open.get(handle);
        if (found != null) {
            synchronized (found) {
                found.idleSweeps = 0;
                try {
                    if (found.transaction.isActive()) {
                        return work.apply(found);
                    }
                } catch (ConflictException e) {
                    rollback(handle);
                    throw e;
                }
            }
        }
        throw new IllegalArgumentException("The transaction has ended in a conflict, or expired after "
                + SWEEP_SECONDS * IDLE_SWEEPS + " idle seconds. Roll it back and begin another.");
    }

    void commit(long handle) {
        try {
            use(handle, found -> {
                found.transaction.commit();
                found.afterCommit.forEach(Runnable::run);
                return true;
            });
        } finally {
            rollback(handle);
        }
    }

    /** Does nothing if the transaction has ended, so that a finally block hides no earlier failure. */
    void rollback(long handle) {
        Open found = open.remove(handle);
        if (found != null) {
            synchronized (found) {
                found.transaction.close();
            }
        }
    }

    void sweep() {
        open.forEach((handle, found) -> {
            synchronized (found) {
                if (++found.idleSweeps > IDLE_SWEEPS) {
                    rollback(handle);
                }
            }
        });
    }

    @Override
    public void close() {
        scheduler.close();
        open.keySet().forEach(this::rollback);
    }
}
