package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Revision;
import dev.kindred.datastore.Revisions;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.RevisionEntities;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one entity's revisions with ordinary queries. */
final class StoredRevisions implements Revisions {
    private static final int ERASED_AT_ONCE = 100;

    private final AutoCommit datastore;
    private final Key subject;
    private final boolean located;
    private final RevisionEntities revisions;

    StoredRevisions(AutoCommit datastore, Key key) {
        Catalog catalog = datastore.context.catalogs.latest();
        if (catalog.features(key.kind()).history() == null) {
            catalog = datastore.context.catalogs.refresh();
        }
        KindInfo kind = catalog.kind(key.kind());
        if (kind == null
                || (kind.features().history() == null && catalog.kind(RevisionEntities.kindFor(key.kind())) == null)) {
            throw new IllegalArgumentException(
                    "Kind " + key.kind() + " keeps no history. Declare it withHistory, or mark its class @History.");
        }
        this.datastore = datastore;
        this.subject = catalog.identityOf(key);
        this.located = kind.located();
        this.revisions = new RevisionEntities(subject);
    }

    /** A revision has the names that its properties had at the time. */
    private Revision shown(Entity stored) {
        Revision revision = RevisionEntities.revisionIn(stored);
        Entity entity = revision.entity();
        Catalog catalog = datastore.context.catalogs.latest();
        return entity == null
                ? revision
                : new Revision(
                        revision.number(),
                        revision.time(),
                        datastore.context.localSchemas.of(catalog).shown(catalog.asRead(entity)));
    }

    private Query below(long number) {
        Key after = revisions.key(number);
        return Query.kind(after.kind())
                .inNamespace(after.namespace())
                .where(Filter.gt(Query.KEY, after))
                .where(Filter.lt(Query.KEY, revisions.key(0)));
    }

    @Override
    public List<Revision> before(long number, int count) {
        return datastore.list(below(number).limit(count)).stream()
                .map(this::shown)
                .toList();
    }

    @Override
    public Optional<Revision> get(long number) {
        return number < 1
                ? Optional.empty()
                : datastore.get(revisions.key(number)).map(this::shown);
    }

    @Override
    public Optional<Revision> asOf(Instant time) {
        return datastore.transact(snapshot -> asOf(time, snapshot), Transaction.Option.SNAPSHOT);
    }

    /** Bisects the numbers. {@code later} is the oldest revision known to be too new. */
    private Optional<Revision> asOf(Instant time, Transaction snapshot) {
        Revision later = newestBelow(Long.MAX_VALUE, snapshot);
        if (later == null || !later.time().isAfter(time)) {
            return Optional.ofNullable(later);
        }
        Revision earlier = null;
        for (long low = 1; low < later.number(); ) {
            long middle = (low + later.number()) / 2;
            Revision found = newestBelow(middle + 1, snapshot);
            if (found != null && found.time().isAfter(time)) {
                later = found;
            } else {
                earlier = found;
                low = middle + 1;
            }
        }
        // Across a gap, one that is gone may have been current.
        return earlier != null && earlier.number() + 1 == later.number() ? Optional.of(earlier) : Optional.empty();
    }

    private @Nullable Revision newestBelow(long number, Transaction snapshot) {
        return snapshot.first(below(number)).map(this::shown).orElse(null);
    }

    @Override
    public Entity restore(long number) {
        Entity old = get(number)
                .map(Revision::entity)
                .orElseThrow(() -> new IllegalArgumentException(
                        "%s has no revision %d to restore: it is not kept, or it is a deletion."
                                .formatted(subject, number)));
        return datastore.transact(transaction -> {
            Key place = located ? transaction.locateAll(List.of(subject)).getOrDefault(subject, old.key()) : subject;
            Entity restored = old.withKey(place);
            transaction.put(restored);
            return restored;
        });
    }

    @Override
    public void erase() {
        datastore.transact(transaction ->
                isStored((EngineTransaction) transaction) ? transaction.put(revisions.erasure(Instant.now())) : null);
        Query some = below(Long.MAX_VALUE).keysOnly().limit(ERASED_AT_ONCE);
        for (List<Entity> found = datastore.list(some); !found.isEmpty(); found = datastore.list(some)) {
            datastore.deleteAll(found.stream().map(Entity::key).toList());
        }
    }

    /** Also if it has expired, or the transaction deletes it: either has yet to reach its history. */
    private boolean isStored(EngineTransaction transaction) {
        Key key = located ? transaction.view.locateAll(List.of(subject)).get(0) : subject;
        return key != null
                && transaction.reads.read(transaction.view, List.of(key)).get(0) != null;
    }
}
