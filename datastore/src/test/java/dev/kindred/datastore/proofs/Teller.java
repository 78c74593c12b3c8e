package dev.kindred.datastore.proofs;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.JournalStatus;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * A process that works on the {@link Bank} until it is killed, or its input ends. The tellers take turns to be the only writer, so that each
 * gets the journal's lease and loses it, and then all write at once.
 *
 * <p>A line is "OUTCOME BEGIN END LEASED", and then what {@link History} reads. The times are from a clock that all
 * processes of a machine share. A transaction is told as unknown before each attempt to commit it.
 */
final class Teller {
    static final int COUNT = 3;
    static final int THREADS = 3;
    private static final long TURN_MILLIS = 2_500;

    private static volatile boolean stopping;

    private Teller() {}

    /** Takes a URL, a name, and the teller's number. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Datastore datastore = Datastore.open(arguments[0]);
        List<Thread> threads = IntStream.range(0, THREADS)
                .mapToObj(
                        i -> new Thread(() -> work(datastore, arguments[1] + "t" + i, Integer.parseInt(arguments[2]))))
                .toList();
        threads.forEach(Thread::start);
        System.in.transferTo(OutputStream.nullOutputStream());
        stopping = true;
        for (Thread thread : threads) {
            thread.join();
        }
        Runtime.getRuntime().halt(0);
    }

    private static void work(Datastore datastore, String name, int number) {
        Random random = new Random(name.hashCode());
        for (int i = 0; !stopping; i++) {
            long turn = System.currentTimeMillis() / TURN_MILLIS % (COUNT + 1);
            transact(
                    datastore,
                    name + "-" + i,
                    (turn == number || turn == COUNT) && random.nextBoolean(),
                    random.nextLong());
            LockSupport.parkNanos(random.nextInt(20_000_000));
        }
    }

    private static void transact(Datastore datastore, String token, boolean writes, long seed) {
        long begin = System.nanoTime();
        boolean leased = datastore.journal().map(JournalStatus::leased).orElse(false);
        BiConsumer<String, String> tell = (outcome, what) ->
                System.out.println(String.join(" ", outcome, "" + begin, "" + System.nanoTime(), "" + leased, what));
        try {
            tell.accept("ok", datastore.transact(transaction -> {
                if (!writes) {
                    return Bank.audit(transaction, token, new Random(seed));
                }
                String line = Bank.change(transaction, token, new Random(seed));
                tell.accept("unknown", line);
                return line;
            }));
        } catch (UnknownOutcomeException expected) {
            /* It has been told so already. */
        } catch (ConflictException | StoreException e) {
            tell.accept("failed", token + " " + e.getClass().getSimpleName());
        } catch (RuntimeException | AssertionError e) {
            tell.accept("wrong", token + " " + e.toString().replace('\n', ' '));
        }
    }
}
