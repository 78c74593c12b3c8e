package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.testing.Soundness;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Checks that what {@link Bank}'s transactions told is serializable, and agrees with the store. */
final class History {
    private final Datastore datastore;
    private final Map<String, List<String>> registers = new HashMap<>();
    private final Map<String, Set<String>> successors = new HashMap<>();
    private final Set<String> committed = new HashSet<>();
    private final long[] balances = new long[Bank.ACCOUNTS];

    private History(Datastore datastore) {
        this.datastore = datastore;
        Arrays.fill(balances, Bank.OPENING_BALANCE);
    }

    static void verify(Datastore datastore, Collection<String> lines) {
        verifyNoLostUpdate(datastore, lines).checkNoCycle();
    }

    /** Checks that each write built on the one before it in its register, and that the store holds just the committed ones. */
    static History verifyNoLostUpdate(Datastore datastore, Collection<String> lines) {
        History history = new History(datastore);
        lines.stream()
                .map(line -> line.split(" ", -1))
                .filter(words -> !words[0].equals("failed"))
                .forEach(history::add);
        history.checkState();

        Soundness.assertSound(datastore);
        System.out.println("History: "
                + lines.stream().collect(Collectors.groupingBy(line -> line.split(" ", -1)[0], Collectors.counting())));
        return history;
    }

    private List<String> register(String name) {
        return registers.computeIfAbsent(name, unused -> Bank.read(datastore, name));
    }

    private void add(String[] words) {
        String token = words[1];
        String written = words[5];
        if (words[0].equals("unknown") && !register(written).contains(token)) {
            return;
        }
        successors.computeIfAbsent(token, unused -> new HashSet<>());
        balances[Integer.parseInt(words[2])] -= Long.parseLong(words[4]);
        balances[Integer.parseInt(words[3])] += Long.parseLong(words[4]);
        for (String read : List.of(words).subList(6, words.length)) {
            String name = read.substring(0, read.indexOf('='));
            int length = Integer.parseInt(read.substring(name.length() + 1));
            List<String> tokens = register(name);
            if (name.equals(written)) {
                assertThat(tokens.indexOf(token))
                        .as("the place of %s in %s", token, name)
                        .isEqualTo(length)
                        .isEqualTo(tokens.lastIndexOf(token));
            } else if (length < tokens.size()) {
                successors.get(token).add(tokens.get(length));
            }
            if (length > 0) {
                successors
                        .computeIfAbsent(tokens.get(length - 1), unused -> new HashSet<>())
                        .add(token);
            }
        }
        if (!written.equals("-")) {
            committed.add(token);
        }
    }

    private void checkState() {
        for (int i = 0; i < Bank.ACCOUNTS; i++) {
            assertThat(datastore.get(Bank.account(i)).orElseThrow().getLong("balance"))
                    .as("account %d", i)
                    .isEqualTo(balances[i]);
        }
        assertThat(registers.values().stream().flatMap(List::stream).filter(token -> !committed.contains(token)))
                .as("tokens of transactions that failed")
                .isEmpty();
    }

    /** Takes away transactions that nothing must precede, until none is left. */
    private void checkNoCycle() {
        Map<String, Integer> waiting = new HashMap<>();
        successors.values().forEach(later -> later.forEach(token -> waiting.merge(token, 1, Integer::sum)));
        Deque<String> free = new ArrayDeque<>(successors.keySet().stream()
                .filter(token -> !waiting.containsKey(token))
                .toList());
        while (!free.isEmpty()) {
            for (String later : successors.getOrDefault(free.pop(), Set.of())) {
                if (waiting.compute(later, (unused, count) -> count == 1 ? null : count - 1) == null) {
                    free.push(later);
                }
            }
        }
        assertThat(waiting.size())
                .as("transactions in or after a cycle, such as write skew")
                .isZero();
    }
}
