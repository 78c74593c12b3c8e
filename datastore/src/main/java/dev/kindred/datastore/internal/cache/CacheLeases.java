package dev.kindred.datastore.internal.cache;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.internal.catalog.CacheState;
import dev.kindred.datastore.internal.catalog.Catalogs;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a shared memcached right although any writer may be unable to reach it. A reader uses it only within a lease
 * from when the catalog last said that it may. A writer that cannot end its tokens has the catalog say otherwise, and
 * lets the leases run out before it returns. Readers then begin a new epoch, in which nothing old is found.
 */
final class CacheLeases implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());

    /** While some writer cannot reach memcached, each new epoch makes it wait again. */
    private static final int LEASES_OF_REST = 10;

    private final Catalogs catalogs;
    private final @Nullable Memcached memcached;
    private final Duration ownLease;
    private final ReentrantLock renewing = new ReentrantLock();
    private final AtomicBoolean warned = new AtomicBoolean();
    private volatile @Nullable ReadLease lease;
    private volatile long restUntil = System.nanoTime();
    private @Nullable Drain drain;

    /** The right to read from an epoch until a {@link System#nanoTime}. */
    record ReadLease(long epoch, CacheStore store, long until) {
        boolean holds() {
            return System.nanoTime() - until < 0;
        }
    }

    private record Drain(long epoch, long over) {}

    /** @param memcached null in a process that has none, and so only ever drains it */
    CacheLeases(Catalogs catalogs, @Nullable Memcached memcached, Duration ownLease) {
        this.catalogs = catalogs;
        this.memcached = memcached;
        this.ownLease = ownLease;
    }

    /** Null if reads must go to the store for now. */
    @Nullable
    ReadLease lease() {
        ReadLease held = lease;
        if (held != null && held.holds()) {
            return held;
        }
        if (memcached == null || System.nanoTime() - restUntil < 0 || !renewing.tryLock()) {
            return null;
        }
        try {
            renew(memcached);
        } catch (CacheStore.Unavailable e) {
            rest(e);
        } finally {
            renewing.unlock();
        }
        return lease;
    }

    private void renew(Memcached server) {
        long requested = System.nanoTime();
        CacheState state = catalogs.refresh().cache();
        if (state == null || state.draining()) {
            if (lease != null || (state != null && nanosToDrain(state) > 0)) {
                throw new CacheStore.Unavailable("some writer could not reach memcached", null);
            }
            CacheState fresh = CacheState.fresh(false, ownLease);
            server.in(fresh.epoch()).mark();
            state = catalogs.replaceCacheState(state, fresh);
        }
        if (state != null && !state.draining()) {
            Memcached.Epoch store = server.in(state.epoch());
            if (!store.isMarked()) {
                CacheState unused = startDraining(state);
                throw new CacheStore.Unavailable(
                        "memcached has restarted, or is not the one that other processes use", null);
            }
            lease = new ReadLease(
                    state.epoch(), store, requested + state.lease().toNanos());
        }
    }

    /** Leaves memcached alone for a while. */
    void rest(CacheStore.Unavailable cause) {
        if (lease != null || !warned.getAndSet(true)) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Reads go to the store until the cache works again: {0}.",
                    cause.getMessage());
        }
        restUntil = System.nanoTime() + LEASES_OF_REST * ownLease.toNanos();
        lease = null;
    }

    /** Bounds how long old results outlive a commit whose process dies before {@link #afterCommit}. */
    void beforeCommit(Collection<String> tokens) {
        CacheState unused = end(tokens);
    }

    /** Returns once no reader can get a result that was stamped with the tokens. */
    void afterCommit(Collection<String> tokens) {
        CacheState state = end(tokens);
        if (state != null && state.draining()) {
            new CompletableFuture<Boolean>()
                    .completeOnTimeout(true, Math.max(0, nanosToDrain(state)), TimeUnit.NANOSECONDS)
                    .join();
            // Writers that come later then need not wait.
            CacheState unused = catalogs.replaceCacheState(state, null);
        }
    }

    /** Ends tokens in memcached, or else starts to drain it. Returns the state after that. */
    private @Nullable CacheState end(Collection<String> tokens) {
        CacheState state = catalogs.latest().cache();
        if (state == null || state.draining()) {
            return state;
        }
        if (memcached != null) {
            try {
                memcached.in(state.epoch()).invalidateTokens(tokens);
                return state;
            } catch (CacheStore.Unavailable e) {
                rest(e);
            }
        }
        return startDraining(state);
    }

    private @Nullable CacheState startDraining(CacheState state) {
        return catalogs.replaceCacheState(state, CacheState.fresh(true, state.lease()));
    }

    /** Counts from when this process first saw the state, so that it trusts no other's clock. */
    private synchronized long nanosToDrain(CacheState state) {
        if (drain == null || drain.epoch() != state.epoch()) {
            drain = new Drain(state.epoch(), System.nanoTime() + state.lease().toNanos());
        }
        return drain.over() - System.nanoTime();
    }

    @Override
    public void close() {
        if (memcached != null) {
            memcached.close();
        }
    }
}
