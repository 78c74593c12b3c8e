package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.internal.embedded.H2Version;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** H2, in memory or on a file in this process. */
final class H2Dialect extends Dialect {
    private static final int SNAPSHOT_ISOLATION = 6;

    /** Duplicate key, our division by zero, concurrent update, deadlock, a wait of two seconds for a lock. */
    private static final Set<Integer> REJECTIONS = Set.of(23505, 22012, 90131, 40001, 50200);

    private final @Nullable H2File file;

    H2Dialect(Connection connection, boolean sync) throws SQLException {
        DatabaseMetaData h2 = connection.getMetaData();
        H2Version.check(h2.getDatabaseMajorVersion(), h2.getDatabaseMinorVersion());
        this.file = H2File.of(connection, sync);
    }

    @Override
    String columns() {
        return "(k VARBINARY(3072) NOT NULL PRIMARY KEY, v VARBINARY NOT NULL)";
    }

    @Override
    String selectShape(String table) {
        String own = " WHERE TABLE_SCHEMA = CURRENT_SCHEMA AND UPPER(TABLE_NAME) = UPPER('" + table + "')";
        return """
                SELECT
                  (SELECT MAX(CASE WHEN TABLE_TYPE LIKE '%%TEMPORARY' THEN 'temporary'
                    WHEN STORAGE_TYPE NOT IN ('CACHED', 'MEMORY') OR TABLE_TYPE <> 'BASE TABLE' THEN 'a view or a link' END)
                    FROM INFORMATION_SCHEMA.TABLES %1$s),
                  (SELECT MIN(CHARACTER_OCTET_LENGTH) FROM INFORMATION_SCHEMA.COLUMNS %1$s
                    AND UPPER(COLUMN_NAME) = 'K' AND UPPER(DATA_TYPE) = 'BINARY VARYING'),
                  (SELECT MIN(CHARACTER_OCTET_LENGTH) FROM INFORMATION_SCHEMA.COLUMNS %1$s
                    AND UPPER(COLUMN_NAME) = 'V' AND UPPER(DATA_TYPE) = 'BINARY VARYING'),
                  (SELECT EVERY(UPPER(COLUMN_NAME) = 'K') FROM INFORMATION_SCHEMA.INDEX_COLUMNS %1$s AND IS_UNIQUE)
                    AND EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.INDEX_COLUMNS %1$s AND IS_UNIQUE)""".formatted(own);
    }

    @Override
    boolean isRemote() {
        return false;
    }

    /** An interrupt closes the file's channel, and with it the database for every thread. */
    @Override
    boolean survivesInterrupts() {
        return file == null;
    }

    @Override
    int isolation(Purpose purpose) {
        return purpose == Purpose.SNAPSHOT ? SNAPSHOT_ISOLATION : Connection.TRANSACTION_READ_COMMITTED;
    }

    @Override
    List<Sql> begin(Purpose purpose, Origin origin) {
        return List.of();
    }

    @Override
    boolean takesLists() {
        return false;
    }

    @Override
    void flush(Connection connection) throws SQLException {
        if (file != null) {
            file.flush(connection);
        }
    }

    @Override
    boolean isRejection(SQLException e) {
        return REJECTIONS.contains(e.getErrorCode());
    }

    /** COMMIT is sent alone, so the error is its own. */
    @Override
    boolean provesUncommitted(SQLException e, Connection connection) {
        return false;
    }

    @Override
    String clause(Lock lock) {
        return "FOR UPDATE";
    }

    @Override
    String requireCount(String table, String condition, String lock, int count) {
        return "SELECT 1 / CASE WHEN COUNT(*) = " + count + " THEN 1 ELSE 0 END FROM (SELECT k FROM " + table
                + " WHERE " + condition + " " + lock + ") found";
    }

    @Override
    String upsert(String table, String rows) {
        return "MERGE INTO " + table + " (k, v) KEY (k) VALUES " + rows;
    }
}
