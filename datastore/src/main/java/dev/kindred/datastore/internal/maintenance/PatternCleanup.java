package dev.kindred.datastore.internal.maintenance;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Page;
import dev.kindred.datastore.Query;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Truncating restarts a kind's ids, and a new entity must not inherit the blobs or sequences of an old one. */
public final class PatternCleanup {
    /** Each delete may take thousands of a blob's parts along. */
    private static final int PAGE = 50;

    private PatternCleanup() {}

    /** Deletes the entities of kinds that start with an underscore, where one of the given kinds owns them. */
    public static void deleteUnder(Collection<String> owners, Datastore datastore) {
        for (KindSchema kind : datastore.kinds()) {
            Set<String> truncated = new HashSet<>(kind.owners());
            truncated.retainAll(owners);
            if (kind.kind().startsWith("_") && !truncated.isEmpty() && !owners.contains(kind.kind())) {
                for (String namespace : datastore.namespaces()) {
                    deleteChildren(truncated, Query.kind(kind.kind()).inNamespace(namespace), datastore);
                }
            }
        }
    }

    private static void deleteChildren(Set<String> owners, Query candidates, Datastore datastore) {
        Page<Entity> page = null;
        do {
            page = datastore.page(candidates.keysOnly(), PAGE, page == null ? null : page.next());
            datastore.deleteAll(page.items().stream()
                    .map(Entity::key)
                    .filter(key ->
                            key.parent() != null && owners.contains(key.parent().kind()))
                    .toList());
        } while (page.hasMore());
    }
}
