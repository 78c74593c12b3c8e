package dev.kindred.datastore.patterns;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Transaction;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** A pattern's reads and writes in a transaction. It sees earlier edits there, which a strict transaction does not. */
final class Edit {
    private static final Map<Transaction, Map<Key, Optional<Entity>>> UNSEEN =
            Collections.synchronizedMap(new WeakHashMap<>());

    final Transaction transaction;
    private final Map<Key, Optional<Entity>> written;

    private Edit(Transaction transaction, Mode mode) {
        this.transaction = transaction;
        this.written =
                mode.seesOwnWrites() ? new HashMap<>() : UNSEEN.computeIfAbsent(transaction, unused -> new HashMap<>());
    }

    /** Runs work in the datastore's transaction, or else in one of its own. */
    static <T> T call(Datastore datastore, Function<Edit, T> work, Transaction.Option... options) {
        Mode mode = datastore.settings().mode();
        return datastore.transact(
                transaction -> {
                    // The patterns rely on their reads by key and by ancestor being guarded.
                    Isolation level = transaction.isolation();
                    transaction.setIsolation(level == Isolation.READ_COMMITTED ? Isolation.REPEATABLE_READ : level);
                    try {
                        return work.apply(new Edit(transaction, mode));
                    } finally {
                        transaction.setIsolation(level);
                    }
                },
                options);
    }

    static void run(Datastore datastore, Consumer<Edit> work) {
        call(
                datastore,
                edit -> {
                    work.accept(edit);
                    return true;
                },
                Transaction.Option.CROSS_GROUP);
    }

    /** The declaration by which every writer deletes entities like this one with their parents. */
    static KindSchema owned(Key key) {
        return KindSchema.of(key.kind()).ownedBy(requireNonNull(key.parent()).kind());
    }

    Optional<Entity> get(Key key) {
        return written.containsKey(key) ? written.get(key) : transaction.get(key);
    }

    void put(Entity entity) {
        transaction.put(entity);
        written.put(entity.key(), Optional.of(entity));
    }

    void delete(Key key) {
        transaction.delete(key);
        written.put(key, Optional.empty());
    }
}
