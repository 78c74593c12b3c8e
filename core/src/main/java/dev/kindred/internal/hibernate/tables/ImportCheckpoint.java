package dev.kindred.internal.hibernate.tables;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Transaction;
import jakarta.persistence.PersistenceException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** The entity that says which tables an import has finished, and whose import it is. Each commit of the import reads it, so a process that takes the import over stops the one before it. */
final class ImportCheckpoint {
    static final String KIND = "_Import";

    private static final Key KEY = Key.of(KIND, "checkpoint");

    /** The catalog speaks for all namespaces, so each tenant has its own record of an import that has ended. */
    private static final Key DONE = Key.of(KIND, "done");

    /** Commits that write the checkpoint conflict with each other, so few do. */
    private static final long NANOS_BETWEEN_BEATS = TimeUnit.SECONDS.toNanos(5);

    private final Datastore datastore;
    private final String namespace;
    private volatile long lastBeat = System.nanoTime();
    private final UUID importer = UUID.randomUUID();
    private final Set<String> finished = Collections.synchronizedSet(new TreeSet<>());

    /** Another process goes on with the import. */
    static final class TakenOver extends PersistenceException {
        private static final long serialVersionUID = 1;

        TakenOver() {
            super("Another process has taken the import over. Start this one when that has finished.");
        }
    }

    /** Takes over the import that is under way, or starts one. */
    ImportCheckpoint(Datastore datastore, String namespace) {
        this.datastore = datastore;
        this.namespace = namespace;
        datastore.runInTransaction(transaction -> {
            finished.clear();
            transaction.get(KEY).ifPresent(earlier -> {
                if (earlier.get("namespace") instanceof String other
                        && !other.equals(namespace)
                        && ImportState.isUnderWay(datastore)) {
                    throw new PersistenceException(
                            "The import of the tenant '" + other + "' has not finished. Run that again first.");
                }
                finished.addAll(earlier.getList("finished", String.class));
            });
            write(transaction);
        });
    }

    static boolean isTenantImported(Datastore datastore, String namespace) {
        return datastore.get(DONE.inNamespace(namespace)).isPresent() && !ImportState.isUnderWay(datastore);
    }

    void noteTenantImported() {
        datastore.runInTransaction(transaction -> {
            guard(transaction);
            transaction.put(Entity.builder(DONE.inNamespace(namespace)).build());
        });
    }

    /** Changes every few seconds of an import; 0 if there is none. */
    static long pulseIn(Datastore datastore) {
        return datastore.get(KEY).map(Entity::version).orElse(0L);
    }

    /** Has a transaction commit only while the import is this process's. */
    void guard(Transaction transaction) {
        if (!importer.equals(transaction
                .get(KEY)
                .map(checkpoint -> checkpoint.get("importer"))
                .orElse(null))) {
            throw new TakenOver();
        }
        if (System.nanoTime() - lastBeat > NANOS_BETWEEN_BEATS) {
            lastBeat = System.nanoTime();
            write(transaction);
        }
    }

    private void write(Transaction transaction) {
        transaction.put(Entity.builder(KEY)
                .setUnindexed("importer", importer)
                .setUnindexed("namespace", namespace)
                .setUnindexed("finished", List.copyOf(finished))
                .build());
    }

    /** Shows others that the import goes on. */
    void beat() {
        datastore.runInTransaction(transaction -> {
            guard(transaction);
            write(transaction);
        });
    }

    boolean hasFinished(String table) {
        return finished.contains(table);
    }

    void finish(String table) {
        finished.add(table);
        beat();
    }

    void startOver() {
        finished.clear();
        beat();
    }

    void delete() {
        datastore.runInTransaction(transaction -> {
            guard(transaction);
            transaction.delete(KEY);
        });
    }
}
