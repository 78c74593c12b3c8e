package dev.kindred.datastore.proofs;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.testing.Threads;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Transactions that read two of {@link Bank}'s registers and append to one, each way that there is to guard them. */
enum Registers {
    /** Locks alone keep the order, and nothing is run twice. Every other transaction uses the same single register. */
    LOCKED(Isolation.READ_COMMITTED, "LGQ"),
    /** Holders of locks beside transactions that take none, and are retried. */
    MIXED(Isolation.REPEATABLE_READ, "L"),
    READ_COMMITTED(Isolation.READ_COMMITTED, "L"),
    REPEATABLE_READ(Isolation.REPEATABLE_READ, "LG"),
    SERIALIZABLE(Isolation.SERIALIZABLE, "LGQ");

    private final Isolation level;

    /** The sorts of register that this way guards against lost updates. */
    private final String sorts;

    Registers(Isolation level, String sorts) {
        this.level = level;
        this.sorts = sorts;
    }

    void work(Datastore datastore, String name, int threads, int count, Consumer<String> history) {
        AtomicInteger numbers = new AtomicInteger();
        Threads.run(threads, () -> {
            int number = numbers.incrementAndGet();
            Random random = new Random((name + number).hashCode());
            for (int i = 0; i < count; i++) {
                char sort = sorts.charAt(random.nextInt(sorts.length()));
                int first = random.nextInt(4);
                List<String> registers = this == LOCKED && i % 2 == 0
                        ? List.of("L0")
                        : List.of("" + sort + first, "" + sort + (first ^ 1));
                String token = name + number + "-" + i;
                history.accept(Proofs.despiteElections(() -> this == LOCKED || (this == MIXED && number % 2 == 0)
                        ? underLocks(datastore, registers, token)
                        : datastore.transact(transaction -> {
                            transaction.setIsolation(level);
                            return change(transaction, registers, token);
                        })));
            }
        });
    }

    private String underLocks(Datastore datastore, List<String> registers, String token) {
        try (Transaction transaction = datastore.begin()) {
            transaction.setIsolation(level);
            for (String register : new TreeSet<>(registers)) {
                transaction.lock(
                        Key.of(register.startsWith("L") ? "List" : "Group", register),
                        register.equals(registers.get(0)) ? LockRequest.EXCLUSIVE : LockRequest.SHARED);
            }
            String line = change(transaction, registers, token);
            transaction.commit();
            return line;
        }
    }

    private static String change(Transaction transaction, List<String> registers, String token) {
        List<List<String>> seen = registers.stream()
                .map(register -> Bank.read(transaction, register))
                .toList();
        Bank.append(transaction, registers.get(0), seen.get(0), token);
        return "ok " + token + " 0 0 0 " + registers.get(0)
                + IntStream.range(0, seen.size())
                        .mapToObj(
                                i -> " " + registers.get(i) + "=" + seen.get(i).size())
                        .collect(Collectors.joining());
    }

    /** Takes a URL, the name of a way, and the counts of threads and of transactions in each. Prints the history. */
    public static void main(String[] arguments) {
        try (Datastore datastore = Datastore.open(arguments[0])) {
            valueOf(arguments[1])
                    .work(
                            datastore,
                            "there",
                            Integer.parseInt(arguments[2]),
                            Integer.parseInt(arguments[3]),
                            System.out::println);
        }
    }
}
