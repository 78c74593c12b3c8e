package dev.kindred.internal.evolution;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Transaction;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * The entity that says how far a move has come, and what the catalog held before it. Each step of a move reads it, so a
 * process that takes the move over stops the one before it.
 */
final class MoveCheckpoint {
    static final String KIND = "_Move";

    /** Its name is a part of the stored format. */
    private static final Key KEY = Key.of(KIND, "journal");

    enum Phase {
        /** Each entity that changes is copied in its new form. Nothing else has been touched. */
        COPYING,
        DELETING,
        WRITING,
        CLEANING
    }

    private final Datastore datastore;
    private final Entity claimed;
    private Phase phase;

    private MoveCheckpoint(Datastore datastore, Entity claimed) {
        this.datastore = datastore;
        this.claimed = claimed;
        this.phase = Phase.valueOf(claimed.require("phase", String.class));
    }

    static boolean exists(Datastore datastore) {
        return datastore.get(KEY).isPresent();
    }

    /**
     * Takes over the move that is under way, or starts one.
     *
     * @param goal tells the mapping that the data moves to from any other
     */
    static MoveCheckpoint claim(Datastore datastore, String goal) {
        List<EmbeddedEntity> before =
                datastore.kinds().stream().map(KindSchema::toEmbedded).toList();
        return new MoveCheckpoint(datastore, datastore.transact(transaction -> {
            Entity checkpoint = transaction
                    .get(KEY)
                    .orElseGet(() -> Entity.builder(KEY)
                            .setUnindexed("phase", Phase.COPYING.name())
                            .setUnindexed("before", before)
                            .build());
            if (!Phase.COPYING.name().equals(checkpoint.getString("phase"))
                    && !goal.equals(checkpoint.getString("goal"))) {
                throw new DatastoreException(
                        "A move to other classes did not finish. Run it again with those classes first.");
            }
            Entity taken = checkpoint.toBuilder()
                    .setUnindexed("goal", goal)
                    .setUnindexed("mover", UUID.randomUUID())
                    .build();
            transaction.put(taken);
            return taken;
        }));
    }

    List<KindSchema> before() {
        return claimed.getList("before", EmbeddedEntity.class).stream()
                .map(KindSchema::fromEmbedded)
                .toList();
    }

    Phase phase() {
        return phase;
    }

    /** Runs work in a transaction that commits only while the move is this process's. */
    void step(Consumer<Transaction> work) {
        datastore.runInTransaction(
                transaction -> {
                    Object mover = transaction
                            .lock(KEY)
                            .map(checkpoint -> checkpoint.get("mover"))
                            .orElse(null);
                    if (!Objects.equals(mover, claimed.get("mover"))) {
                        throw new DatastoreException(
                                "Another process has taken over moving the data. Start this one when that has finished.");
                    }
                    work.accept(transaction);
                },
                Transaction.Option.CROSS_GROUP);
    }

    void enter(Phase next) {
        step(transaction -> transaction.put(claimed.with("phase", next.name())));
        phase = next;
    }

    void close() {
        step(transaction -> transaction.delete(KEY));
    }
}
