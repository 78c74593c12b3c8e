package dev.kindred.mongodb.internal;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.codec.Partitions;
import dev.kindred.datastore.spi.Batch;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Lets this process's commits that name one row take turns. MongoDB has no waiting: it aborts all but the first, and one that
 * is unlucky would lose until its time is up. This only spares work, so a commit that is not queued is still right.
 */
final class RowQueues {
    private static final int QUEUES = 4_096;

    /** A larger batch would hold up many that share none of its rows. */
    private static final int MOST_ROWS = 64;

    private final ReentrantLock[] queues =
            Stream.generate(() -> new ReentrantLock(true)).limit(QUEUES).toArray(ReentrantLock[]::new);

    boolean inTurn(Batch batch, long millis, BooleanSupplier commit) {
        Deque<ReentrantLock> held = new ArrayDeque<>();
        try {
            if (batch.expected().size() <= MOST_ROWS) {
                long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
                // In one order, so that two commits do not wait for each other.
                int[] numbers = batch.expected().keySet().stream()
                        .filter(key -> !Arrays.equals(key, batch.epochKey()))
                        .mapToInt(key -> Math.floorMod(Partitions.of(key) * 31 + Arrays.hashCode(key), QUEUES))
                        .sorted()
                        .toArray();
                for (int number : numbers) {
                    if (queues[number].tryLock(end - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                        held.push(queues[number]);
                    }
                }
            }
            return commit.getAsBoolean();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("The thread was interrupted, and nothing was committed.", e);
        } finally {
            held.forEach(ReentrantLock::unlock);
        }
    }
}
