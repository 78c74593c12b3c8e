package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.Transaction.Option;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.testing.Threads;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A workload whose history can be checked. Each transaction moves money between two accounts, reads some lists and
 * appends a token to one of them, and reads two groups by ancestor and adds a child to one. A line of history holds
 * what it saw, so the order of all transactions can be worked out from the final state, and must have no cycle.
 */
final class Bank {
    static final int ACCOUNTS = 40;
    static final int LISTS = 24;
    static final int GROUPS = 24;
    static final long OPENING_BALANCE = 1_000;

    private Bank() {}

    static Key account(int number) {
        return Key.of("Account", number + 1L);
    }

    static void setUp(Datastore datastore) {
        datastore.declare(Index.of("Account", Sort.desc("balance"), Sort.asc("last")));
        datastore.putAll(IntStream.range(0, ACCOUNTS)
                .mapToObj(i -> Entity.builder(account(i))
                        .set("balance", OPENING_BALANCE)
                        .build())
                .toList());
    }

    /** The tokens in a register: "L3" is a list in one entity, "G3" the children of one key, and "Q3" a query's results. */
    static List<String> read(Operations store, String register) {
        if (register.startsWith("L")) {
            return store.get(Key.of("List", register))
                    .map(list -> list.getList("tokens", String.class))
                    .orElse(List.of());
        }
        return store
                .list(
                        register.startsWith("Q")
                                ? Query.kind("Entry").where(Filter.eq("register", register))
                                : Query.kind("Item").childrenOf(Key.of("Group", register)))
                .stream()
                .sorted(Comparator.comparing(item -> item.getLong("position")))
                .map(item -> item.getString("token"))
                .toList();
    }

    static void append(Transaction transaction, String register, List<String> seen, String token) {
        if (register.startsWith("L")) {
            List<String> tokens = Stream.concat(seen.stream(), Stream.of(token)).toList();
            transaction.put(Entity.builder(Key.of("List", register))
                    .setUnindexed("tokens", tokens)
                    .build());
        } else {
            transaction.put(Entity.builder(
                            register.startsWith("Q")
                                    ? Key.incomplete("Entry")
                                    : Key.of("Group", register).incompleteChild("Item"))
                    .set("register", register)
                    .set("token", token)
                    .set("position", seen.size())
                    .build());
        }
    }

    /** Runs transactions, and tells each as "ok|unknown TOKEN FROM TO AMOUNT WRITTEN REGISTER=LENGTH...". */
    static void work(Datastore datastore, String name, int count, Consumer<String> history) {
        Random random = new Random(name.hashCode());
        for (int i = 0; i < count; i++) {
            String token = name + "-" + i;
            long seed = random.nextLong();
            String[] line = new String[1];
            try {
                if (i % 5 == 4) {
                    history.accept("ok "
                            + datastore.transact(
                                    transaction -> audit(transaction, token, new Random(seed)), Option.READ_ONLY));
                } else {
                    history.accept("ok "
                            + Proofs.despiteElections(() -> datastore.transact(
                                    transaction -> line[0] = change(transaction, token, new Random(seed)))));
                }
            } catch (UnknownOutcomeException e) {
                history.accept("unknown " + line[0]);
            } catch (ConflictException | StoreException e) {
                history.accept("failed " + token + " " + e);
                if (e instanceof StoreException) {
                    return;
                }
            }
        }
    }

    private static List<String> registers(Random random) {
        boolean lists = random.nextBoolean();
        // Neighbours in pairs, so that two transactions often read both and write one each.
        int first = random.nextInt(lists ? LISTS : GROUPS);
        return Stream.of(first, first ^ 1)
                .map(number -> (lists ? "L" : "G") + number)
                .toList();
    }

    static String change(Transaction transaction, String token, Random random) {
        int from = random.nextInt(ACCOUNTS);
        int to = (from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS;
        long amount = random.nextInt(3) == 0 ? 1 + random.nextInt(50) : 0;
        if (amount > 0) {
            Entity source = transaction.get(account(from)).orElseThrow();
            // Loaded by a query and then written, which counts as read.
            Entity target = transaction
                    .first(Query.kind("Account").where(Filter.eq(Query.KEY, account(to))))
                    .orElseThrow();
            transaction.put(
                    source.with("balance", source.getLong("balance") - amount).with("last", token));
            transaction.put(
                    target.with("balance", target.getLong("balance") + amount).with("last", token));
        }
        List<String> registers = registers(random);
        List<String> written = read(transaction, registers.get(0));
        int other = read(transaction, registers.get(1)).size();
        append(transaction, registers.get(0), written, token);
        return String.join(
                " ",
                token,
                "" + from,
                "" + to,
                "" + amount,
                registers.get(0),
                registers.get(0) + "=" + written.size(),
                registers.get(1) + "=" + other);
    }

    static String audit(Transaction transaction, String token, Random random) {
        Query byIndex = Query.kind("Account")
                .orderBy(Sort.desc("balance"), Sort.asc("last"))
                .expecting(7);
        StringBuilder line = new StringBuilder(token + " 0 0 0 -");
        for (String register : Stream.concat(registers(random).stream(), registers(random).stream())
                .toList()) {
            line.append(' ')
                    .append(register)
                    .append('=')
                    .append(read(transaction, register).size());
        }
        List<Long> balances = transaction.list(byIndex).stream()
                .map(account -> account.getLong("balance"))
                .toList();
        assertThat(balances).hasSize(ACCOUNTS).isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(balances.stream().mapToLong(Long::longValue).sum())
                .as("money in one snapshot")
                .isEqualTo(ACCOUNTS * OPENING_BALANCE);
        return line.toString();
    }

    static void work(Datastore datastore, String name, int threads, int count, Consumer<String> history) {
        AtomicInteger numbers = new AtomicInteger();
        Threads.run(threads, () -> work(datastore, name + numbers.incrementAndGet(), count, history));
    }

    /** Takes a URL, a name, and the counts of threads and of transactions in each. Prints the history. */
    public static void main(String[] arguments) {
        try (Datastore datastore = Datastore.open(arguments[0])) {
            work(
                    datastore,
                    arguments[1],
                    Integer.parseInt(arguments[2]),
                    Integer.parseInt(arguments[3]),
                    System.out::println);
        }
    }
}
