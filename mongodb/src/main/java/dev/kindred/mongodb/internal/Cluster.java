package dev.kindred.mongodb.internal;

import com.mongodb.ClientSessionOptions;
import com.mongodb.MongoException;
import com.mongodb.ReadConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.StoreException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;

/**
 * The store's collection, and the cluster's time. A router knows only the times of the shards that it has last spoken to,
 * and so would miss a commit that went through another. So each snapshot first asks every shard. Threads share such a poll,
 * provided that it was sent after they asked.
 */
final class Cluster {
    /** SnapshotTooOld, SnapshotUnavailable, StaleChunkHistory and MigrationConflict. */
    private static final Set<Integer> SNAPSHOT_GONE = Set.of(239, 246, 250, 272);

    final MongoClient client;
    private final MongoCollection<BsonDocument> rows;
    private final Duration timeout;
    private final ReentrantLock polling = new ReentrantLock();
    private final AtomicLong polls = new AtomicLong();
    private long answeredPoll;
    private BsonTimestamp time = new BsonTimestamp();

    Cluster(MongoClient client, MongoCollection<BsonDocument> rows, Duration timeout) {
        this.client = client;
        this.rows = rows;
        this.timeout = timeout;
    }

    /** For use in a transaction, which has a time limit of its own. */
    MongoCollection<BsonDocument> rows() {
        return rows;
    }

    MongoCollection<BsonDocument> timedRows() {
        return rows.withTimeout(millisLeft(), TimeUnit.MILLISECONDS);
    }

    long millisLeft() {
        return Math.max(1, TimeUnit.NANOSECONDS.toMillis(Deadline.cap(timeout.toNanos())));
    }

    /** A session that reads at a time at or after that of every commit acknowledged so far. */
    ClientSession snapshot() {
        BsonTimestamp now = now();
        ClientSession session = client.startSession(
                ClientSessionOptions.builder().snapshot(true).build());
        session.setSnapshotTimestamp(now);
        return session;
    }

    BsonTimestamp now() {
        long asked = polls.get();
        try {
            if (!polling.tryLock(millisLeft(), TimeUnit.MILLISECONDS)) {
                throw new StoreException("MongoDB did not answer in time. Check that every shard has a primary.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("The thread was interrupted while it waited for MongoDB.", e);
        }
        try {
            if (answeredPoll <= asked) {
                long number = polls.incrementAndGet();
                time = poll();
                answeredPoll = number;
            }
            return time;
        } finally {
            polling.unlock();
        }
    }

    /** Linearizable, since a primary that is cut off may not know that another has taken its place. */
    private BsonTimestamp poll() {
        try (ClientSession session = client.startSession(
                ClientSessionOptions.builder().causallyConsistent(false).build())) {
            timedRows()
                    .withReadConcern(ReadConcern.LINEARIZABLE)
                    .find(session, Filters.eq(Rows.KEY, ""))
                    .first();
            return session.getOperationTime();
        }
    }

    StoreException failure(String action, MongoException e) {
        return new StoreException(
                SNAPSHOT_GONE.contains(e.getCode())
                        ? "The snapshot is gone from MongoDB, which by default keeps five minutes of history. Run the work again in shorter parts, by cursor, or raise minSnapshotHistoryWindowInSeconds on the shards and the config servers. "
                                + e.getMessage()
                        : action + " collection " + rows.getNamespace() + ": " + e.getMessage(),
                e);
    }
}
