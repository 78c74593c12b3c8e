package dev.kindred.datastore.internal.policy;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.query.StrictQueries;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Strict mode without the limits that Firestore in Datastore mode has lifted. */
final class FirestorePolicy extends StrictPolicy {
    FirestorePolicy(Catalogs catalogs, boolean requiresIndexes) {
        super(catalogs, requiresIndexes);
    }

    @Override
    public Mode mode() {
        return Mode.FIRESTORE;
    }

    @Override
    public void admit(Query query) {
        if (!StrictQueries.needsFirestore(query)) {
            super.admit(query);
        }
    }

    /** App Engine's rules name no index for a query that it would refuse. */
    @Override
    public void requireIndexes(Query query) {
        if (!StrictQueries.needsFirestore(query)) {
            super.requireIndexes(query);
        }
    }

    @Override
    public boolean hasGroupTransactions() {
        return false;
    }

    @Override
    public Set<Key> groupsToStamp(Set<Key> readGroups, Supplier<Stream<Key>> written) {
        return Set.of();
    }
}
