package dev.kindred.internal.work;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ReadGuards;
import dev.kindred.datastore.Transaction;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A transaction as one tenant sees it. */
final class TenantTransaction extends TenantOperations implements Transaction, ReadGuards {
    private final Transaction whole;

    private TenantTransaction(Transaction whole, Tenant tenant) {
        super(whole, tenant);
        this.whole = whole;
    }

    static Transaction of(Transaction whole, @Nullable Tenant tenant) {
        return tenant == null ? whole : new TenantTransaction(whole, tenant);
    }

    @Override
    public void commit() {
        whole.commit();
    }

    @Override
    public void rollback() {
        whole.rollback();
    }

    @Override
    public boolean isActive() {
        return whole.isActive();
    }

    @Override
    public java.sql.Connection connection() {
        return whole.connection();
    }

    @Override
    public void checkConstraints() {
        whole.checkConstraints();
    }

    @Override
    public Deletions deletions() {
        Deletions deletions = whole.deletions();
        return new Deletions(
                deletions.deleted().stream().map(tenant::shown).toList(),
                deletions.referrers().stream().map(tenant::shown).toList());
    }

    @Override
    public Optional<Entity> lock(Key key) {
        return whole.lock(tenant.require(key)).map(tenant::shown);
    }

    @Override
    public Map<Key, Entity> lockAll(Collection<Key> keys, LockRequest request) {
        // No tenant may make another wait.
        return shown(whole.lockAll(
                reachable(keys).stream()
                        .filter(key -> tenant instanceof NamespaceTenant
                                || whole.guards()
                                        .getStored(key)
                                        .filter(entity -> tenant.shown(entity) == null)
                                        .isEmpty())
                        .toList(),
                request));
    }

    @Override
    public List<Entity> lockAll(Query query, LockRequest request) {
        return whole.lockAll(tenant.stored(query), request).stream()
                .map(result -> shown(result, query))
                .toList();
    }

    @Override
    public <T> T lockFound(LockRequest request, Function<Predicate<Key>, T> search, Function<T, Collection<Key>> keys) {
        return whole.lockFound(
                request,
                eligible -> search.apply(key -> eligible.test(tenant.require(key))),
                keys.andThen(this::reachable));
    }

    @Override
    public boolean holdsLock(Key key) {
        Key stored = tenant.stored(key);
        return stored != null && whole.holdsLock(stored);
    }

    @Override
    public void prepareRetry(ConflictException lost, int losses) {
        whole.prepareRetry(lost, losses);
    }

    @Override
    public Isolation isolation() {
        return whole.isolation();
    }

    @Override
    public void setIsolation(Isolation level) {
        whole.setIsolation(level);
    }

    @Override
    public ReadGuards guards() {
        return this;
    }

    @Override
    public Optional<Entity> getStored(Key key) {
        return whole.guards().getStored(tenant.require(key)).map(tenant::shown);
    }

    @Override
    public boolean hasMissedChange(Key key, Function<Entity, @Nullable Object> part) {
        return whole.guards().hasMissedChange(tenant.require(key), entity -> {
            Entity shown = tenant.shown(entity);
            return shown == null ? null : part.apply(shown);
        });
    }

    @Override
    public void forget(Key key) {
        whole.guards().forget(tenant.require(key));
    }

    @Override
    public Runnable revocably(Runnable reads) {
        return whole.guards().revocably(reads);
    }

    @Override
    public Optional<ConflictException> tryCommit() {
        return whole.guards().tryCommit();
    }

    @Override
    public void useCache(CacheUse use) {
        whole.useCache(use);
    }

    @Override
    public void close() {
        whole.close();
    }
}
