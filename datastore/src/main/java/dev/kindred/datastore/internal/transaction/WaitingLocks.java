package dev.kindred.datastore.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockException;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.commit.ReadSet;
import dev.kindred.datastore.internal.commit.TransactionSize;
import dev.kindred.datastore.internal.lock.Locker;
import dev.kindred.datastore.internal.lock.Strength;
import dev.kindred.datastore.internal.lock.WaitLimit;
import java.lang.ref.Cleaner;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** The locks that one transaction asks for, and what they do to its snapshot and its guards. */
final class WaitingLocks {
    private static final Cleaner CLEANER = Cleaner.create();

    /** A search whose result has grown in so many rounds of locking makes do with the entities that it has. */
    private static final int GROWING_ROUNDS = 3;

    /** So does one whose entities have been replaced by others so often, as in a queue with many workers. */
    private static final int ROUNDS = 50;

    private static final int LOSSES_BEFORE_LOCKING = 3;
    private static final int LOSSES_BEFORE_LOCKING_KINDS = 8;
    private static final int MOST_KEYS_FOR_RETRY = 20_000;

    /** The locks for a retry only spare a conflict, so they are not worth a long wait. */
    private static final Duration WAIT_FOR_RETRY = Duration.ofSeconds(10);

    private final EngineTransaction transaction;
    private final Locker locker;
    private final ReadSet reads;
    private final Cleaner.Cleanable unwatch;

    WaitingLocks(EngineTransaction transaction) {
        this.transaction = transaction;
        this.locker = transaction.locker;
        this.reads = transaction.reads;
        // An abandoned transaction must not keep its locks.
        this.unwatch = CLEANER.register(transaction, locker::abandon);
    }

    /** Gives the keys that it holds afterwards. */
    List<Key> lock(Collection<Key> keys, LockRequest request) {
        return lock(keys, request, waitLimit(request));
    }

    private WaitLimit waitLimit(LockRequest request) {
        return new WaitLimit(
                Objects.requireNonNullElse(request.timeout(), transaction.context.settings.lockTimeout()),
                request.skipsLocked());
    }

    private List<Key> lock(Collection<Key> keys, LockRequest request, WaitLimit waitLimit) {
        Strength strength = Strength.of(request.exclusive());
        Map<Key, Strength> wanted = new HashMap<>();
        keys.stream()
                .filter(key -> !locker.hasAskedFor(EngineTransaction.complete(key), strength))
                .forEach(key -> wanted.put(key, strength));
        if (!wanted.isEmpty()) {
            if (TransactionSize.isTooMany(wanted.size())) {
                throw new IllegalArgumentException("One transaction cannot lock " + wanted.size()
                        + " entities with this heap. Split it into several transactions.");
            }
            try {
                transaction.views.moveOn(() -> locker.acquire(wanted, waitLimit, Locker.Cause.ASKED));
            } catch (LockException e) {
                if (e.reason() == LockException.Reason.DEADLOCK) {
                    transaction.close();
                }
                throw e;
            }
        }
        List<Key> held =
                keys.stream().filter(key -> locker.hasAskedFor(key, strength)).toList();
        for (Key key : held) {
            byte[] head = locker.pendingHead(key);
            if (head != null) {
                reads.handOver(new StoredEntity(key, head));
            }
        }
        reads.guardLocked(transaction.view, held, key -> {
            if (!request.refreshes()) {
                throw CommitAttempt.conflict(transaction, key);
            }
            // What has been written rests on the earlier read.
            return transaction.writes.get(key) == null;
        });
        return held;
    }

