package dev.kindred.datastore.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.jdbc.Dialect.Origin;
import dev.kindred.datastore.internal.jdbc.Dialect.Purpose;
import dev.kindred.datastore.spi.Batch;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A connection that is out of its pool. Closing it rolls back what was not committed, and undoes our settings.
 *
 * <p>The driver is called in the caller's thread, where the socket's timeout ends a wait for an answer. Where that is not
 * enough, it gets a {@link DriverCall}. One that outlasts its caller's patience has the connection until it ends, and
 * the next use or the closing comes after it.
 */
final class BorrowedConnection implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(BorrowedConnection.class.getName());

    private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** To give up on a COMMIT is to lose its outcome, so it gets this long even past the deadline. */
    private static final long COMMIT_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** How long a process may fall silent between two trips of a commit that all others wait for. */
    private static final long IDLE_SECONDS = 10;

    /** More than a socket's buffers are sure to take, so that the write itself may block. */
    private static final int BLOCKING_BYTES = 64 << 10;

    /**
     * Where connections come from.
     *
     * @param own the source, unless that is the application's
     */
    record Pool(DataSource source, @Nullable OwnPool own, Dialect dialect, Duration networkTimeout) {}

    private final Pool pool;
    private final Dialect dialect;
    private final Deque<DriverCall.Work> undo = new ArrayDeque<>(3);

    private @Nullable Connection connection;
    private @Nullable DriverCall unfinished;
    private final Runnable afterReturn;
    private boolean begun;
    private boolean used;
    private boolean working;
    private boolean failed;
    private boolean committed;
    private boolean alone;
    private boolean closed;
    private long lastAnswer;

    private BorrowedConnection(Pool pool, Runnable afterReturn) {
        this.pool = pool;
        this.dialect = pool.dialect();
        this.afterReturn = afterReturn;
    }

    /** {@code afterReturn} runs once the connection is back, or has turned out not to be had. */
    static BorrowedConnection take(Pool pool, Purpose purpose, Runnable afterReturn) {
        BorrowedConnection borrowed = new BorrowedConnection(pool, afterReturn);
        boolean ready = false;
        try {
            borrowed.call(() -> borrowed.connect(purpose), false, 0);
            ready = true;
            return borrowed;
        } catch (SQLException e) {
            throw new StoreException("Cannot get a connection to the database: " + e.getMessage(), e);
        } finally {
            if (!ready) {
                borrowed.close();
            }
        }
    }

    private void connect(Purpose purpose) throws SQLException {
        Connection jdbc = pool.own() == null || purpose == Purpose.APPLICATION
                ? pool.source().getConnection()
                : pool.own().borrow();
        connection = jdbc;
        if (purpose == Purpose.APPLICATION) {
            leaveAutoCommit(jdbc);
            return;
        }
        limitWaits(jdbc);
        int isolation = dialect.isolation(purpose);
        int former = isolation == Connection.TRANSACTION_NONE ? isolation : jdbc.getTransactionIsolation();
        if (former != isolation) {
            undo.push(() -> jdbc.setTransactionIsolation(former));
            jdbc.setTransactionIsolation(isolation);
        }
        if (!dialect.overridesAutoCommit()) {
            leaveAutoCommit(jdbc);
        }
    }

    private void leaveAutoCommit(Connection jdbc) throws SQLException {
        if (jdbc.getAutoCommit()) {
            undo.push(() -> jdbc.setAutoCommit(true));
            jdbc.setAutoCommit(false);
        }
    }

    /** The connection itself, for the application's SQL. */
    Connection lend() {
        return requireNonNull(connection);
    }

    void beforeReturn(DriverCall.Work step) {
        undo.push(step);
    }

    /** Ends the lending with some statements, whose settings others will undo. */
    void takeBack(List<Sql> statements, List<Sql> undoing) throws SQLException {
        Connection jdbc = lend();
        limitWaits(jdbc);
        undoing.forEach(statement -> undo.push(() -> statement.run(jdbc, dialect::configure, row -> {})));
        for (Sql trip : dialect.trips(statements)) {
            run(trip, row -> {});
        }
    }

    /** Whether a statement brings the transaction back after an error. */
    boolean recoverBy(Sql statement) {
        failed = false;
        try {
            run(statement, row -> {});
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    private void limitWaits(Connection jdbc) throws SQLException {
        try {
            if (dialect.isRemote() && jdbc.getNetworkTimeout() == 0) {
                jdbc.setNetworkTimeout(Runnable::run, ConnectionPools.millis(pool.networkTimeout()));
                undo.push(() -> jdbc.setNetworkTimeout(Runnable::run, 0));
            }
        } catch (SQLFeatureNotSupportedException e) {
            LOG.log(System.Logger.Level.DEBUG, "The data source's connections take no network timeout", e);
        }
    }

    /** Reads in a snapshot, which the first call begins. After a timeout, though after no other error, it can go on. */
    void read(List<Sql> selects, Sql.RowReader reader, boolean ends) throws SQLException {
        awaitUnfinished(0);
        if (ends
                && selects.size() == 1
                && sendAlone(
                        Purpose.SNAPSHOT,
                        (lone, trusted) -> trusted ? selects.get(0) : lone.checked(selects.get(0)),
                        trip -> run(trip, reader))) {
            return;
        }
        List<Sql> statements = begun ? selects : Sql.concat(begin(Purpose.SNAPSHOT), selects);
        for (Sql trip : dialect.trips(ends ? Sql.concat(statements, List.of(dialect.end("COMMIT"))) : statements)) {
            run(trip, reader);
        }
        begun = true;
        committed = ends;
    }

    /**
     * Commits a batch as one statement, if it can be one. Under a deadline it cannot, since COMMIT goes apart.
     * @return false if it cannot
     */
    boolean commitAlone(String table, Batch batch) throws SQLException {
        return Deadline.current() == null
                && sendAlone(Purpose.COMMIT, (lone, trusted) -> lone.append.of(table, batch, trusted), trip -> {
                    IntConsumer listener =
                            batch.placement() == null ? null : batch.placement().listener();
                    long[] number = {0};
                    finish(trip, () -> number[0] = trip.insert(lend(), listener != null));
                    if (listener != null) {
                        LoneAppend.tell(listener, batch, number[0]);
                    }
                });
    }

    private interface Sender {
        void send(Sql trip) throws SQLException;
    }

    /** Makes a lone statement, if there is one. */
    private interface LoneStatement {
        @Nullable
        Sql of(LoneStatements lone, boolean trusted);
    }

    private boolean sendAlone(Purpose purpose, LoneStatement statement, Sender sender) throws SQLException {
        LoneStatements lone = dialect.loneStatements();
        if (lone == null || used || !lone.suit(lend())) {
            return false;
        }
        OwnPool own = pool.own();
        boolean trusted = own != null && own.isChecked(lend(), purpose);
        Sql sql = statement.of(lone, trusted);
        if (sql == null) {
            return false;
        }
        alone = true;
        try {
            sender.send(dialect.join(List.of(sql)));
            if (own != null && !trusted) {
                own.noteChecked(lend(), purpose);
            }
        } catch (SQLException e) {
            if (!lone.noteFailure(e)) {
                throw e;
            }
            alone = false;
            failed = false;
            run(dialect.end("ROLLBACK"), row -> {});
            used = false;
        }
        return alone;
    }

    private List<Sql> begin(Purpose purpose) {
        return dialect.begin(
                purpose, used ? Origin.SNAPSHOT : pool.own() == null ? Origin.APPLICATION : Origin.OWN_POOL);
    }

    /**
     * Runs the script in a new transaction, and commits that. Under a deadline COMMIT goes apart, so that running out of
     * time in a wait for a lock is a plain failure.
     *
     * @param blocksAll whether every other writer waits for its locks
     * @throws SQLException if nothing was committed
     */
    void commit(List<Sql> script, boolean blocksAll) throws SQLException {
        commit(begin(Purpose.COMMIT), script, blocksAll);
    }

    /** Like {@link #commit(List, boolean)}, in the transaction that is open. */
    void commitOpen(List<Sql> script, boolean blocksAll) throws SQLException {
        commit(List.of(), script, blocksAll);
    }

    private void commit(List<Sql> begin, List<Sql> script, boolean blocksAll) throws SQLException {
        boolean commitApart = Deadline.current() != null;
        List<Sql> trips = dialect.commitTrips(begin, script, commitApart);
        if (blocksAll && trips.size() > 1) {
            trips = dialect.commitTrips(begin, Sql.concat(limitIdling(), script), commitApart);
        }
        for (Sql trip : trips.subList(0, trips.size() - 1)) {
            run(trip, row -> {});
        }
        Sql last = trips.get(trips.size() - 1);
        finish(last, () -> last.run(lend(), dialect::configure, row -> {}));
    }

    private void finish(Sql last, DriverCall.Work sending) throws SQLException {
        try {
            call(() -> sendCommit(sending), last.bytes() > BLOCKING_BYTES, COMMIT_NANOS);
        } catch (DriverCall.TimedOut e) {
            throw JdbcStore.unknownOutcome(e);
        }
    }

    /** A client that freezes or vanishes would otherwise keep its locks for hours. */
    private List<Sql> limitIdling() {
        Dialect.IdleLimit limit =
                dialect.idleLimit(Math.min(IDLE_SECONDS, pool.networkTimeout().toSeconds()));
        if (limit == null) {
            return List.of();
        }
        Sql reset = limit.reset();
        if (reset != null) {
            undo.push(() -> reset.run(requireNonNull(connection), dialect::configure, row -> {}));
        }
        return List.of(limit.set());
    }

    private void sendCommit(DriverCall.Work sending) throws SQLException {
        Connection jdbc = requireNonNull(connection);
        try {
            sending.run();
            committed = true;
            dialect.flush(jdbc);
        } catch (SQLException e) {
            if (committed || !(dialect.isRejection(e) || dialect.provesUncommitted(e, jdbc))) {
                throw JdbcStore.unknownOutcome(e);
            }
            throw e;
        }
    }

    private void run(Sql trip, Sql.RowReader reader) throws SQLException {
        used = true;
        call(() -> trip.run(requireNonNull(connection), dialect::configure, reader), trip.bytes() > BLOCKING_BYTES, 0);
        working = true;
        lastAnswer = System.nanoTime();
    }

    private void call(DriverCall.Work work, boolean mayBlock, long leastNanos) throws SQLException {
        if (failed) {
            // The server may have ended the transaction, and would answer from a later snapshot.
            throw new SQLException("An earlier read of this transaction failed. Begin another.");
        }
        working = false;
        if (!needsAnotherThread() && !(mayBlock && dialect.isRemote())) {
            attempt(work);
        } else if (leastNanos == 0 && Deadline.hasPassed()) {
            throw new DriverCall.TimedOut();
        } else {
            unfinished = DriverCall.start(() -> attempt(work));
            awaitUnfinished(leastNanos);
        }
    }

    private void attempt(DriverCall.Work work) throws SQLException {
        failed = true;
        work.run();
        failed = false;
    }

    private boolean needsAnotherThread() {
        return Deadline.current() != null || !dialect.survivesInterrupts();
    }

    private long patience() {
        return Deadline.cap(dialect.isRemote() ? pool.networkTimeout().toNanos() : Long.MAX_VALUE);
    }

    private void awaitUnfinished(long leastNanos) throws SQLException {
        DriverCall call = unfinished;
        if (call != null) {
            if (!call.endsWithin(Math.max(leastNanos, patience()))) {
                throw new DriverCall.TimedOut();
            }
            unfinished = null;
            call.rethrow();
        }
    }

    /** Whether the connection has just been seen to work. */
    boolean isFresh() {
        return working && System.nanoTime() - lastAnswer < FRESH_NANOS;
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        DriverCall before = unfinished;
        if (before != null) {
            DriverCall.start(() -> {
                before.endsWithin(Long.MAX_VALUE);
                giveBack();
            });
        } else if (needsAnotherThread()) {
            DriverCall.start(this::giveBack).endsWithin(patience());
        } else {
            giveBack();
        }
    }

    private void giveBack() {
        try (Connection jdbc = connection) {
            if (jdbc != null) {
                reset(jdbc);
            }
        } catch (SQLException e) {
            LOG.log(System.Logger.Level.DEBUG, "A broken connection was given back", e);
        } finally {
            afterReturn.run();
        }
    }

    private void reset(Connection jdbc) throws SQLException {
        try {
            // After an error, MySQL's driver may believe that no transaction is open, and skip rollback().
            if (!committed && !alone) {
                dialect.end("ROLLBACK").run(jdbc, dialect::configure, row -> {});
            }
            for (DriverCall.Work step : undo) {
                step.run();
            }
        } catch (SQLException | RuntimeException | Error e) {
            // The session may live on with its transaction, as after KILL QUERY.
            if (pool.own() != null) {
                pool.own().distrust(jdbc);
            }
            throw e;
        }
    }
}
