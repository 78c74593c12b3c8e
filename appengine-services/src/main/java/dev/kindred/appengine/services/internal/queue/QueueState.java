package dev.kindred.appengine.services.internal.queue;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kindred.appengine.services.internal.protocol.StoredVersions;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The one entity through which processes share a queue: its token bucket, and who is running which tasks until when.
 * A process claims tasks, renews its claims and gives them up by replacing the entity as it read it. The claims of a
 * process that has died run out, and its tasks are then due like any other.
 */
final class QueueState {
    private static final String KIND = "_Queue";
    private static final String TOKENS = "tokens";
    private static final String COUNTED = "counted";
    private static final String CLAIMS = "claims";

    private record Claim(String process, long untilMillis, String task) {
        static Claim parse(String text) {
            String[] parts = text.split(" ", 3);
            return new Claim(parts[0], Long.parseLong(parts[1]), parts[2]);
        }

        String text() {
            return process + " " + untilMillis + " " + task;
        }
    }

    private final Datastore datastore;
    private final Key key;
    private final long version;
    private final Instant counted;
    private final List<Claim> claims;
    final double tokens;

    QueueState(Datastore datastore, QueueRules rules, Instant now) {
        this.datastore = datastore;
        this.key = keyOf(rules);
        Entity stored = datastore.get(key).orElse(null);
        this.version = stored == null ? StoredVersions.ABSENT : stored.version();
        this.counted = now;
        if (stored == null) {
            this.claims = List.of();
            this.tokens = rules.bucketSize();
        } else {
            this.claims = requireNonNullElse(stored.getList(CLAIMS, String.class), List.<String>of()).stream()
                    .map(Claim::parse)
                    .filter(claim -> claim.untilMillis > now.toEpochMilli())
                    .toList();
            // The time is negative after a process whose clock is ahead, which takes back what that one counted early.
            double seconds =
                    (double) ChronoUnit.MICROS.between(requireNonNull(stored.get(COUNTED, Instant.class)), now) / 1e6;
            double left = requireNonNull(stored.get(TOKENS, Double.class));
            this.tokens = Math.min(rules.bucketSize(), left + Math.max(seconds, -1) * rules.rate());
        }
    }

    /** It is also the parent of the queue's tasks. */
    static Key keyOf(QueueRules rules) {
        return Key.of(KIND, rules.name());
    }

    /** The names of the tasks that some processes have claimed. */
    Set<String> tasksOf(Predicate<String> processes) {
        return claims.stream()
                .filter(claim -> processes.test(claim.process))
                .map(Claim::task)
                .collect(Collectors.toSet());
    }

    /** Makes these a process's only claims and takes tokens, unless another process has been faster. */
    boolean claim(String process, Set<String> tasks, Instant until, int taken) {
        List<String> all = Stream.concat(
                        claims.stream().filter(claim -> !claim.process.equals(process)),
                        tasks.stream().map(task -> new Claim(process, until.toEpochMilli(), task)))
                .map(Claim::text)
                .toList();
        return StoredVersions.replace(
                datastore,
                Entity.builder(key)
                        .setUnindexed(TOKENS, tokens - taken)
                        .setUnindexed(COUNTED, counted)
                        .setUnindexed(CLAIMS, all)
                        .build(),
                version);
    }
}
