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
import org.jspecify.annotations.Nullable;

/**
 * A batch as SQL statements. A failed condition raises an error, so no statement's result needs reading, and all can be
 * sent with the COMMIT. First the rows that must be present are counted under a lock, then the keys that must be absent
 * are inserted, then come the writes, and last the ranges that must be empty. Each lock lasts until the COMMIT, so what
 * was checked still holds then.
 */
final class CommitScript {
    /** Each row found is tried against all the tests of its statement. */
    private static final int TESTS_PER_STATEMENT = 100;

    private final Batch batch;
    private final Table table;
    private final List<Sql> statements = new ArrayList<>();

    private CommitScript(Batch batch, Table table) {
        this.batch = batch;
        this.table = table;
    }

    static List<Sql> of(Batch batch, Table table) {
        CommitScript script = new CommitScript(batch, table);
        script.statements.addAll(table.dialect().beforeConditions(table.name(), batch));
        script.requirePresent();
        script.write();
        script.requireEmpty();
        script.statements.addAll(table.dialect().afterWrites(table.name(), batch));
        return script.statements;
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
        if (Arrays.equals(key, batch.epochKey())) {
            return Lock.NONE;
        }
        return prefix.length == 0 ? Lock.AGAINST_DELETE : Lock.AGAINST_CHANGE;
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
        statements.addAll(Sql.withRows(inserts, rows -> table.dialect().insert(table.name(), rows)));
        for (Range range : batch.deletedRanges()) {
            delete(List.of(Sql.keyIn(range)));
        }
        statements.addAll(Sql.withRows(upserts, rows -> table.dialect().upsert(table.name(), rows)));
        delete(Sql.keysIn(deletes));
    }

    private boolean isWritten(byte[] key) {
        return batch.writes().containsKey(key);
    }

    private void delete(List<Sql> conditions) {
        statements.addAll(Sql.where("DELETE FROM " + table.name(), conditions));
    }
}
