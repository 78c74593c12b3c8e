package dev.kindred.datastore.internal.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A store in one table of two binary columns, which is created on first use. */
public final class JdbcStore implements Store {
    private static final int H2_SNAPSHOT_ISOLATION = 6;

    private final DataSource source;
    private final @Nullable HikariDataSource ownPool;
    private final Table table;
    private final SnapshotQuota quota;
    private final CommitGroups groups = new CommitGroups();
    private final @Nullable H2File h2File;

    /** Only for a plain HikariCP pool: another source may tie a connection to the thread that took it. */
    private final @Nullable FinishedSnapshots finished;

    private JdbcStore(DataSource source, @Nullable HikariDataSource ownPool, SnapshotQuota quota, Settings settings) {
        this.source = source;
        this.ownPool = ownPool;
        this.quota = quota;
        this.table = Table.open(source, settings.table());
        this.h2File = table.dialect() == Dialect.H2 ? H2File.of(source, settings.sync()) : null;
        this.finished = source.getClass() == HikariDataSource.class && table.bundling() != Table.Bundling.NONE
                ? new FinishedSnapshots((HikariDataSource) source, ownPool == null)
                : null;
    }

    /** Opens the store through a pool of its own. */
    public static JdbcStore open(String url, Settings settings) {
        HikariDataSource pool = ConnectionPools.open(url, settings);
        try {
            JdbcStore store = new JdbcStore(pool, pool, new SnapshotQuota(pool.getMaximumPoolSize()), settings);
            if (store.table.bundling() == Table.Bundling.BLOCK && !url.contains("useServerPrepStmts=false")) {
                ConnectionPools.prepareOnServer(pool);
            }
            return store;
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    /** Opens the store through the application's data source, which stays open when the store closes. */
    public static JdbcStore open(DataSource source, Settings settings) {
        return new JdbcStore(source, null, ConnectionPools.quotaOf(source, settings), settings);
    }

    /** The database's URL, as its driver gives it. */
    public String url() {
        return table.url();
    }

    @Override
    public Snapshot snapshot() {
        return snapshotOn(() -> lease(H2_SNAPSHOT_ISOLATION, quota.take()));
    }

    @Override
    public Snapshot briefSnapshot() {
        return snapshotOn(() -> briefLease(H2_SNAPSHOT_ISOLATION));
    }

    private Snapshot snapshotOn(Supplier<Lease> lease) {
        return new JdbcSnapshot(table, lease, finished != null ? finished::add : Lease::close);
    }

    private Lease briefLease(int isolationOnH2) {
        quota.checkRoomForBriefWork();
        return lease(isolationOnH2, () -> {});
    }

    private Lease lease(int isolationOnH2, Runnable afterReturn) {
        Lease recent = finished == null ? null : finished.poll();
        return recent != null
                ? recent.passTo(afterReturn)
                : Lease.take(
                        source,
                        ownPool != null,
                        table.dialect(),
                        table.dialect() == Dialect.H2 ? isolationOnH2 : Lease.ANY_ISOLATION,
                        afterReturn);
    }

    @Override
    public boolean commit(Batch batch) {
        return groups.commit(batch, () -> {}, all -> send(all, null));
    }

    @Override
    public boolean commitAfter(Snapshot read, Batch batch) {
        if (table.dialect() != Dialect.H2 && read instanceof JdbcSnapshot snapshot) {
            try (snapshot) {
                return groups.commit(batch, snapshot::close, all -> send(all, snapshot));
            }
        }
        return Store.super.commitAfter(read, batch);
    }

    /** Commits on the connection of a snapshot that this thread is done with, if that still has one. */
    private boolean send(Batch batch, @Nullable JdbcSnapshot snapshot) {
        List<Sql> script = CommitScript.of(batch, table);
        Lease handed = null;
        if (snapshot != null) {
            handed = snapshot.handOver();
            snapshot.close();
        }
        boolean commitSent = false;
        boolean committed = false;
        try (Lease lease = handed != null ? handed : briefLease(Connection.TRANSACTION_READ_COMMITTED)) {
            List<Sql> statements = table.commitPreamble(lease.state());
            statements.addAll(script);
            statements.add(table.dialect().end("COMMIT"));
            List<Sql> trips = table.commitTrips(statements);
            lease.run(trips.subList(0, trips.size() - 1), row -> {});
            commitSent = true;
            lease.run(trips.subList(trips.size() - 1, trips.size()), row -> {});
            lease.markCommitted();
            committed = true;
            if (h2File != null) {
                h2File.flush(lease.connection());
            }
            return true;
        } catch (SQLException e) {
            if (!committed && table.dialect().isRejection(e)) {
                return false;
            }
            if (committed || (commitSent && !table.dialect().isRefusal(e))) {
                throw unknownOutcome(e);
            }
            throw new StoreException("Nothing was committed to table " + table.name() + ": " + e.getMessage(), e);
        }
    }

    static UnknownOutcomeException unknownOutcome(Throwable cause) {
        return new UnknownOutcomeException(
                "The commit may or may not have been applied (" + cause.getMessage()
                        + "). Read the data before you repeat it.",
                cause);
    }

    @Override
    public void close() {
        if (finished != null) {
            finished.close();
        }
        if (ownPool != null) {
            ownPool.close();
        }
    }
}
