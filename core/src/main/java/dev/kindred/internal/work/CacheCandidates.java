package dev.kindred.internal.work;

import dev.kindred.datastore.CacheSettings;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.internal.model.KindModel;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The first few entities that a transaction has written, of those that are worth putting into the cache after its commit. */
final class CacheCandidates {
    private static final int MOST = 100;

    private final Datastore datastore;
    private Set<Key> references = Set.of();
    private @Nullable Boolean cachedByJournal;

    CacheCandidates(Datastore datastore) {
        this.datastore = datastore;
    }

    void noteWritten(KindModel kind, Key reference) {
        if (kind.isCached() && references.size() < MOST && !isCachedByJournal()) {
            references = references.isEmpty() ? new HashSet<>() : references;
            references.add(reference);
        }
    }

    /** The journal keeps what is committed by itself, and reading that again could take a round trip. */
    private boolean isCachedByJournal() {
        if (cachedByJournal == null) {
            CacheSettings cache = datastore.settings().cache();
            cachedByJournal = cache.staleness() == null
                    && cache.memcached() == null
                    && datastore.journal().isPresent();
        }
        return cachedByJournal;
    }

    Set<Key> references() {
        return references;
    }
}
