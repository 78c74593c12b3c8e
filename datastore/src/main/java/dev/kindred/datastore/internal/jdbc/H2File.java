package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.StoreException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RandomAccessStore;
import org.jspecify.annotations.Nullable;

/**
 * Makes commits to an H2 file durable, which no SQL can. H2 acknowledges a commit before it writes it, and its recovery
 * misses a chunk in reused space unless the file's header names that chunk.
 */
final class H2File {
    /** H2's own saves may leave the header 21 versions behind, and recovery needs all that this version lists. */
    private static final int VERSIONS_KEPT = 32;

    private static final String REMEDY = " Use kindred:file:DIR, or MySQL, MariaDB or PostgreSQL.";

    private final Method writeHeader;
    private final boolean sync;

    private H2File(Method writeHeader, boolean sync) {
        this.writeHeader = writeHeader;
        this.sync = sync;
    }

    /** Null for a database in memory. */
    static @Nullable H2File of(Connection connection, boolean sync) {
        try {
            if (Sql.of("SELECT 1 WHERE DATABASE_PATH() IS NOT NULL")
                    .list(connection, row -> true)
                    .isEmpty()) {
                return null;
            }
            Method writeHeader = RandomAccessStore.class.getDeclaredMethod("writeStoreHeader");
            writeHeader.setAccessible(true);
            H2File file = new H2File(writeHeader, sync);
            file.flush(connection);
            return file;
        } catch (SQLException | NoSuchMethodException e) {
            throw new StoreException(
                    "Kindred cannot make commits to this H2 file durable: " + e.getMessage() + "." + REMEDY, e);
        }
    }

    private static MVStore treeOf(Connection connection) throws SQLException {
        if (!(connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal session)) {
            throw new SQLException("it is open through an H2 server, whose crash may lose its last commits");
        }
        return session.getDatabase().getStore().getMvStore();
    }

    /** Writes all that has been committed. */
    void flush(Connection connection) throws SQLException {
        try {
            MVStore tree = treeOf(connection);
            if (!tree.isReadOnly()) {
                tree.setVersionsToKeep(VERSIONS_KEPT);
                tree.commit();
                // This also waits for a save that H2's background threads have begun.
                tree.executeFilestoreOperation(() -> nameNewestChunk(tree.getFileStore()));
            }
        } catch (RuntimeException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    private void nameNewestChunk(FileStore<?> file) {
        if (sync) {
            file.sync();
        }
        try {
            writeHeader.invoke(file);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("the file's header could not be written", e);
        }
        if (sync) {
            file.sync();
        }
    }
}
