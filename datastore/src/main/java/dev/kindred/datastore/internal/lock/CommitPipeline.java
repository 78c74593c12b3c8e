package dev.kindred.datastore.internal.lock;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Lets the successive holders of a lock share one write to the store. While one batch is on its way, the next holders work
 * on what their predecessors will have written, and their batches are then sent as one.
 *
 * <p>Each batch expects the versions that its predecessor writes, so none can commit ahead of it or without it. After a
 * rejection each tries again by itself, in the same order.
 */
final class CommitPipeline {
    private static final long MOST_BYTES = 256 << 10;

    private final Deque<PendingCommit> queue = new ArrayDeque<>();
    private boolean sending;

    synchronized void add(PendingCommit commit) {
        if (sending) {
            queue.add(commit);
        } else {
            sending = true;
            commit.signal.complete(PendingCommit.Signal.LEAD);
        }
    }

    /** Waits for a commit that has been added, on the terms of {@link Store#commit}. */
    boolean await(PendingCommit commit, Store store) {
        PendingCommit.Signal signal;
        try {
            signal = commit.signal.join();
        } catch (CompletionException e) {
            throw (RuntimeException) requireNonNull(e.getCause());
        }
        return signal == PendingCommit.Signal.LEAD ? lead(commit, store) : signal == PendingCommit.Signal.ACCEPTED;
    }

    private boolean lead(PendingCommit leader, Store store) {
        List<PendingCommit> group = new ArrayList<>(List.of(leader));
        boolean accepted;
        try {
            Batch all = new Batch();
            append(all, leader.batch);
            for (PendingCommit next = takeIfItFollows(all); next != null; next = takeIfItFollows(all)) {
                group.add(next);
                append(all, next.batch);
            }
            accepted = store.commit(all);
            group.forEach(commit -> commit.rejected = !accepted);
        } catch (RuntimeException | Error e) {
            RuntimeException failure = e instanceof DatastoreException known
                    ? known
                    : new UnknownOutcomeException(
                            "The commit may or may not have been applied (" + e
                                    + "). Read the data before you repeat it.",
                            e);
            group.forEach(commit -> commit.signal.completeExceptionally(failure));
            throw e;
        } finally {
            handOn();
        }
        for (PendingCommit commit : group) {
            if (accepted) {
                commit.outcome.complete(true);
            }
            commit.signal.complete(accepted ? PendingCommit.Signal.ACCEPTED : PendingCommit.Signal.REJECTED);
        }
        return accepted;
    }

    private synchronized @Nullable PendingCommit takeIfItFollows(Batch earlier) {
        PendingCommit next = queue.peek();
        return next != null && earlier.size() + next.batch.size() <= MOST_BYTES && follows(earlier, next.batch)
                ? queue.remove()
                : null;
    }

    private synchronized void handOn() {
        PendingCommit next = queue.poll();
        sending = next != null;
        if (next != null) {
            next.signal.complete(PendingCommit.Signal.LEAD);
        }
    }

    /** Whether the later batch's conditions agree with what the earlier one writes and expects. */
    private static boolean follows(Batch earlier, Batch later) {
        for (Map.Entry<byte[], byte @Nullable []> condition : later.expected().entrySet()) {
            byte[] row = condition.getKey();
            if (earlier.writes().containsKey(row)
                    ? !Batch.meets(earlier.writes().get(row), condition.getValue())
                    : earlier.expected().containsKey(row)
                            && !Arrays.equals(earlier.expected().get(row), condition.getValue())) {
                return false;
            }
        }
        return true;
    }

    private static void append(Batch all, Batch later) {
        later.expected().forEach((row, prefix) -> {
            if (Arrays.equals(row, later.epochKey())) {
                all.expectEpoch(row, prefix);
            } else if (!all.writes().containsKey(row)) {
                all.expect(row, prefix);
            }
        });
        later.writes().forEach((row, value) -> {
            if (value == null) {
                all.delete(row);
            } else {
                all.put(row, value);
            }
        });
    }
}
