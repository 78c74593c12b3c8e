package dev.kindred.internal.work;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Transaction;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A transaction as one tenant sees it. */
final class TenantTransaction extends TenantOperations implements Transaction {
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
        return new Deletions(deletions.deleted().stream().map(tenant::shown).toList(), deletions.cleared());
    }

    @Override
    public Optional<Entity> lock(Key key) {
        return whole.lock(tenant.require(key)).map(tenant::shown);
    }

    @Override
    public Optional<Entity> lockExclusively(Key key) {
        return whole.lockExclusively(tenant.require(key)).map(tenant::shown);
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
