package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.internal.table.RowUpdate;
import dev.kindred.datastore.internal.table.TableScan;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.h2.api.ErrorCode;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.jspecify.annotations.Nullable;

/**
 * One statement while it runs. H2 computes a whole result before it returns, on the caller's thread, so the tables find
 * their transaction here and no read outlasts the call.
 */
final class Execution {
    private static final ThreadLocal<@Nullable Execution> CURRENT = new ThreadLocal<>();
    /** A statement that has done less than this is small. H2 reports progress every 128 rows, which counts as 8 KB. */
    private static final long BYTES_BETWEEN_CHECKS = 256 << 10;

    private static final long BYTES_PER_PROGRESS = 8 << 10;

    final SessionLocal session;
    final StatementContext context;
    /** Newer than every result that H2 has kept, so that it reuses those of this statement only. */
    final long modificationId;

    private final IdentityHashMap<Object, TableScan> scans = new IdentityHashMap<>(2);
    private final Map<EngineTable, List<RowUpdate>> changes = new HashMap<>();
    private long changedBytes;
    private long bytes;
    private long checkedBytes;
    private @Nullable HeapGuard heap;
    private boolean outOfMemory;

    Execution(SessionLocal session, StatementContext context) {
        this.session = session;
        this.context = context;
        this.modificationId = session.getDatabase().getNextModificationDataId();
    }

    static Execution current() {
        Execution current = CURRENT.get();
        if (current == null) {
            throw SqlErrors.unsupported(
                    "Entities are read only by the statements of Kindred's own connection. Do not unwrap it.");
        }
        return current;
    }

    static @Nullable Execution currentOrNull() {
        return CURRENT.get();
    }

    /** Runs the statement until this thread's {@link Deadline}. */
    <T extends @Nullable Object> T run(UncheckedSqlException.SqlCall<T> statement) throws SQLException {
        long nanos = Deadline.cap(Long.MAX_VALUE);
        if (nanos <= 0) {
            throw DbException.getJdbcSQLException(ErrorCode.STATEMENT_WAS_CANCELED);
        }
        session.setQueryTimeout(nanos == Long.MAX_VALUE ? 0 : (int) Math.min(Integer.MAX_VALUE, nanos / 1_000_000 + 1));
        Execution outer = CURRENT.get();
        CURRENT.set(this);
        try {
            return statement.call();
        } catch (SQLException e) {
            throw outOfMemory ? HeapGuard.failure().getSQLException() : SqlErrors.explained(e);
        } finally {
            CURRENT.set(outer);
            EngineTable.forgetPlans();
            scans.values().forEach(TableScan::close);
        }
    }

    /** Starts a scan. H2 closes none, but is done with a reader's last one when it asks for the next. */
    TableScan open(Object reader, TableScan scan) {
        TableScan last = scans.put(reader, scan);
        if (last != null) {
            last.close();
        }
        return scan;
    }

    /** H2 ignores what its listener throws, so the statement is cancelled instead. */
    void noteProgress() {
        noteBytes(BYTES_PER_PROGRESS);
    }

    void noteBytes(long more) {
        bytes += more;
        if (bytes - checkedBytes >= BYTES_BETWEEN_CHECKS && !outOfMemory) {
            checkedBytes = bytes;
            heap = heap == null ? new HeapGuard() : heap;
            outOfMemory = heap.isExceeded();
            if (outOfMemory) {
                session.cancel();
            }
        }
    }

    /** For a loop within one value, which H2 would not interrupt. */
    static void checkTime() {
        Execution current = CURRENT.get();
        if (current != null) {
            current.session.checkCanceled();
        }
    }

    /** Whether H2 may have kept a large result for reuse. */
    boolean wasLarge() {
        return heap != null;
    }

    /** Keeps a change until the statement has found them all, so that none affects what is changed. */
    void defer(EngineTable table, RowUpdate change, long size) {
        changedBytes += size;
        if (changedBytes > Limits.TRANSACTION_BYTES) {
            throw SqlErrors.tooLarge("The statement changes more than a transaction's limit of "
                    + (Limits.TRANSACTION_BYTES >> 20) + " MB. Change the rows in several transactions.");
        }
        changes.computeIfAbsent(table, unused -> new ArrayList<>()).add(change);
    }

    void applyChanges(EngineTable table) {
        List<RowUpdate> deferred = changes.remove(table);
        if (deferred != null) {
            context.writer().change(table.description(), deferred);
        }
    }
}
