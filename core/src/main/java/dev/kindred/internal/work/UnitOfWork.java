package dev.kindred.internal.work;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.datastore.internal.table.EntityReader;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import jakarta.persistence.OptimisticLockException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A datastore transaction in which entities go by {@linkplain KindModel#referenceTo reference}.
 *
 * <p>A child may learn of its owner after its own insert, so changes wait here, and get their keys when the
 * transaction is next read or committed.
 */
public final class UnitOfWork implements AutoCloseable {

    /** A check costs as much as all writes so far, so a larger transaction is checked by its commit only. */
    private static final int WRITES_CHECKED_AT_FLUSH = 200;

    private static final AtomicLong NUMBERS = new AtomicLong();

    private final long number = NUMBERS.incrementAndGet();
    private final Datastore datastore;
    final Tenancy tenancy;

    /** As the native API knows it. */
    private final Transaction whole;

    /** With the entities of all tenants that share a namespace, since a move has to take them all along. */
    private final Transaction inNamespace;

    /** Without the changes that still wait. */
    final Transaction transaction;

    final References stored;
    private Map<Key, Change> changes = Collections.emptyMap();

    /** Each changed entity as it was before this transaction's first change to it. */
    private Map<Key, Entity> originals = Collections.emptyMap();
    /** The entities that lack a link which a collection must still give them. */
    Map<Key, MissingValueException> unlinked = Collections.emptyMap();

    final CacheCandidates cacheCandidates;

    private @Nullable MappedSql sql;
    private long writeCount;
    private long checkedWrites;
    private @Nullable LockedEntities locks;

    /** Whether the snapshot may have moved on since the first read. */
    private boolean mayHaveMoved;

    /** The collections whose stored lists a query has looked into; null if that may be any. */
    private @Nullable Set<Attribute> queried = Set.of();

    private boolean anyDeleted;

    /** Whether the query whose results are being loaded is cached. */
    boolean cachesRelated;

    public UnitOfWork(
            Datastore datastore, Map<String, KindModel> kinds, Tenancy tenancy, Transaction.Option... options) {
        this.datastore = datastore;
        this.tenancy = tenancy;
        this.cacheCandidates = new CacheCandidates(datastore);
        this.whole = datastore.begin(options);
        this.inNamespace = TenantTransaction.of(whole, tenancy.byNamespace());
        this.transaction = TenantTransaction.of(inNamespace, tenancy.byColumn());
        this.stored = new References(transaction, kinds, datastore.settings().mode());
    }

    /** Has each entity checked as it goes into the transaction, and subselects read. */
    public UnitOfWork applying(MappedSql mapped) {
        sql = mapped;
        return this;
    }

    void check(ClassModel type, Entity entity) {
        if (sql != null) {
            sql.check(type, entity, this);
        }
    }

    /** The entities of a kind that is a subselect, by keys or by equal values. */
    public List<Entity> select(Query query) {
        return requireNonNull(sql).select(query, this);
    }

    /** Tells this unit from every other, without keeping it in memory. */
    public long number() {
        return number;
    }

    public Settings settings() {
        return datastore.settings();
    }

    /** For the application's own SQL, which commits with this unit. */
    public java.sql.Connection connection() {
        return transaction.connection();
    }

    public void useCache(CacheUse use) {
        transaction.useCache(use);
    }

    /** The transaction, with every change so far in it. */
    public Transaction transaction() {
        if (!changes.isEmpty()) {
            Map<Key, Change> waiting = changes;
            changes = Collections.emptyMap();
            writeCount += waiting.size();

            new KeyAssignment(this, stored, inNamespace, waiting).run();
        }
        return transaction;
    }

    /** The transaction without regard to tenants, for a caller who may move or delete entities behind this unit's back. */
    public Transaction shareTransaction() {
        transaction();
        mayHaveMoved = true;
        noteQueriedAnything();
        stored.forgetKeys();
        return whole;
    }

    /** The references of some entities that this unit has written, and that are worth caching. */
    public Set<Key> cacheable() {
        return cacheCandidates.references();
    }

    /** Throws what the changes so far would fail with at commit, as far as that is known and cheap to find out. */
    public void checkFlushed() {
        transaction();
        if (writeCount > checkedWrites && writeCount <= WRITES_CHECKED_AT_FLUSH) {
            checkedWrites = writeCount;
            transaction.checkConstraints();
        }
    }

    /** A strict transaction takes only queries by ancestor, so others are run beside it, as on App Engine. */
    Operations withoutAncestor(Transaction joined) {
        return settings().mode().needsAncestorInTransactions() ? tenancy.view(datastore) : joined;
    }

    /** The entities that exist, by reference. It takes one round trip, or two if some have to be located. */
    public Map<Key, Entity> load(Collection<Key> references) {
        transaction();
        Map<Key, Entity> found = stored.read(references);
        return found.size() < references.size() ? UnstoredEntities.addTo(this, found, references) : found;
    }

    public @Nullable Entity load(Key reference) {
        transaction();
        Entity found = stored.read(reference);
        return found != null
                ? found
                : UnstoredEntities.addTo(this, Map.of(), List.of(reference)).get(reference);
    }

    void noteUnlinked(Key reference, MissingValueException missing) {
        unlinked = Mutable.map(unlinked);
        unlinked.put(reference, missing);
    }

    /** The whole key for each reference. One that is left out has no entity; one that is there may have none. */
    public Map<Key, Key> locate(Collection<Key> references) {
        transaction();
        return stored.keysOf(references);
    }

    /** Remembers where an entity that this transaction has read lies. */
    public void noteKey(Key key) {
        stored.noteKey(key);
    }

    /** Loads the results of a query. If that is cached, so are the collections that it fetches. */
    public <T> T loadResults(boolean cached, Supplier<T> load) {
        boolean outer = cachesRelated;
        cachesRelated = cached;
        try {
            return load.get();
        } finally {
            cachesRelated = outer;
        }
    }

    /** Whether the entity is gone, and this transaction may have deleted it or an owner of it. */
    public boolean hasDeleted(Key reference) {
        return anyDeleted && current(reference) == null;
    }

    public LockedEntities locks() {
        mayHaveMoved = true;
        locks = locks != null ? locks : new LockedEntities(this, stored);
        return locks;
    }

    public boolean holdsLock(Key reference) {
        return locks != null && locks.holds(reference, LockRequest.SHARED);
    }

    /** Has the commit check that an entity is unchanged, even if nothing is written. */
    public void check(Key reference) {
        Key key = stored.keyOf(reference);
        if (key != null) {
            transaction.lock(key);
        }
    }

    /** Hears that an entity's instance is about to be filled anew, after which its earlier reads do not matter. */
    public void noteRefresh(Key reference) {
        if (locks != null) {
            locks.noteSeen(reference);
        }
        Entity current = mayHaveMoved ? current(reference) : null;
        if (current != null && current.version() != 0) {
            transaction.guards().forget(current.key());
        }
    }

    /** Whether another transaction's change or deletion has come into view since this one loaded an entity in some version. */
    public boolean isOutdated(Key key, long version) {
        return mayHaveMoved && version != 0 && stored(key).map(Entity::version).orElse(0L) != version;
    }

    /** The entity without this transaction's changes. */
    public Optional<Entity> stored(Key key) {
        return transaction.guards().getStored(key);
    }

    /** Runs some reads at another level. */
    public <T> T at(Isolation level, Supplier<T> reads) {
        Isolation outer = transaction.isolation();
        transaction.setIsolation(level);
        try {
            return reads.get();
        } finally {
            transaction.setIsolation(outer);
        }
    }

    /** The entity's properties with any waiting change, or null if there is none. Its version is 0 once changed. */
    public @Nullable Entity current(Key reference) {
        Change change = changes.get(reference);
        return change != null ? change.entity : stored.read(reference);
    }

    /** What {@link #current} gave, as it was before this transaction changed it. */
    public Entity original(KindModel kind, Entity current) {
        return originals.getOrDefault(kind.referenceTo(current.key()), current);
    }

    /** The reference to the entity's owner, with any waiting change. */
    public @Nullable Key ownerOf(Key reference) {
        Change change = changes.get(reference);
        if (change != null) {
            return change.owner;
        }
        Key key = stored.keyOf(reference);
        return key == null ? null : stored.ownerIn(key);
    }

    /** Adds an entity, whose key is its reference. The commit fails if the id is taken. */
    public void insert(ClassModel type, Entity entity) {
        Key reference = entity.key();
        if (changes.containsKey(reference)) {
            transaction();
        }

        changes = Mutable.map(changes);
        changes.put(reference, new Change(type, reference, null, entity, stored.ownerIn(reference)));
    }

    /** Replaces the properties of an entity that exists. */
    public void update(Key reference, Entity entity) {
        change(reference).entity = entity.withVersion(0);
    }

    /**
     * Like {@link #update}, for a row that SQL writes. The entity may change its class, and may lack required values until
     * the commit, since they may lie in another table.
     */
    public void replace(Key reference, ClassModel type, Entity entity) {
        Change change = change(reference);
        change.type = type;
        change.entity = entity.withVersion(0);
        change.partial = true;
    }

    /** Whether every entity that has been written has its required values. */
    public boolean isComplete() {
        transaction();
        return unlinked.isEmpty();
    }

    /** Reads tables in the transaction, with every change so far in it. */
    public EntityReader reader() {
        noteQueriedAnything();
        return new EntityReader(transaction());
    }

    public void noteQueried(Attribute collection) {
        if (queried != null && !queried.contains(collection)) {
            queried = new HashSet<>(queried);
            queried.add(collection);
        }
    }

    public void noteQueriedAnything() {
        queried = null;
    }

    public boolean mayHaveQueried(Attribute collection) {
        return queried == null || queried.contains(collection);
    }

    /** Puts an entity that exists under another owner, or none, along with all that lies under it. */
    public void place(Key reference, @Nullable Key owner) {
        if (!Objects.equals(ownerOf(reference), owner)) {
            change(reference).owner = owner;
        }
    }

    /** Deletes an entity that exists. The datastore deletes what it owns, and applies {@code @OnDelete}. */
    public void delete(Key reference) {
        change(reference).entity = null;
        anyDeleted = true;
    }

    private Change change(Key reference) {
        Change change = changes.get(reference);
        if (change == null) {
            Entity entity = stored.read(reference);
            if (entity == null) {
                throw new OptimisticLockException(
                        reference + " does not exist; another transaction may have deleted it.");
            }
            originals = Mutable.map(originals);
            originals.putIfAbsent(reference, entity);
            ClassModel type = requireNonNull(stored.kindOf(reference)).classOf(entity);
            change = new Change(type, reference, entity.key(), entity, stored.ownerIn(entity.key()));
            changes = Mutable.map(changes);
            changes.put(reference, change);
        }
        return change;
    }

    public void commit() {
        try (transaction) {
            completed().commit();
        }
    }

    /** The transaction with all changes in it, unless an entity lacks a required value. */
    public Transaction completed() {
        transaction();
        if (!unlinked.isEmpty()) {
            throw unlinked.values().iterator().next();
        }
        return transaction;
    }

    @Override
    public void close() {
        changes.clear();
        transaction.close();
    }
}
