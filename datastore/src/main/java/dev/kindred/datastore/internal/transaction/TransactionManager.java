package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.policy.Policy;
import dev.kindred.datastore.internal.schema.IndexDemand;
import dev.kindred.datastore.internal.schema.TypeCheck;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Begins the transactions of one open store. */
public final class TransactionManager {
    final StoreContext context;
    final IndexDemand demand;
    final TypeCheck types;

    /** @param demand hears of the indexes that queries lack */
    public TransactionManager(StoreContext context, IndexDemand demand) {
        this.context = context;
        this.demand = demand;
        this.types = new TypeCheck(context);
    }

    /** A transaction that the caller asked for. */
    EngineTransaction begin(List<Transaction.Option> options) {
        if (options.contains(Transaction.Option.SNAPSHOT)) {
            return beginCall(List.of(Transaction.Option.READ_ONLY));
        }
        context.checkOpen();
        if (context.policy.mode() == Mode.FIRESTORE) {
            return new FirestoreTransaction(this, options);
        }
        EngineTransaction transaction =
                context.policy.hasGroupTransactions() ? new StrictTransaction(this, options) : beginCall(options);
        transaction.setIsolation(context.settings.isolation());
        return transaction;
    }

    /** The transaction of a single call, or of a file's batch, which even strict mode lets span any entity groups. */
    public EngineTransaction beginCall(List<Transaction.Option> options) {
        context.checkOpen();
        return new EngineTransaction(this, context.policy, options);
    }

    /** A transaction of the datastore's own. */
    public EngineTransaction begin(Policy policy) {
        context.checkOpen();
        return new EngineTransaction(this, policy, List.of());
    }

    /** Runs work again after a conflict, as often as the settings allow. */
    public <T extends @Nullable Object> T retrying(Supplier<T> work) {
        return Retry.onConflict(context.settings.attempts(), ConflictException.class::isInstance, work);
    }
}
