package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.ReadGuards;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a mapper may see and change of the reads that a transaction's commit will check. */
final class TransactionGuards implements ReadGuards {
    private final EngineTransaction transaction;

    TransactionGuards(EngineTransaction transaction) {
        this.transaction = transaction;
    }

    @Override
    public Optional<Entity> getStored(Key key) {
        transaction.checkActive();
        return Optional.ofNullable(transaction
                        .reads
                        .lookUp(transaction.view, List.of(EngineTransaction.complete(key)))
                        .get(0))
                .map(stored -> transaction.localCatalog().shown(stored.entity(transaction.view)));
    }

    @Override
    public boolean hasMissedChange(Key key, Function<Entity, @Nullable Object> part) {
        return transaction.reads.isSuperseded(key)
                && transaction
                        .reads
                        .superseded(transaction.view, key)
                        .flatMap(read -> getStored(key)
                                .filter(now -> Objects.equals(
                                        part.apply(transaction.localCatalog().shown(read)), part.apply(now))))
                        .isEmpty();
    }

    @Override
    public void forget(Key key) {
        transaction.cached.forget(key);
        transaction.reads.forget(key);
    }

    @Override
    public Runnable revocably(Runnable work) {
        Runnable revoke = transaction.reads.queries.revocably(work);
        return () -> {
            // A scan whose guard is gone must not serve a later query.
            transaction.views.resumedScans().clear();
            revoke.run();
        };
    }

    @Override
    public Optional<ConflictException> tryCommit() {
        return transaction.tryCommit();
    }
}
