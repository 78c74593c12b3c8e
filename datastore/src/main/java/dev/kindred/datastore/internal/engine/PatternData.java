package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Page;
import dev.kindred.datastore.Query;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** Truncating restarts a kind's ids, and a new entity must not inherit the blobs or sequences of an old one. */
final class PatternData {
    /** Each delete may take thousands of a blob's parts along. */
    private static final int PAGE = 50;

    private PatternData() {}

    /** Deletes the entities of kinds that start with an underscore, where one of the given kinds owns them. */
    static void deleteUnder(Collection<String> owners, Datastore datastore) {
        for (KindSchema kind : datastore.kinds()) {
            Set<String> doomed = new HashSet<>(kind.owners());
            doomed.retainAll(owners);
            if (kind.kind().startsWith("_") && !doomed.isEmpty() && !owners.contains(kind.kind())) {
                for (String namespace : datastore.namespaces()) {
                    deleteChildren(doomed, Query.kind(kind.kind()).inNamespace(namespace), datastore);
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
