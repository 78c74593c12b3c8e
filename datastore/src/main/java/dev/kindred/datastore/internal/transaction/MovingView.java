package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.Results;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.datastore.internal.lock.Locker;
import dev.kindred.datastore.internal.query.ResumedScans;
import dev.kindred.datastore.internal.query.TemporaryIndexes;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The snapshots of a transaction that takes locks. One that it has left stays open as long as something may read it. */
final class MovingView {
    private final EngineTransaction transaction;
    private List<View> retired = Collections.emptyList();
    private @Nullable Readers readers;
    private @Nullable TemporaryIndexes temporaryIndexes;
    private @Nullable ResumedScans resumed;

    /** The queries that are reading one view. */
    private static final class Readers {
        int open;

        @Nullable
        Runnable afterLast;
    }

    MovingView(EngineTransaction transaction) {
        this.transaction = transaction;
    }

    /** Those of an earlier view may still be read, and are left to the garbage collector. */
    TemporaryIndexes temporaryIndexes() {
        if (temporaryIndexes == null || !temporaryIndexes.isOf(transaction.view)) {
            temporaryIndexes = new TemporaryIndexes(transaction.view);
        }
        return temporaryIndexes;
    }

    ResumedScans resumedScans() {
        resumed = resumed != null ? resumed : new ResumedScans();
        return resumed;
    }

    /** Counts a query as reading the present view until it is closed. */
    Results open(Function<Runnable, Results> query) {
        Readers counted = readers != null ? readers : new Readers();
        readers = counted;
        Results results = query.apply(() -> {
            if (--counted.open == 0 && counted.afterLast != null) {
                counted.afterLast.run();
            }
        });
        counted.open++;
        return results;
    }

    /** Gives up the present view, runs a wait, which thus holds no connection, and takes a view of all that is committed by then. */
    void moveOn(Runnable wait) {
        View old = transaction.view;

        if (transaction.reads.leave(old, isRead())) {
            retire(old);
        } else if (readers != null && isRead()) {
            retire(old);
            readers.afterLast = () -> {
                old.close();
                retired.remove(old);
            };
        } else {
            old.close();
        }
        readers = null;
        try {
            wait.run();
        } finally {
            Locker locker = transaction.locker;
            Catalogs catalogs = transaction.context.catalogs;
            transaction.view =
                    locker.hasPendingPredecessors() ? catalogs.viewAfter(locker::awaitPredecessors) : catalogs.view();
        }
    }

    /** A commit closes the present view, which must then not be one that has to outlast a conflict. */
    void spareFromCommit() {
        if (transaction.reads.needsSnapshot(isRead())) {
            moveOn(() -> {});
        }
    }

    /** Keeps a view that has been left open until the transaction ends. */
    void retire(View left) {
        retired = Mutable.list(retired);
        retired.add(left);
    }

    View resumeLast() {
        return retired.remove(retired.size() - 1);
    }

    boolean isRead() {
        return readers != null && readers.open > 0;
    }

    void close() {
        if (resumed != null) {
            resumed.clear();
        }
        if (temporaryIndexes != null) {
            temporaryIndexes.close();
        }
        retired.forEach(View::close);
        transaction.view.close();
    }
}