    <T> T lockFound(LockRequest request, Function<Predicate<Key>, T> search, Function<T, Collection<Key>> keysOf) {
        Strength strength = Strength.of(request.exclusive());
        WaitLimit waitLimit = waitLimit(request);
        Set<Key> skipped = new HashSet<>();
        // What one round has passed over stays out, or workers would keep trading their entities for earlier ones.
        Set<Key> passedOver = new HashSet<>();
        Set<Key> taken = new HashSet<>();
        Predicate<Key> isHeld = key -> locker.hasAskedFor(key, strength);
        transaction.views.moveOn(() -> {});
        boolean makesDo = false;
        int most = 0;
        int growths = 0;
        for (int rounds = 0; ; rounds++) {
            Predicate<Key> inUse = request.skipsLocked()
                    ? remembering(
                            locker.takenByOthers(strength, !skipped.isEmpty()).or(skipped::contains), passedOver)
                    : key -> false;
            boolean last = false;
            T found;
            Set<Key> keys;
            List<Key> missing;
            reads.beginTrial();
            try {
                found = search.apply(makesDo ? isHeld : inUse.negate());
                keys = new HashSet<>(keysOf.apply(found));
                missing = keys.stream().filter(isHeld.negate()).toList();
                last = missing.isEmpty();
            } finally {
                reads.endTrial(last);
            }
            unlock(taken.stream().filter(key -> !keys.contains(key)).toList(), taken);
            if (last) {
                lock(keys, request, waitLimit);
                return found;
            }
            growths += keys.size() > most ? 1 : 0;
            most = Math.max(most, keys.size());
            makesDo = (growths > GROWING_ROUNDS || rounds >= ROUNDS) && missing.size() < keys.size();
            if (!makesDo) {
                missing.stream()
                        .filter(key -> !reads.mayHaveSeen(key)
                                && !locker.has(key, Strength.SHARED)
                                && transaction.writes.get(key) == null)
                        .forEach(taken::add);
                try {
                    locker.announcing(
                            request.skipsLocked() && request.exclusive() ? missing : List.of(),
                            () -> lock(missing, request, waitLimit));
                } catch (LockException e) {
                    unlock(List.copyOf(taken), taken);
                    throw e;
                }
                missing.stream().filter(isHeld.negate()).forEach(skipped::add);
            }
        }
    }

    /** A test that stays true for each key that it has once been true for. */
    private static Predicate<Key> remembering(Predicate<Key> test, Set<Key> passed) {
        return key -> passed.contains(key) || (test.test(key) && passed.add(key));
    }

    /** Lets go of entities that a search has locked and no longer finds, and that the transaction knows nothing else of. */
    private void unlock(List<Key> keys, Set<Key> taken) {
        if (!keys.isEmpty()) {
            locker.release(keys);
            keys.forEach(reads::noteUnlocked);
            keys.forEach(taken::remove);
        }
    }

    static boolean isWorthLocking(int losses) {
        return losses >= LOSSES_BEFORE_LOCKING;
    }

    /** Locks what a lost attempt used. Work that goes on losing uses other entities each time, and gets their whole kinds. */
    void lockForRetry(ConflictException lost, int losses) {
        Map<Key, Strength> wanted = new HashMap<>();
        ConflictException.Footprint used = lost.footprint();
        boolean byKind = losses >= LOSSES_BEFORE_LOCKING_KINDS
                || used.read().size() + used.written().size() > MOST_KEYS_FOR_RETRY;
        BiConsumer<Key, Strength> want = (key, strength) -> {
            Key parent = key.parent();
            if (byKind || (!key.isComplete() && parent == null)) {
                wanted.put(Key.incomplete(key.kind()).inNamespace(key.namespace()), Strength.EXCLUSIVE);
            } else if (key.isComplete()) {
                wanted.merge(key, strength, Strength::or);
            } else {
                wanted.put(requireNonNull(parent), Strength.EXCLUSIVE);
            }
        };
        used.read().forEach(key -> want.accept(key, Strength.SHARED));
        used.written().forEach(key -> want.accept(key, Strength.EXCLUSIVE));
        if (lost.key().isComplete()) {
            wanted.put(lost.key(), Strength.EXCLUSIVE);
        }

        transaction.views.moveOn(() -> {
            try {
                locker.acquire(wanted, new WaitLimit(WAIT_FOR_RETRY, false), Locker.Cause.RETRY);
            } catch (LockException e) { // The attempt runs without them, and its commit waits like any other.
            }
        });
    }

    void close() {
        unwatch.clean();
    }
}
