package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.DeleteOption;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Revisions;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.context.StoreContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs each operation in the ambient transaction, or else in one of its own, which is run again after a conflict. */
public class AutoCommit implements Operations {
    final StoreContext context;
    private final TransactionManager transactions;
    private final Supplier<@Nullable Transaction> ambient;

    public AutoCommit(TransactionManager transactions, Supplier<@Nullable Transaction> ambient) {
        this.context = transactions.context;
        this.transactions = transactions;
        this.ambient = ambient;
    }

    public Transaction begin(Transaction.Option... options) {
        return transactions.begin(List.of(options));
    }

    public <T extends @Nullable Object> T transact(Function<Transaction, T> work, Transaction.Option... options) {
        return retrying(work, () -> begin(options));
    }

    private <T> T call(Function<Transaction, T> work, Transaction.Option... options) {
        return retrying(work, () -> beginCall(options));
    }

    private EngineTransaction beginCall(Transaction.Option... options) {
        EngineTransaction transaction = transactions.beginCall(List.of(options));
        transaction.useCache(CacheUse.USE);
        return transaction;
    }

    private void callToWrite(Consumer<Transaction> work) {
        call(transaction -> {
            work.accept(transaction);
            return true;
        });
    }

    private <T extends @Nullable Object> T retrying(Function<Transaction, T> work, Supplier<Transaction> begin) {
        Transaction joined = ambient.get();
        if (joined != null) {
            return work.apply(joined);
        }
        List<ConflictException> lost = new ArrayList<>(0);
        return transactions.retrying(() -> {
            try (Transaction transaction = begin.get()) {
                if (!lost.isEmpty()) {
                    transaction.prepareRetry(lost.get(lost.size() - 1), lost.size());
                }
                T result = work.apply(transaction);
                // The work may have ended the transaction itself.
                if (transaction.isActive()) {
                    transaction.commit();
                }
                return result;
            } catch (ConflictException e) {
                lost.replaceAll(earlier -> e);
                lost.add(e);
                throw e;
            }
        });
    }

    @Override
    public Map<Key, Entity> getAll(Collection<Key> keys) {
        return call(transaction -> transaction.getAll(keys));
    }

    @Override
    public Map<Key, Key> locateAll(Collection<Key> ids) {
        return call(transaction -> transaction.locateAll(ids));
    }

    @Override
    public List<Key> putAll(Collection<Entity> entities) {
        return call(transaction -> transaction.putAll(entities));
    }

    @Override
    public Key insert(Entity entity) {
        return call(transaction -> transaction.insert(entity));
    }

    @Override
    public void update(Entity entity) {
        callToWrite(transaction -> transaction.update(entity));
    }

    @Override
    public void update(Entity entity, long expectedVersion) {
        callToWrite(transaction -> transaction.update(entity, expectedVersion));
    }

    @Override
    public void deleteAll(Collection<Key> keys) {
        callToWrite(transaction -> transaction.deleteAll(keys));
    }

    @Override
    public void deleteAll(Collection<Key> keys, DeleteOption option) {
        callToWrite(transaction -> transaction.deleteAll(keys, option));
    }

    @Override
    public void delete(Key key, long expectedVersion) {
        callToWrite(transaction -> transaction.delete(key, expectedVersion));
    }

    @Override
    public void deleteWithoutCascade(Collection<Key> keys) {
        callToWrite(transaction -> transaction.deleteWithoutCascade(keys));
    }

    @Override
    public void deleteTree(Key key) {
        callToWrite(transaction -> transaction.deleteTree(key));
    }

    @Override
    public Revisions history(Key key) {
        context.checkOpen();
        return new StoredRevisions(this, EngineTransaction.complete(key));
    }

    @Override
    public Results run(Query query) {
        Transaction joined = ambient.get();
        return joined != null
                ? joined.run(query)
                : QueryReads.runAndEnd(beginCall(Transaction.Option.READ_ONLY), query);
    }

    @Override
    public long count(Query query) {
        return call(transaction -> transaction.count(query), Transaction.Option.READ_ONLY);
    }

    public List<String> namespaces() {
        context.checkOpen();
        Set<String> names = new TreeSet<>();
        if (ambient.get() instanceof EngineTransaction joined) {
            names.addAll(joined.view.exactCatalog().namespaces().keySet());
            joined.writes.all().forEach(write -> names.add(write.key().namespace()));
        } else {
            names.addAll(context.catalogs.refresh().namespaces().keySet());
        }
        return List.copyOf(names);
    }
}
