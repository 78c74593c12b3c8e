package dev.kindred.mongodb.internal;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoException;
import com.mongodb.MongoOperationTimeoutException;
import com.mongodb.ReadConcern;
import com.mongodb.TransactionOptions;
import com.mongodb.WriteConcern;
import com.mongodb.bulk.BulkWriteResult;
import com.mongodb.client.ClientSession;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.WriteModel;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.OversizedBatchException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * One batch as one transaction. MongoDB compares only what two transactions change, so each key that a condition names is
 * changed too: a present one is touched, and an absent one is inserted and deleted again. The driver repeats the transaction
 * after an error that it labels transient, and the COMMIT after one that leaves the outcome unknown.
 */
final class MongoCommit {
    private static final UpdateOptions UPSERT = new UpdateOptions().upsert(true);
    private static final BulkWriteOptions UNORDERED = new BulkWriteOptions().ordered(false);
    private static final int TOO_LARGE_FOR_CACHE = 388;

    private final Cluster cluster;
    private final Batch batch;
    private final Fences.Fence fence;
    private final byte @Nullable [] epochKey;
    private final boolean writesEpoch;

    /** The epoch that the fence is to stand for; null if the commit needs no fence. */
    private final byte @Nullable [] fenced;

    private int attempts;
    private boolean committing;

    MongoCommit(Cluster cluster, Batch batch, Fences.Fence fence) {
        this.cluster = cluster;
        this.batch = batch;
        this.fence = fence;
        this.epochKey = batch.epochKey();
        this.writesEpoch = epochKey != null && batch.writes().containsKey(epochKey);
        this.fenced = epochKey == null || writesEpoch ? null : batch.expected().get(epochKey);
    }

    boolean run() {
        try (ClientSession session = cluster.client.startSession()) {
            // No write shows that a range was read from an old snapshot.
            if (!batch.deletedRanges().isEmpty() || !batch.emptyAfterwards().isEmpty()) {
                session.advanceOperationTime(cluster.now());
            }
            boolean applied = session.withTransaction(
                    () -> attempt(session),
                    TransactionOptions.builder()
                            .readConcern(ReadConcern.SNAPSHOT)
                            .writeConcern(WriteConcern.MAJORITY.withJournal(true))
                            .timeout(cluster.millisLeft(), TimeUnit.MILLISECONDS)
                            .build());
            if (applied && fenced != null) {
                fence.standFor(fenced);
            }
            return applied;
        } catch (MongoException e) {
            if (committing && !e.hasErrorLabel(MongoException.TRANSIENT_TRANSACTION_ERROR_LABEL)) {
                throw new UnknownOutcomeException(
                        "The commit may or may not have been applied (" + e.getMessage()
                                + "). Read the data before you repeat it.",
                        e);
            }
            if (e instanceof MongoOperationTimeoutException || e.getCode() == TOO_LARGE_FOR_CACHE) {
                throw new OversizedBatchException(
                        "A transaction must fit MongoDB's cache, and end within kindred.network_timeout_seconds and its transactionLifetimeLimitSeconds. Check the cluster, or write less at a time. Nothing was committed: "
                                + e.getMessage(),
                        e);
            }
            throw cluster.failure("Nothing was committed to", e);
        }
    }

    private boolean attempt(ClientSession session) {
        committing = false;
        if (attempts++ > 0 && writesEpoch) {
            clearFences();
        }
        boolean passesFence = fenced != null && fence.standsFor(fenced);
        if (fenced != null && !passesFence) {
            fence.standFor(null);
        }
        boolean holds = conditions(passesFence).holdsIn(new MongoSnapshot(cluster, session));
        if (holds && !write(session, passesFence)) {
            fence.standFor(null);
            holds = epochHolds(session);
        }
        if (holds) {
            committing = true;
        } else {
            session.abortTransaction();
        }
        return holds;
    }

    private Batch conditions(boolean withoutEpoch) {
        if (!withoutEpoch) {
            return batch;
        }
        Batch rest = new Batch();
        rest.merge(batch);
        rest.expected().remove(epochKey);
        return rest;
    }

    /** The fence was gone. The epoch may be the same all the same, and the fence is then made anew. */
    private boolean epochHolds(ClientSession session) {
        byte[] key = requireNonNull(epochKey);
        return Batch.meets(new MongoSnapshot(cluster, session).get(key), fenced)
                && send(session, List.of(upsert(Rows.only(key), Rows.TOUCH), upsert(fence.filter(), Rows.TOUCH)));
    }

    /**
     * A transaction loses to any other that is writing one of its rows, so on a busy cluster it would never get all the
     * fences. A plain delete waits for each instead, while a touch of the epoch keeps new ones from being made.
     */
    private void clearFences() {
        try (ClientSession holder = cluster.client.startSession()) {
            holder.startTransaction();
            cluster.rows().updateOne(holder, Rows.only(requireNonNull(epochKey)), Rows.TOUCH);
            cluster.timedRows().deleteMany(Fences.ALL);
        }
    }

    /** False if the fence is gone. */
    private boolean write(ClientSession session, boolean passesFence) {
        List<WriteModel<BsonDocument>> updates = new ArrayList<>();
        List<WriteModel<BsonDocument>> deletes = new ArrayList<>();
        Consumer<byte[]> remove = key -> {
            updates.add(upsert(Rows.only(key), Rows.TOUCH));
            deletes.add(new DeleteOneModel<>(Rows.only(key)));
        };
        Consumer<byte[]> touch = key -> {
            if (batch.deletedRanges().stream().noneMatch(range -> range.contains(key))) {
                updates.add(upsert(Rows.only(key), Rows.TOUCH));
            }
        };
        batch.onlyRead().forEach(touch);
        batch.expected().forEach((key, prefix) -> {
            if (prefix == null && !batch.writes().containsKey(key)) {
                remove.accept(key);
            }
        });
        batch.writes().forEach((key, value) -> {
            if (value != null) {
                updates.add(upsert(Rows.only(key), Rows.set(value)));
            } else if (batch.expected().get(key) != null) {
                deletes.add(new DeleteOneModel<>(Rows.only(key)));
            } else {
                remove.accept(key);
            }
        });
        if (fenced != null) {
            updates.add(new UpdateOneModel<>(fence.filter(), Rows.TOUCH, new UpdateOptions().upsert(!passesFence)));
            if (!passesFence) {
                touch.accept(requireNonNull(epochKey));
            }
        }
        if (writesEpoch) {
            cluster.rows().deleteMany(session, Fences.ALL);
        }
        batch.deletedRanges().forEach(range -> cluster.rows().deleteMany(session, Rows.within(range)));
        boolean foundAll = send(session, updates);
        boolean unused = send(session, deletes);
        return foundAll;
    }

    private static WriteModel<BsonDocument> upsert(Bson filter, Bson update) {
        return new UpdateOneModel<>(filter, update, UPSERT);
    }

    /** Says whether each update found or made its document. */
    private boolean send(ClientSession session, List<WriteModel<BsonDocument>> writes) {
        if (writes.isEmpty()) {
            return true;
        }
        BulkWriteResult result = cluster.rows().bulkWrite(session, writes, UNORDERED);
        return result.getMatchedCount() + result.getUpserts().size() == writes.size();
    }
}
