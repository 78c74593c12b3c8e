package dev.kindred.appengine.services.internal.queue;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** The names that applications have given to tasks. One stays taken after its task has run, as on App Engine. */
final class TaskNames {
    private static final String KIND = "_TaskName";
    private static final String GROUP = "_TaskNameGroup";
    private static final String EXPIRES = "expires";
    private static final Duration KEPT = Duration.ofDays(9);

    /** Few enough to keep strict mode's rows for groups few, and enough to keep conflicts rare. */
    private static final int GROUPS = 256;

    private final Datastore datastore;
    private volatile boolean declared;

    TaskNames(Datastore datastore) {
        this.datastore = datastore;
    }

    /** Stores a task unless its name is taken, and tells whether it did. */
    boolean add(Entity task) {
        if (!declared) {
            datastore.declare(List.of(KindSchema.of(KIND).expiringAt(EXPIRES)));
            declared = true;
        }
        // A task that keeps failing outlives its name.
        if (datastore.get(task.key()).isPresent()) {
            return false;
        }
        String name = task.key().root().name() + "/" + task.key().name();
        Key key = Key.of(GROUP, 1L + Math.floorMod(name.hashCode(), GROUPS)).child(KIND, name);
        Instant expires =
                Collections.max(List.of(Instant.now(), Backlog.dueOf(task))).plus(KEPT);
        return datastore.transact(transaction -> {
            if (transaction.get(key).isPresent()) {
                return false;
            }
            transaction.put(Entity.builder(key).set(EXPIRES, expires).build());
            transaction.attach(task);
            return true;
        });
    }
}
