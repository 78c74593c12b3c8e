package dev.kindred.datastore.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sends commits that wait at the same time as one database transaction, so that they share its statements and its sync.
 * If the database turns a group down, each of its commits is sent alone, and so fails or succeeds as it would have.
 *
 * <p>A commit that finds none under way leads at once. The others queue, and the next leader takes along those whose
 * batches its own {@linkplain Batch#admits admits}. It tells them the outcome, and hands the lead to the queue's head.
 */
final class GroupCommit {
    private static final int MOST_MEMBERS = 16;
    private static final long MOST_BYTES = 64 << 10;

    /** How long a commit waits for the groups under way, which may be waiting for a lock, before it leads its own. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Deque<Member> queue = new ArrayDeque<>();
    private int underWay;

    private enum MemberState {
        QUEUED,
        LEADS,
        FOLLOWS,
        COMMITTED,
        GOES_ALONE,
        UNKNOWN
    }

    private static final class Member {
        final Thread thread = Thread.currentThread();
        final Batch batch;
        volatile MemberState turn = MemberState.QUEUED;

        @Nullable
        Throwable failure;

        Member(Batch batch) {
            this.batch = batch;
        }

        void wake(MemberState next) {
            turn = next;
            LockSupport.unpark(thread);
        }
    }

    /**
     * Commits on the terms of {@code send}, which this thread may call with a larger batch, or not at all.
     *
     * @param beforeWaiting gives up what the thread must not hold while it waits for others
     */
    boolean commit(Batch batch, Runnable beforeWaiting, Predicate<Batch> send) {
        if (batch.size() > MOST_BYTES || !batch.isMergeable()) {
            return send.test(batch);
        }
        Member member = new Member(batch);
        if (!leadsAtOnce(member)) {
            beforeWaiting.run();
            enqueue(member);
            await(member);
        }
        return switch (member.turn) {
            case LEADS -> lead(member, send);
            case COMMITTED -> true;
            case UNKNOWN -> throw JdbcStore.unknownOutcome(requireNonNull(member.failure));
            default -> send.test(batch);
        };
    }

    private synchronized boolean leadsAtOnce(Member member) {
        if (underWay > 0 && queue.size() < MOST_MEMBERS - 1) {
            return false;
        }
        promote(member);
        return true;
    }

    private void promote(Member member) {
        underWay++;
        member.turn = MemberState.LEADS;
    }

    private synchronized void enqueue(Member member) {
        if (!leadsAtOnce(member)) {
            queue.add(member);
        }
    }

    /** An interrupt cannot call back a commit that another thread is sending, so it is kept for later. */
    private void await(Member member) {
        boolean interrupted = false;
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        for (MemberState turn; (turn = member.turn) == MemberState.QUEUED || turn == MemberState.FOLLOWS; ) {
            long left = deadline - System.nanoTime();
            if (turn == MemberState.FOLLOWS) {
                LockSupport.park(this);
            } else if (left > 0) {
                LockSupport.parkNanos(this, left);
            } else {
                losePatience(member);
            }
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            member.thread.interrupt();
        }
    }

    private synchronized void losePatience(Member member) {
        if (queue.remove(member)) {
            promote(member);
        }
    }

    private boolean lead(Member leader, Predicate<Batch> send) {
        List<Member> followers = new ArrayList<>();
        MemberState outcome = MemberState.GOES_ALONE;
        try {
            Batch all = gather(leader.batch, followers);
            if (followers.isEmpty()) {
                return send.test(leader.batch);
            }
            outcome = sendTogether(all, send);
        } catch (RuntimeException | Error e) {
            outcome = MemberState.UNKNOWN;
            followers.forEach(follower -> follower.failure = Objects.requireNonNullElse(e.getCause(), e));
            throw e;
        } finally {
            handOn();
            for (Member follower : followers) {
                follower.wake(outcome);
            }
        }
        return outcome == MemberState.COMMITTED || send.test(leader.batch);
    }

    private static MemberState sendTogether(Batch all, Predicate<Batch> send) {
        try {
            return send.test(all) ? MemberState.COMMITTED : MemberState.GOES_ALONE;
        } catch (StoreException nothingCommitted) {
            return MemberState.GOES_ALONE;
        }
    }

    private synchronized Batch gather(Batch first, List<Member> followers) {
        Batch all = new Batch();
        if (!queue.isEmpty()) {
            all.merge(first);
        }
        for (Iterator<Member> waiting = queue.iterator(); waiting.hasNext(); ) {
            Member next = waiting.next();
            if (all.admits(next.batch)) {
                all.merge(next.batch);
                waiting.remove();
                followers.add(next);
                next.turn = MemberState.FOLLOWS;
            }
        }
        return all;
    }

    private synchronized void handOn() {
        Member next = queue.poll();
        if (next == null) {
            underWay--;
        } else {
            next.wake(MemberState.LEADS);
        }
    }
}
