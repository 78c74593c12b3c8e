package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.ReadGuards;
import dev.kindred.datastore.internal.commit.Commit;
import dev.kindred.datastore.internal.commit.Write;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.spi.SqlTransaction;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One attempt to commit a transaction: completes its writes, runs their {@link Commit}, and says what a failure means. */
final class CommitAttempt {
    private final EngineTransaction transaction;

    /** Set when a failure has taken the application's SQL with it, so that no other attempt may follow. */
    private boolean sqlHasEnded;

    CommitAttempt(EngineTransaction transaction) {
        this.transaction = transaction;
    }

    /** Ends the transaction whether or not it succeeds. */
    void commit() {
        try {
            commitWrites(false);
        } finally {
            transaction.close();
        }
    }

    /** As {@link ReadGuards#tryCommit}. */
    Optional<ConflictException> tryCommit() {
        try {
            transaction.puts.finish();
            transaction.views.spareFromCommit();
            commitWrites(true);
        } catch (ConflictException e) {
            transaction.unresolved = e.key();
            if (sqlHasEnded) {
                transaction.close();
                throw e;
            }
            transaction.views.moveOn(() -> {});
            return Optional.of(e);
        } catch (RuntimeException | Error e) {
            transaction.close();
            throw e;
        }
        transaction.close();
        return Optional.empty();
    }

    private void commitWrites(boolean mayGoOn) {
        StoreContext context = transaction.context;
        transaction.unresolved = null;
        try {
            transaction.cached.checkNotStale();
            transaction.puts.finish();
            transaction.admitCommit();
            if (transaction.needsCommit()) {
                Commit commit = transaction.newCommit();
                if (mayGoOn) {
                    commit.keepLocks();
                }
                context.cache.around(() -> transaction.writes.all().stream().map(Write::key), () -> run(commit));
                context.usage.committed();
                commit.reclaim();
            } else {
                transaction.locker.requirePredecessors();
                transaction.locker.requireHeld(null);
            }
            if (transaction.sql != null) {
                transaction.sql.commit();
            }
        } catch (ConflictException e) {
            ConflictException whole = mayGoOn ? withFootprint(transaction, e.key()) : conflict(transaction, e.key());
            whole.setStackTrace(e.getStackTrace());
            throw whole;
        }
    }

    private void run(Commit commit) {
        try {
            if (transaction.sql != null) {
                commit.join(transaction.sql);
            }
            commit.run(transaction.view);
        } catch (ConflictException e) {
            sqlHasEnded = commit.hasEndedSql();
            throw e;
        } catch (SqlTransaction.RolledBack e) {
            sqlHasEnded = true;
            throw transaction.writes.all().stream()
                    .findFirst()
                    .<RuntimeException>map(write -> new ConflictException(write.key()))
                    .orElse(e);
        } catch (ConstraintException e) {
            sqlHasEnded = commit.hasEndedSql();
            // A referrer that the snapshot did not have goes the same way when the work is run again.
            throw transaction.cascades.hasSwept(e.referrer()) ? new ConflictException(e.key()) : e;
        }
    }

    /** Counts a conflict, and gives its exception. */
    static ConflictException conflict(EngineTransaction transaction, Key key) {
        transaction.context.usage.conflicted(key);
        return withFootprint(transaction, key);
    }

    private static ConflictException withFootprint(EngineTransaction transaction, Key key) {
        Set<Key> read = transaction.reads.footprint(transaction.view.catalog()).collect(Collectors.toSet());
        Set<Key> written = transaction.writes.all().stream()
                .filter(write -> write.expectation() == Write.Expectation.NOTHING)
                .map(Write::key)
                .collect(Collectors.toSet());
        return new ConflictException(key, new ConflictException.Footprint(read, written));
    }
}
