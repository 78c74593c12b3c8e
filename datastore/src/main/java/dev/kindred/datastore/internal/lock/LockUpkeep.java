package dev.kindred.datastore.internal.lock;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Key;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The background work of a process that has a session: its heartbeat, and the search for deadlocks between processes. Each
 * shows its longer waits in its session's row, reads the others', and aborts those of its own that are victims.
 */
final class LockUpkeep {
    static final Duration TICK = Duration.ofMillis(100);

    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());
    private static final Duration IDLE = Duration.ofSeconds(30);
    private static final int MOST_WAITS_SHOWN = 200;

    /** The rows of others lag behind, so only a cycle that stays the same for so many ticks is a deadlock. */
    private static final int TICKS_OF_A_DEADLOCK = 3;

    private final LockTable table;
    private final LockSessions sessions;
    private final Claims claims;
    private Map<Set<Long>, Integer> suspected = Map.of();

    LockUpkeep(LockTable table, LockSessions sessions, Claims claims) {
        this.table = table;
        this.sessions = sessions;
        this.claims = claims;
    }

    /** Gives the pause before the next step, or null once the session has ended. */
    @Nullable
    Duration step() {
        try {
            List<WaitGraph.Node> elsewhere = longWaits(Set.of()).isEmpty()
                    ? List.of()
                    : sessions.others().values().stream()
                            .flatMap(beat -> beat.waits().stream())
                            .toList();
            List<WaitGraph.Node> own =
                    longWaits(elsewhere.stream().map(WaitGraph.Node::wants).collect(Collectors.toSet()));
            sessions.beat(own);
            endDeadlocks(own, elsewhere);
            claims.releaseLeftOver();
            if (table.isEmpty() && sessions.hasBeenIdleFor(IDLE)) {
                sessions.endIf(table::isEmpty);
            }
        } catch (DatastoreException e) {
            LOG.log(System.Logger.Level.DEBUG, "The upkeep of locks has failed, and is tried again", e);
        }
        return sessions.isRunning() ? TICK : null;
    }

    private List<WaitGraph.Node> longWaits(Set<Key> wantedElsewhere) {
        Instant bound = Instant.now().minus(TICK);
        return table.waits(wantedElsewhere).stream()
                .filter(wait -> wait.since().isBefore(bound))
                .sorted(Comparator.comparing(
                                (WaitGraph.Node wait) -> wait.holds().isEmpty())
                        .thenComparing(WaitGraph.Node::since))
                .limit(MOST_WAITS_SHOWN)
                .toList();
    }

    private void endDeadlocks(List<WaitGraph.Node> own, List<WaitGraph.Node> elsewhere) {
        WaitGraph graph =
                new WaitGraph(Stream.concat(own.stream(), elsewhere.stream()).toList());
        Map<Set<Long>, Integer> seen = new HashMap<>();
        for (WaitGraph.Node wait : own) {
            Set<WaitGraph.Node> cycle = graph.deadlockOf(wait);
            if (!cycle.isEmpty() && WaitGraph.victimOf(cycle).equals(wait)) {
                Set<Long> ids = cycle.stream().map(WaitGraph.Node::id).collect(Collectors.toSet());
                int ticks = suspected.getOrDefault(ids, 0) + 1;
                seen.put(ids, ticks);
                if (ticks >= TICKS_OF_A_DEADLOCK) {
                    table.abort(wait.id());
                }
            }
        }
        suspected = seen;
    }
}
