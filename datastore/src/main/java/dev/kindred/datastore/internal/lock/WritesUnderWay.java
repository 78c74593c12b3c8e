package dev.kindred.datastore.internal.lock;

import dev.kindred.datastore.Key;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The commits that are writing without locks. A writer enters here and then looks for locks; a holder enters the table and
 * then looks for writers. So at least one sees the other, and a commit that meets no lock costs no entry for each key.
 */
final class WritesUnderWay {
    private final Set<Writer> writers = ConcurrentHashMap.newKeySet();

    /** One attempt of a commit. */
    static final class Writer {
        private final Supplier<Map<Key, Strength>> source;
        private final CompletableFuture<Boolean> over = new CompletableFuture<>();
        private @Nullable Map<Key, Strength> needs;

        private Writer(Supplier<Map<Key, Strength>> source) {
            this.source = source;
        }

        /** The locks that its writes would need and that it lacks; none once it has left. */
        synchronized Map<Key, Strength> needs() {
            if (needs == null) {
                needs = source.get();
            }
            return needs;
        }

        private synchronized void end() {
            needs = Map.of();
        }
    }

    Writer enter(Supplier<Map<Key, Strength>> needs) {
        Writer writer = new Writer(needs);
        writers.add(writer);
        return writer;
    }

    void leave(Writer writer) {
        writers.remove(writer);
        writer.end();
        writer.over.complete(true);
    }

    /** Waits for the commits that began too early to see these holds. That takes no longer than the store takes to answer. */
    void awaitThoseExcludedBy(List<Hold> run) {
        for (Writer writer : writers) {
            Map<Key, Strength> needs = writer.needs();
            for (Hold hold : run) {
                if (hold.granted.excludes(needs.getOrDefault(hold.lock.name, Strength.NONE))) {
                    writer.over.join();
                    break;
                }
            }
        }
    }
}
