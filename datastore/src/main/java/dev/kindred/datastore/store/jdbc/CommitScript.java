package dev.kindred.datastore.store.jdbc;

import dev.kindred.datastore.store.Batch;
import dev.kindred.datastore.store.ByteArrays;
import dev.kindred.datastore.store.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** A batch as SQL statements. A failed condition raises an error, so no statement's result needs reading. */
final class CommitScript {
    private final Dialect dialect;
    private final String table;
    private final List<Sql> statements = new ArrayList<>();

    private CommitScript(Dialect dialect, String table) {
        this.dialect = dialect;
        this.table = table;
    }

    static List<Sql> of(Batch batch, Dialect dialect, String table) {
        CommitScript script = new CommitScript(dialect, table);
        script.requirePresent(batch);
        script.write(batch);
        for (Range range : batch.emptyAfterwards()) {
            script.requireCount(inRange(range), 0, dialect.sharedLock);
        }
        return script.statements;
    }

    private void requirePresent(Batch batch) {
        List<Sql> read = new ArrayList<>();
        List<Sql> written = new ArrayList<>();
        batch.expected().forEach((key, prefix) -> {
            if (prefix != null) {
                Sql test = prefix.length == 0
                        ? Sql.of("k = ?", key)
                        : Sql.of("k = ? AND SUBSTRING(v, 1, " + prefix.length + ") = ?", key, prefix);
                (batch.writes().containsKey(key) ? written : read).add(test);
            }
        });
        requireEach(read, dialect.sharedLock);
        requireEach(written, "FOR UPDATE");
    }

    private void requireEach(List<Sql> tests, String lock) {
        // H2 reads the whole table for an OR of such tests.
        for (List<Sql> group :
                dialect == Dialect.H2 ? tests.stream().map(List::of).toList() : Sql.groups(tests)) {
            requireCount(Sql.join(" OR ", group), group.size(), lock);
        }
    }

    private void requireCount(Sql condition, int count, String lock) {
        statements.add(
                condition.within(text -> String.format(Locale.ROOT, dialect.requireCount, table, text, count, lock)));
    }

    private void write(Batch batch) {
        List<Sql> inserts = new ArrayList<>();
        List<Sql> upserts = new ArrayList<>();
        List<Sql> deletes = new ArrayList<>();
        // Inserting is the one way to lock an absent key on every database; a key that stays absent is deleted again.
        batch.expected().forEach((key, prefix) -> {
            if (prefix == null) {
                byte[] value = batch.writes().get(key);
                inserts.add(Sql.of("(?, ?)", key, value == null ? ByteArrays.EMPTY : value));
                if (!batch.writes().containsKey(key)) {
                    deletes.add(Sql.of("?", key));
                }
            }
        });
        batch.writes().forEach((key, value) -> {
            if (value == null) {
                deletes.add(Sql.of("?", key));
            } else if (!batch.expected().containsKey(key)
                    || batch.expected().get(key) != null
                    || !batch.deletedRanges().isEmpty()) {
                upserts.add(Sql.of("(?, ?)", key, value));
            }
        });
        addLists(inserts, rows -> "INSERT INTO " + table + " (k, v) VALUES " + rows);
        for (Range range : batch.deletedRanges()) {
            statements.add(inRange(range).within(text -> "DELETE FROM " + table + " WHERE " + text));
        }
        addLists(upserts, rows -> dialect.upsert.formatted(table, rows));
        addLists(deletes, keys -> "DELETE FROM " + table + " WHERE k IN (" + keys + ")");
    }

    private void addLists(List<Sql> items, UnaryOperator<String> statement) {
        for (List<Sql> group : Sql.groups(items)) {
            statements.add(Sql.join(", ", group).within(statement));
        }
    }

    private static Sql inRange(Range range) {
        return Sql.of("k >= ? AND k < ?", range.from(), range.to());
    }
}
