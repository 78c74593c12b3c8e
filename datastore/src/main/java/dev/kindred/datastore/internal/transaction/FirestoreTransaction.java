package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.Isolation;
import java.util.List;

/** A transaction as Firestore in Datastore mode runs it: serializable, over any entities, and blind to its own writes. */
final class FirestoreTransaction extends EngineTransaction {
    FirestoreTransaction(TransactionManager transactions, List<Option> options) {
        super(transactions, transactions.context.policy, options);
        setIsolation(Isolation.SERIALIZABLE);
    }

    @Override
    boolean seesOwnWrites() {
        return false;
    }
}
