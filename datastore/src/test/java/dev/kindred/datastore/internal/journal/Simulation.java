package dev.kindred.datastore.internal.journal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * Processes that run on a fake clock. Each of their threads is a real one, but only one runs at a time, and the seed alone
 * decides which. Every call to the database and every wait is a step, at which a process may be delayed, paused or killed.
 */
final class Simulation {
    static final long MILLI = 1_000_000;

    /** Unwinds a thread of a killed process. Whatever it does on the way takes another step, and so has no effect. */
    static final class Killed extends Error {
        private static final long serialVersionUID = 1;
    }

    /** One process, with clocks of its own. */
    final class Node implements Environment {
        private final double rate = 0.95 + random.nextDouble() / 10;
        private final long origin = random.nextLong() >> 8;
        private long slept;
        private long pausedUntil;
        boolean dead;

        @Override
        public long nanos() {
            return origin + (long) ((now - slept) * rate);
        }

        @Override
        public long millis() {
            return 1_700_000_000_000L + now / MILLI;
        }

        /** Wakes early, since nobody can unpark it. */
        @Override
        public void park(long nanos) {
            step(Math.max(1, Math.min(nanos, MILLI + random.nextInt(4) * MILLI)));
        }

        @Override
        public void sleep(long duration) {
            step((long) (Math.max(0, duration) / rate) + 1);
        }

        @Override
        public long random() {
            return random.nextLong();
        }

        /** Stops all its threads, as SIGSTOP does, or the machine's sleep, which stops its monotonic clock too. */
        void pause(long duration, boolean asleep) {
            if (pausedUntil <= now) {
                pausedUntil = now + duration;
                slept += asleep ? duration : 0;
            }
        }

        /** Lets others run for so long. */
        void step(long duration) {
            Actor actor = running;
            actor.wakeAt = now + duration;
            handOver();
            actor.awaitTurn();
        }

        void start(Runnable work) {
            Actor actor = new Actor(this, work);
            actors.add(actor);
            actor.start();
        }
    }

    private final class Actor extends Thread {
        final Node process;
        final Runnable work;
        long wakeAt = now;

        Actor(Node process, Runnable work) {
            this.process = process;
            this.work = work;
            setDaemon(true);
        }

        long due() {
            return process.dead ? now : Math.max(wakeAt, process.pausedUntil);
        }

        void awaitTurn() {
            while (!equals(running)) {
                LockSupport.park();
            }
            if (process.dead) {
                throw new Killed();
            }
        }

        @Override
        public void run() {
            try {
                awaitTurn();
                work.run();
            } catch (Killed expected) {
                // That is how a killed process's threads end.
            } catch (RuntimeException | Error e) {
                failure = failure == null ? e : failure;
                actors.forEach(actor -> actor.process.dead = true);
            } finally {
                actors.remove(this);
                handOver();
            }
        }
    }

    final Random random;
    long now;
    private final List<Actor> actors = new ArrayList<>();
    private final CountDownLatch over = new CountDownLatch(1);
    private volatile Actor running;
    private Throwable failure;

    Simulation(long seed) {
        this.random = new Random(seed);
    }

    private void handOver() {
        Actor next = actors.stream().min(Comparator.comparingLong(Actor::due)).orElse(null);
        if (next == null) {
            over.countDown();
        } else {
            now = Math.max(now, next.due());
            running = next;
            LockSupport.unpark(next);
        }
    }

    /** Runs until every thread has ended, and throws the first failure. */
    void run() throws Throwable {
        handOver();
        over.await();
        if (failure != null) {
            throw failure;
        }
    }
}
