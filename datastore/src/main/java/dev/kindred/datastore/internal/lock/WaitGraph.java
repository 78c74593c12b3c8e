package dev.kindred.datastore.internal.lock;

import dev.kindred.datastore.Key;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds deadlocks. A transaction that waits for a lock depends on all its other holders: it conflicts with them, or
 * stands behind one that does. Every process that sees the same cycle picks the same victim.
 */
final class WaitGraph {
    /** One that can give way without failing comes first, and then the one that closed the cycle. */
    private static final Comparator<Node> VICTIM_LAST =
            Comparator.comparing(Node::givesWay).thenComparing(Node::since).thenComparingLong(Node::id);

    private final Map<Key, List<Node>> holders = new HashMap<>();
    private final Map<Key, List<Node>> waiters = new HashMap<>();

    /**
     * A waiting transaction.
     *
     * @param holds those of its locks that someone waits for
     * @param givesWay whether it has locks that it did not ask for
     */
    record Node(
            long id, String thread, Key wants, boolean exclusive, Instant since, boolean givesWay, Set<Key> holds) {}

    WaitGraph(Collection<Node> nodes) {
        for (Node node : nodes) {
            if (!node.holds.isEmpty()) {
                waiters.computeIfAbsent(node.wants, unused -> new ArrayList<>()).add(node);
                node.holds.forEach(name -> holders.computeIfAbsent(name, unused -> new ArrayList<>())
                        .add(node));
            }
        }
    }

    /** The transactions that both wait for this one and are waited for by it, itself included; none without a deadlock. */
    Set<Node> deadlockOf(Node node) {
        Set<Node> cycle = reach(node, from -> holders.getOrDefault(from.wants, List.of()));
        if (!cycle.contains(node)) {
            return Set.of();
        }
        cycle.retainAll(reach(
                node,
                to -> to.holds.stream()
                        .flatMap(name -> waiters.getOrDefault(name, List.of()).stream())
                        .toList()));
        return cycle;
    }

    static Node victimOf(Set<Node> deadlock) {
        return Collections.max(deadlock, VICTIM_LAST);
    }

    private static Set<Node> reach(Node start, Function<Node, List<Node>> edges) {
        Set<Node> reached = new HashSet<>();
        Deque<Node> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty()) {
            Node from = open.remove();
            for (Node to : edges.apply(from)) {
                if (to.id != from.id && reached.add(to)) {
                    open.add(to);
                }
            }
        }
        return reached;
    }
}
