package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.catalog.StoredEntity;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Keeps the first matches after a position, each once, within the bound on memory. */
final class SortBuffer {
    private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 4;
    private static final long BYTES_PER_MATCH = 300;

    private final NavigableSet<Match> matches = new TreeSet<>(Match.ORDER);
    private final Predicate<Position> wanted;
    private final long keep;
    private final int maxRows;
    private final Supplier<RuntimeException> overflow;
    private long bytes;
    private boolean droppedAny;

    SortBuffer(Predicate<Position> wanted, long keep, int maxRows, Supplier<RuntimeException> overflow) {
        this.wanted = wanted;
        this.keep = keep;
        this.maxRows = maxRows;
        this.overflow = overflow;
    }

    void add(Match match) {
        if (!wanted.test(match.position())) {
            return;
        }
        // The stored form is a fraction of the decoded one's size.
        StoredEntity stored = match.stored();
        StoredEntity undecoded = stored == null ? null : new StoredEntity(match.key(), stored.head());
        Match small =
                undecoded == null ? match : new Match(match.position(), undecoded::key, undecoded, match.result());
        if (matches.add(small)) {
            bytes += size(small);
        }
        if (matches.size() > keep) {
            bytes -= size(requireNonNull(matches.pollLast()));
            droppedAny = true;
        }
        if (matches.size() > maxRows || bytes > MAX_BYTES) {
            throw overflow.get();
        }
    }

    private static long size(Match match) {
        long size =
                BYTES_PER_MATCH + (match.stored() == null ? 0 : match.stored().head().length);
        for (byte[] part : match.position().parts()) {
            size += part.length;
        }
        return size;
    }

    NavigableSet<Match> matches() {
        return matches;
    }

    boolean droppedAny() {
        return droppedAny;
    }
}
