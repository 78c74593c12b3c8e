package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.internal.jdbc.Dialect.Lock;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A batch as SQL statements. A failed condition raises an error, so no statement's result needs reading. */
final class CommitScript {
    /** Each row found is tried against all the tests of its statement. */
    private static final int TESTS_PER_STATEMENT = 100;

    private static final int FENCES = 64;

    /** "KIND" in ASCII, which keeps our advisory locks apart from the application's. */
    private static final int ADVISORY_CLASS = 0x4B494E44;

    private final Batch batch;
    private final Table table;
    private final List<Sql> statements = new ArrayList<>();

    private CommitScript(Batch batch, Table table) {
        this.batch = batch;
        this.table = table;
    }

    static List<Sql> of(Batch batch, Table table) {
        CommitScript script = new CommitScript(batch, table);
        script.lockEpoch();
        script.requirePresent();
        script.write();
        script.requireEmpty();
        if (table.galera()) {
            script.certifyReads();
        }
        return script.statements;
    }

    /** PostgreSQL's shared row locks write to the row, and let newcomers pass a waiting writer. Advisory ones don't. */
    private void lockEpoch() {
        byte[] epoch = batch.epochKey();
        if (epoch != null && table.dialect() == Dialect.POSTGRESQL) {
            statements.add(Sql.of("SELECT pg_advisory_xact_lock" + (isWritten(epoch) ? "" : "_shared") + "("
                    + ADVISORY_CLASS + ", '" + table.name() + "'::regclass::oid::int)"));
        }
    }

    /** Locks in the order of the keys, so that two commits do not deadlock. */
    private void requirePresent() {
        List<Row> run = new ArrayList<>();
        String runLock = "";
        for (Map.Entry<byte[], byte @Nullable []> condition : batch.expected().entrySet()) {
            byte[] prefix = condition.getValue();
            if (prefix != null) {
                String lock = table.dialect().clause(lockFor(condition.getKey(), prefix));
                if (!lock.equals(runLock) || run.size() == TESTS_PER_STATEMENT) {
                    requireEach(run, runLock);
                    run.clear();
                    runLock = lock;
                }
                run.add(new Row(condition.getKey(), prefix));
            }
        }
        requireEach(run, runLock);
    }

    private Lock lockFor(byte[] key, byte[] prefix) {
        if (isWritten(key)) {
            return Lock.FOR_WRITING;
        }
        if (isEpoch(key)) {
            return Lock.NONE;
        }
        return table.galera() ? Lock.FOR_WRITING : prefix.length == 0 ? Lock.AGAINST_DELETE : Lock.AGAINST_CHANGE;
    }

    /** Takes each key with the prefix of its value. Entities of one commit have one version, and share a test. */
    private void requireEach(List<Row> expected, String lock) {
        if (expected.isEmpty()) {
            return;
        }
        Map<byte[], List<byte[]>> byPrefix = new TreeMap<>(ByteArrays.ORDER);
        expected.forEach(row -> byPrefix.computeIfAbsent(row.value(), unused -> new ArrayList<>())
                .add(row.key()));
        List<Sql> tests = new ArrayList<>();
        byPrefix.forEach((prefix, keys) -> tests.add(
                prefix.length == 0
                        ? Sql.keyIn(keys)
                        : Sql.join(
                                " AND ",
                                List.of(
                                        Sql.keyIn(keys),
                                        Sql.of("SUBSTRING(v, 1, " + prefix.length + ") = ?", prefix)))));
        Sql any = Sql.join(" OR ", tests);
        if (tests.size() > 1 && !table.dialect().findsRangesInOr()) {
            any = Sql.join(
                    " AND ",
                    List.of(Sql.keyIn(expected.stream().map(Row::key).toList()), any.within(text -> "(" + text + ")")));
        }
        requireCount(any, expected.size(), lock);
    }

    private void requireEmpty() {
        List<Sql> ranges = batch.emptyAfterwards().stream().map(Sql::keyIn).toList();
        for (List<Sql> some : Sql.groups(ranges, table.dialect().findsRangesInOr() ? TESTS_PER_STATEMENT : 1)) {
            requireCount(Sql.join(" OR ", some), 0, table.dialect().clause(Lock.NONE));
        }
    }

    private void requireCount(Sql condition, int count, String lock) {
        statements.add(condition.within(text -> table.dialect().requireCount(table.name(), text, lock, count)));
    }

    private void write() {
        List<byte[]> inserts = new ArrayList<>();
        List<byte[]> upserts = new ArrayList<>();
        List<byte[]> deletes = new ArrayList<>();
        // Inserting is the one way to lock an absent key on every database; a key that stays absent is deleted again.
        batch.expected().forEach((key, prefix) -> {
            if (prefix == null) {
                byte[] value = batch.writes().get(key);
                Collections.addAll(inserts, key, value == null ? ByteArrays.EMPTY : value);
                if (!isWritten(key)) {
                    deletes.add(key);
                }
            }
        });
        batch.writes().forEach((key, value) -> {
            if (value == null) {
                deletes.add(key);
            } else if (!batch.expected().containsKey(key)
                    || batch.expected().get(key) != null
                    || !batch.deletedRanges().isEmpty()) {
                Collections.addAll(upserts, key, value);
            }
        });
        addRows(inserts, false);
        for (Range range : batch.deletedRanges()) {
            delete(List.of(Sql.keyIn(range)));
        }
        addRows(upserts, true);
        delete(Sql.keysIn(deletes));
    }

    /**
     * Galera compares only the rows that two commits change, so each row that was merely read is changed and changed
     * back. The epoch would then make all commits collide. In its place a reader passes through one fence row out of
     * many, and its writer through all of them.
     */
    private void certifyReads() {
        List<Sql> read = Sql.keysIn(batch.expected().entrySet().stream()
                .filter(condition -> condition.getValue() != null)
                .map(Map.Entry::getKey)
                .filter(key -> !isWritten(key) && !isEpoch(key))
                .toList());
        addWhere("UPDATE " + table.name() + " SET v = CONCAT(v, x'00')", read);
        addWhere("UPDATE " + table.name() + " SET v = LEFT(v, LENGTH(v) - 1)", read);
        byte[] epoch = batch.epochKey();
        if (epoch != null) {
            IntStream numbers = isWritten(epoch)
                    ? IntStream.range(0, FENCES)
                    : IntStream.of(ThreadLocalRandom.current().nextInt(FENCES));
            List<byte[]> fences = numbers.mapToObj(number -> ByteArrays.concat(epoch, new byte[] {(byte) number}))
                    .toList();
            addRows(
                    fences.stream()
                            .flatMap(key -> Stream.of(key, ByteArrays.EMPTY))
                            .toList(),
                    true);
            delete(Sql.keysIn(fences));
        }
    }

    private boolean isWritten(byte[] key) {
        return batch.writes().containsKey(key);
    }

    private boolean isEpoch(byte[] key) {
        return Arrays.equals(key, batch.epochKey());
    }

    /** Takes keys and values in turns. */
    private void addRows(List<byte[]> rows, boolean replace) {
        for (List<byte[]> some : Sql.lists(rows, 2)) {
            statements.add(new Sql(
                    table.dialect().insert(table.name(), "(?, ?)" + ", (?, ?)".repeat(some.size() / 2 - 1), replace),
                    some));
        }
    }

    private void delete(List<Sql> conditions) {
        addWhere("DELETE FROM " + table.name(), conditions);
    }

    private void addWhere(String statement, List<Sql> conditions) {
        for (Sql condition : conditions) {
            statements.add(condition.within(text -> statement + " WHERE " + text));
        }
    }
}
