package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.DeleteOption;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ReadGuards;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Revisions;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.cache.CacheableRead;
import dev.kindred.datastore.internal.catalog.Expiry;
import dev.kindred.datastore.internal.catalog.LocalCatalog;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.commit.Commit;
import dev.kindred.datastore.internal.commit.ReadSet;
import dev.kindred.datastore.internal.commit.Write;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.lock.Locker;
import dev.kindred.datastore.internal.lock.Strength;
import dev.kindred.datastore.internal.policy.Policy;
import dev.kindred.datastore.internal.query.RepeatableRead;
import dev.kindred.datastore.spi.SqlTransaction;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A transaction of the default mode. It reads through one view, notes in its {@link ReadSet} what must not change, and
 * keeps its writes in a {@link WriteBuffer} until a {@link CommitAttempt}. Nothing but its {@link WaitingLocks} reaches the store before that.
 * {@link StrictTransaction} overrides the hooks.
 */
public sealed class EngineTransaction implements Transaction permits StrictTransaction, FirestoreTransaction {
    final TransactionManager transactions;
    final StoreContext context;
    final Policy policy;
    final boolean readOnly;
    View view;
    final ReadSet reads = new ReadSet();
    final WriteBuffer writes = new WriteBuffer();
    final Cascades cascades = new Cascades(this);
    final KeyWrites puts = new KeyWrites(this, writes, cascades);
    final KeyReads byKey = new KeyReads(this, reads, writes);
    final CachedReads cached;
    final Locker locker;
    final MovingView views = new MovingView(this);
    final Expiry expiry;

    @Nullable
    SqlTransaction sql;

    private @Nullable WaitingLocks locks;
    private Isolation isolation = Isolation.REPEATABLE_READ;

    /** Whether the commit checks the reads even if nothing is written. */
    private boolean checksReads;

    /** What its last attempt to commit met, which counts as a conflict if it ends without another. */
    @Nullable
    Key unresolved;

    private boolean active = true;

    EngineTransaction(TransactionManager transactions, Policy policy, List<Option> options) {
        this.transactions = transactions;
        this.context = transactions.context;
        this.policy = policy;
        this.expiry = policy.seesExpired() ? Expiry.ignored() : new Expiry(byKey::written);
        this.cached = new CachedReads(context, this);
        this.locker = new Locker(context.locks);
        this.readOnly = options.contains(Option.READ_ONLY);
        this.view = context.catalogs.view();
    }

    /** Hears of a query before it runs, and may refuse it. */
    void admit(Query query) {
        policy.admit(query);
        if (query.ancestor() != null) {
            touch(List.of(query.ancestor()));
        }
        policy.requireIndexes(query);
    }

    /** Hears of keys before they are read or written, and may refuse them or move the view on. */
    void touch(Collection<Key> keys) {}

    /** Hears of a read that must give the same when the transaction commits. */
    void guard(RepeatableRead read) {
        reads.queries.add(read);
    }

    /** Hears that the writes are complete, and may refuse them. */
    void admitCommit() {}

    boolean seesOwnWrites() {
        return true;
    }

    @Override
    public Map<Key, Entity> getAll(Collection<Key> keys) {
        return cached.byKey(keys, CacheableRead::get, entity -> entity, rest -> byKey.read(rest, seesOwnWrites()));
    }

    @Override
    public Optional<Entity> get(Key key) {
        List<Key> keys = List.of(key);
        return Optional.ofNullable(cached.mayHave(keys) ? getAll(keys).get(key) : byKey.readOne(keys, seesOwnWrites()));
    }

    @Override
    public void useCache(CacheUse use) {
        cached.use = use;
    }

    @Override
    public Map<Key, Key> locateAll(Collection<Key> ids) {
        return cached.byKey(ids, CacheableRead::locate, Entity::key, byKey::locate);
    }

    @Override
    public Optional<Entity> lock(Key key) {
        cached.leave();
        Optional<Entity> entity = get(key);
        reads.guardLocked(view, List.of(key), changed -> false);
        checksReads = true;
        return entity;
    }

    /** Readies the transaction for a new snapshot. */
    private WaitingLocks locks() {
        prepare();
        cached.leave();
        locks = locks != null ? locks : new WaitingLocks(this);
        return locks;
    }

    @Override
    public Map<Key, Entity> lockAll(Collection<Key> keys, LockRequest request) {
        if (request.refreshes()) {
            keys.forEach(cached::forget);
        }
        return getAll(locks().lock(keys, request));
    }

    @Override
    public List<Entity> lockAll(Query query, LockRequest request) {
        return LockedQuery.run(query, request, this);
    }

    @Override
    public <T> T lockFound(LockRequest request, Function<Predicate<Key>, T> search, Function<T, Collection<Key>> keys) {
        return locks().lockFound(request, search, keys);
    }

    @Override
    public boolean holdsLock(Key key) {
        return locker.hasAskedFor(key, Strength.SHARED);
    }

    @Override
    public void prepareRetry(ConflictException lost, int losses) {
        if (WaitingLocks.isWorthLocking(losses)) {
            locks().lockForRetry(lost, losses);
        }
    }

