package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.internal.jdbc.Dialect.Lock;
import dev.kindred.datastore.internal.jdbc.Dialect.Origin;
import dev.kindred.datastore.internal.jdbc.Dialect.Purpose;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A node of a Galera cluster, whose other nodes may write the table too. */
final class GaleraDialect extends MySqlDialect {
    private static final int FENCES = 64;

    /** A node applies the others' commits late, unless a read waits for them. */
    private static final Sql WAIT_FOR_OTHERS = Sql.of("SET SESSION wsrep_sync_wait = @@wsrep_sync_wait | 1");

    GaleraDialect(Connection connection) throws SQLException {
        super(connection);
    }

    static boolean fits(Connection connection) throws SQLException {
        return Sql.of("SHOW VARIABLES LIKE 'wsrep_on'")
                .list(connection, row -> row.getString(2))
                .contains("ON");
    }

    /** A chained transaction would not wait for the other nodes. */
    @Override
    List<Sql> begin(Purpose purpose, Origin origin) {
        List<Sql> statements = new ArrayList<>();
        if (origin == Origin.SNAPSHOT) {
            statements.add(end("ROLLBACK"));
        }
        if (purpose == Purpose.SNAPSHOT) {
            statements.add(WAIT_FOR_OTHERS);
        }
        statements.addAll(super.begin(purpose, Origin.APPLICATION));
        return statements;
    }

    /**
     * When another node aborts a transaction between two statements of one trip, the server goes on with the rest, and
     * commits that part alone. Only a new trip gets the error in time.
     */
    @Override
    List<Sql> commitTrips(List<Sql> begin, List<Sql> script, boolean commitApart) {
        return Sql.concat(Sql.concat(trips(begin), script), List.of(end("COMMIT")));
    }

    /** Each row that was read is written too, and two commits that raise their shared locks would deadlock. */
    @Override
    String clause(Lock lock) {
        return super.clause(lock == Lock.NONE ? lock : Lock.FOR_WRITING);
    }

    /**
     * Galera compares only the rows that two commits change, so each row that was merely read is changed and changed
     * back. The epoch would then make all commits collide. In its place a reader passes through one fence row out of
     * many, and its writer through all of them.
     */
    @Override
    List<Sql> afterWrites(String table, Batch batch) {
        byte[] epoch = batch.epochKey();
        List<Sql> read = Sql.keysIn(batch.onlyRead());
        List<Sql> statements = new ArrayList<>();
        statements.addAll(Sql.where("UPDATE " + table + " SET v = CONCAT(v, x'00')", read));
        statements.addAll(Sql.where("UPDATE " + table + " SET v = LEFT(v, LENGTH(v) - 1)", read));
        if (epoch != null) {
            IntStream numbers = batch.writes().containsKey(epoch)
                    ? IntStream.range(0, FENCES)
                    : IntStream.of(ThreadLocalRandom.current().nextInt(FENCES));
            List<byte[]> fences = numbers.mapToObj(number -> ByteArrays.concat(epoch, new byte[] {(byte) number}))
                    .toList();
            statements.addAll(Sql.withRows(
                    fences.stream()
                            .flatMap(key -> Stream.of(key, ByteArrays.EMPTY))
                            .toList(),
                    rows -> upsert(table, rows)));
            statements.addAll(Sql.where("DELETE FROM " + table, Sql.keysIn(fences)));
        }
        return statements;
    }

    @Override
    boolean suitsJournal() {
        return false;
    }
}
