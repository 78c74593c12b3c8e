package dev.kindred.datastore.internal.lock;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockException;
import dev.kindred.datastore.LockMonitor;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.tasks.Scheduler;
import dev.kindred.datastore.internal.usage.UsageRecorder;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The locks of one open datastore. It puts the parts together, takes locks for a {@link Locker}, and counts the waits. */
public final class LockManager implements LockMonitor, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());
    private static final int LONGEST_RUN = 5_000;

    final LockTable table;
    final Store store;
    final LockSessions sessions;

    /** Null if no other process can use the store. */
    final @Nullable Claims claims;

    private final UsageRecorder usage;
    private final Scheduler scheduler = new Scheduler("locks");
    private final LongAdder waits = new LongAdder();
    private final LongAdder waitedNanos = new LongAdder();
    private final LongAdder timeouts = new LongAdder();
    private final LongAdder deadlocks = new LongAdder();
    private Scheduler.@Nullable Job upkeep;

    public LockManager(Catalogs catalogs, UsageRecorder usage) {
        this.store = catalogs.store();
        this.table = LockTable.of(store);
        this.usage = usage;
        this.sessions = new LockSessions(catalogs);
        this.claims = store.isShared()
                ? new Claims(
                        table, catalogs, sessions, () -> requireNonNull(upkeep).wake())
                : null;
        if (claims != null) {
            upkeep = scheduler.job(
                    LockUpkeep.TICK, "The upkeep of locks has failed", new LockUpkeep(table, sessions, claims)::step);
        }
    }

    /** Takes locks in the given order, never holding a later one while it waits for an earlier. Free ones share a write. */
    void acquire(Locker locker, List<Map.Entry<Key, Strength>> wanted, WaitLimit waitLimit) {
        int span = LONGEST_RUN;
        for (int next = 0; next < wanted.size(); ) {
            int taken = acquireRun(locker, wanted.subList(next, Math.min(wanted.size(), next + span)), waitLimit);
            next += Math.max(1, taken);
            span = Math.min(LONGEST_RUN, 2 * taken + 8);
        }
    }

    private int acquireRun(Locker locker, List<Map.Entry<Key, Strength>> wanted, WaitLimit waitLimit) {
        List<Hold> run = new ArrayList<>();
        try {
            boolean unused = !table.contains(wanted.get(0).getKey());
            Hold first =
                    table.grant(locker, wanted.get(0).getKey(), wanted.get(0).getValue(), waitLimit);
            if (first == null) {
                return 0;
            }
            run.add(first);
            if (unused && wanted.size() > 1) {
                table.grantUnused(locker, wanted.subList(1, wanted.size()), run);
            }
            table.writes.awaitThoseExcludedBy(run);
            if (claims != null) {
                return claims.confirm(run, waitLimit);
            }
            run.forEach(table::confirm);
            return run.size();
        } finally {
            LockWait wait = table.endWait(locker);
            if (wait != null) {
                waits.increment();
                waitedNanos.add(wait.nanos());
                usage.waited(wait.lock.name, Duration.ofNanos(wait.nanos()));
            }
            List<Hold> unconfirmed =
                    run.stream().filter(hold -> hold.confirmed != hold.granted).toList();
            if (!unconfirmed.isEmpty()) {
                table.abandon(unconfirmed);
                releaseClaims(unconfirmed);
            }
        }
    }

    void release(List<Hold> holds) {
        holds.forEach(table::release);
        releaseClaims(holds);
    }

    private void releaseClaims(List<Hold> holds) {
        if (claims != null && !scheduler.isClosed()) {
            claims.release(holds.stream().map(hold -> hold.lock).toList());
        }
    }

    /** Releases locks from any thread, and leaves their rows to the background. */
    void releaseLater(Locker locker) {
        synchronized (table) {
            List.copyOf(locker.holds.values()).forEach(table::release);
        }
        if (claims != null) {
            claims.releaseLater();
        }
    }

    void count(LockException failure) {
        (failure.reason() == LockException.Reason.DEADLOCK ? deadlocks : timeouts).increment();
    }

    @Override
    public Totals totals() {
        return new Totals(
                waits.sum(),
                Duration.ofNanos(waitedNanos.sum()),
                timeouts.sum(),
                deadlocks.sum(),
                table.waitingCount());
    }

    @Override
    public List<Waiter> waiters() {
        Map<Long, Heartbeat> others = claims == null ? Map.of() : sessions.others();
        List<Waiter> waiters = new ArrayList<>();
        table.waits(Set.of()).forEach(wait -> waiters.add(describe(wait, LockSessions.PROCESS, others)));
        others.values().stream()
                .filter(beat -> !LockSessions.isExpired(beat))
                .forEach(beat -> beat.waits().forEach(wait -> waiters.add(describe(wait, beat.process(), others))));
        waiters.sort(Comparator.comparing(Waiter::waited).reversed());
        return waiters;
    }

    private Waiter describe(WaitGraph.Node wait, String process, Map<Long, Heartbeat> others) {
        Set<String> holders = new TreeSet<>();
        table.holdersOf(wait.wants())
                .forEach(holder -> holders.add(LockSessions.PROCESS + ", thread " + holder.threadName));
        if (!others.isEmpty()) {
            try (Snapshot now = store.briefSnapshot()) {
                LockQueue.of(now.get(Layout.lock(wait.wants()))).holders().stream()
                        .map(claim -> others.get(claim.session()))
                        .filter(Objects::nonNull)
                        .forEach(beat -> holders.add(beat.process()));
            }
        }
        return new Waiter(
                wait.wants(),
                wait.exclusive(),
                process + ", thread " + wait.thread(),
                List.copyOf(holders),
                Duration.between(wait.since(), Instant.now()));
    }

    @Override
    public Map<Key, Waits> waitsByKey() {
        return usage.usage().longestWaits();
    }

    /** Frees all of this datastore's locks, whether or not their transactions have ended. */
    @Override
    public void close() {
        scheduler.close();
        synchronized (table) {
            table.all().stream()
                    .flatMap(lock -> lock.holds.stream())
                    .filter(hold -> hold.locker.manager.equals(this))
                    .toList()
                    .forEach(table::revoke);
        }
        try {
            Deadline.after(Duration.ofSeconds(2)).call(() -> {
                sessions.endIf(() -> true);
                return true;
            });
        } catch (DatastoreException e) {
            LOG.log(System.Logger.Level.DEBUG, "The session of locks is left to run out", e);
        }
    }

    void checkOpen() {
        if (scheduler.isClosed()) {
            throw new IllegalStateException("The datastore is closed.");
        }
    }
}