    @Override
    public Isolation isolation() {
        return isolation;
    }

    @Override
    public void setIsolation(Isolation level) {
        isolation = level;
    }

    @Override
    public ReadGuards guards() {
        return new TransactionGuards(this);
    }

    @Override
    public List<Key> putAll(Collection<Entity> entities) {
        prepareWrite();
        return puts.write(entities, Write.Expectation.NOTHING);
    }

    @Override
    public Key insert(Entity entity) {
        prepareWrite();
        return puts.insert(entity);
    }

    @Override
    public void update(Entity entity) {
        puts.requireExisting(entity.key());
        put(entity);
    }

    @Override
    public void update(Entity entity, long expectedVersion) {
        puts.requireVersion(entity.key(), expectedVersion);
        put(entity);
    }

    @Override
    public void delete(Key key, long expectedVersion) {
        puts.requireVersion(key, expectedVersion);
        delete(key);
    }

    @Override
    public void deleteAll(Collection<Key> keys) {
        prepareDelete(keys).forEach(key -> cascades.deleteWithOwned(key, false));
    }

    @Override
    public void deleteAll(Collection<Key> keys, DeleteOption option) {
        for (Key key : prepareDelete(keys)) {
            switch (option) {
                case KEEP_OWNED -> cascades.delete(key, false);
                case MAPPED -> cascades.deleteWithOwned(key, true);
            }
        }
    }

    @Override
    public void deleteTree(Key key) {
        prepareDelete(List.of(key)).forEach(cascades::deleteTree);
    }

    @Override
    public void deleteWithoutCascade(Collection<Key> keys) {
        prepareDelete(keys).forEach(key -> writes.add(key, null, Write.Expectation.NOTHING));
    }

    private Collection<Key> prepareDelete(Collection<Key> keys) {
        checkWritable();
        keys.forEach(EngineTransaction::complete);
        touch(keys);
        return keys;
    }

    @Override
    public Deletions deletions() {
        puts.finish();
        return cascades.summary();
    }

    @Override
    public Revisions history(Key key) {
        return new AutoCommit(transactions, () -> this).history(key);
    }

    @Override
    public Results run(Query query) {
        prepare();
        return QueryReads.run(this, query);
    }

    @Override
    public long count(Query query) {
        prepare();
        return QueryReads.count(this, query);
    }

    @Override
    public java.sql.Connection connection() {
        checkActive();
        if (sql == null) {
            // The database may make its SQL wait for a transaction that waits for them, which nobody would see.
            locker.releaseUnasked();
            sql = context.catalogs.store().beginSql(true);
            if (readOnly) {
                sql.refuseWrites();
            }
        }
        return sql.connection();
    }

    LocalCatalog localCatalog() {
        return context.localSchemas.of(view.catalog());
    }

    @Override
    public void checkConstraints() {
        puts.finish();
        if (!writes.isEmpty()) {
            newCommit().check(view);
        }
    }

    @Override
    public void commit() {
        checkActive();
        new CommitAttempt(this).commit();
    }

    Optional<ConflictException> tryCommit() {
        checkActive();
        return new CommitAttempt(this).tryCommit();
    }

    boolean needsCommit() {
        return !writes.isEmpty() || checksReads || (isolation == Isolation.SERIALIZABLE && reads.hasMoved());
    }

    Commit newCommit() {
        return new Commit(context, policy, reads, writes.all(), locker);
    }

    @Override
    public void rollback() {
        checkActive();
        close();
    }

    @Override
    public boolean isActive() {
        return active;
    }

    @Override
    public void close() {
        active = false;
        if (unresolved != null) {
            context.usage.conflicted(unresolved);
            unresolved = null;
        }
        try {
            if (sql != null) {
                sql.close();
            }
        } finally {
            try {
                views.close();
            } finally {
                locker.releaseAll();
                if (locks != null) {
                    locks.close();
                }
            }
        }
    }

    void prepare() {
        checkActive();
        cascades.beforeRead();
    }

    private void prepareWrite() {
        checkWritable();
        cascades.beforeWrite();
    }

    void checkWritable() {
        checkActive();
        if (readOnly) {
            throw new IllegalArgumentException(
                    "A read-only transaction cannot write. Begin it without READ_ONLY or SNAPSHOT.");
        }
        cached.leave();
    }

    /** Tells whether a stored entity has expired by now, even if this transaction sees such entities. */
    public Predicate<Entity> expiryTest() {
        Expiry real = new Expiry(key -> null);
        return entity -> real.hasExpired(entity, view);
    }

    /** Whether a transaction that is free to end had better do so. */
    public boolean isLarge() {
        return writes.isLarge();
    }

    void checkActive() {
        context.checkOpen();
        if (!active) {
            throw new IllegalStateException("The transaction has ended. Begin another.");
        }
    }

    static Key complete(Key key) {
        if (!key.isComplete()) {
            throw new IllegalArgumentException(key + " has no id yet, so it names no entity.");
        }
        return key;
    }
}
