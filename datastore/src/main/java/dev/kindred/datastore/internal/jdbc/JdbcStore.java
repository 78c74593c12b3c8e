package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.jdbc.Dialect.Purpose;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.ReadAhead;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.SqlTransaction;
import dev.kindred.datastore.spi.Store;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A store in one table of two binary columns, which is created on first use. A snapshot is one database transaction
 * that only reads. A commit is another, which checks its conditions under row locks, and in most cases is one round trip.
 */
public final class JdbcStore implements Store {
    private final Table table;
    private final BorrowedConnection.Pool pool;
    private final SnapshotQuota quota;
    private final GroupCommit groups = new GroupCommit();

    private JdbcStore(DataSource source, @Nullable OwnPool ownPool, SnapshotQuota quota, Settings settings) {
        this.quota = quota;
        this.table = Table.open(source, settings);
        this.pool = new BorrowedConnection.Pool(source, ownPool, table.dialect(), settings.networkTimeout());
    }

    /** Opens the store through a pool of its own. */
    public static JdbcStore open(String url, Settings settings) {
        OwnPool pool = ConnectionPools.open(url, settings);
        try {
            return new JdbcStore(pool, pool, new SnapshotQuota(pool.getMaximumPoolSize()), settings);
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
        return snapshotOn(() -> borrow(Purpose.SNAPSHOT, quota.take()));
    }

    @Override
    public Snapshot briefSnapshot() {
        return snapshotOn(() -> borrowBriefly(Purpose.SNAPSHOT));
    }

    @Override
    public List<List<Row>> readOnce(List<Range> ranges) {
        try (JdbcSnapshot snapshot = snapshotOn(() -> borrowBriefly(Purpose.SNAPSHOT))) {
            return snapshot.scanLast(ranges);
        }
    }

    @Override
    public Answer readOnce(List<Range> ranges, Consumer<ReadAhead> hints) {
        Answer answer;
        try (JdbcSnapshot snapshot = snapshotOn(() -> borrowBriefly(Purpose.SNAPSHOT))) {
            Optional.ofNullable(snapshot.readAhead()).ifPresent(hints);
            answer = snapshot.scanLastAhead(ranges);
        }
        return answer != null ? answer : Store.super.readOnce(ranges, hints);
    }

    @Override
    public boolean heedsPlacements() {
        LoneStatements lone = table.dialect().loneStatements();
        return lone != null && lone.canPlace();
    }

    @Override
    public boolean suitsJournal() {
        return table.dialect().suitsJournal();
    }

    @Override
    public Optional<DataSource> dataSource() {
        return Optional.of(pool.source());
    }

    @Override
    public SqlTransaction beginSql(boolean besideSnapshot) {
        return new JoinedTransaction(
                table, borrow(Purpose.APPLICATION, besideSnapshot ? quota.takeWithSpare() : quota.take()));
    }

    private JdbcSnapshot snapshotOn(Supplier<BorrowedConnection> connection) {
        return new JdbcSnapshot(table, connection);
    }

    private BorrowedConnection borrowBriefly(Purpose purpose) {
        quota.checkRoomForBriefWork();
        return borrow(purpose, () -> {});
    }

    private BorrowedConnection borrow(Purpose purpose, Runnable afterReturn) {
        return BorrowedConnection.take(pool, purpose, afterReturn);
    }

    @Override
    public boolean commit(Batch batch) {
        return commit(batch, null);
    }

    @Override
    public boolean commitAfter(Snapshot read, Batch batch) {
        if (table.dialect().isRemote() && read instanceof JdbcSnapshot snapshot) {
            try (snapshot) {
                return commit(batch, snapshot);
            }
        }
        return Store.super.commitAfter(read, batch);
    }

    /** A commit with a deadline joins no group, whose leader would not keep to it. */
    private boolean commit(Batch batch, @Nullable JdbcSnapshot snapshot) {
        if (batch.joined() instanceof JoinedTransaction joined) {
            if (snapshot != null) {
                snapshot.close();
            }
            return joined.commit(batch);
        }
        return Deadline.current() != null
                ? send(batch, snapshot)
                : groups.commit(batch, snapshot == null ? () -> {} : snapshot::close, all -> send(all, snapshot));
    }

    /** Commits on the connection of a snapshot that this thread is done with, if that still has one. */
    private boolean send(Batch batch, @Nullable JdbcSnapshot snapshot) {

        BorrowedConnection handed = null;
        if (snapshot != null) {
            handed = snapshot.handOver();
            snapshot.close();
        }
        try (BorrowedConnection connection = handed != null ? handed : borrowBriefly(Purpose.COMMIT)) {
            if (!connection.commitAlone(table.name(), batch)) {
                connection.commit(CommitScript.of(batch, table), !batch.isMergeable());
            }
            return true;
        } catch (SQLException e) {
            if (table.dialect().isRejection(e)) {
                return false;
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

        if (pool.own() != null) {
            pool.own().close();
        }
    }
}
