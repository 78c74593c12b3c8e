package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.LockRequest;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.h2.command.Command;
import org.h2.command.CommandContainer;
import org.h2.command.CommandInterface;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.jspecify.annotations.Nullable;

/**
 * A statement that the engine lets through: a single one that reads or changes rows.
 *
 * @param sql as H2 spells it
 * @param lock how it locks the rows that it changes or selects; null if it does not
 * @param overwritten the columns, in lower case, that it sets to a value which the application gives
 */
public record CheckedStatement(
        String sql, boolean writes, @Nullable LockRequest lock, Set<String> overwritten) {
    private static final Pattern OVERWRITE =
            SqlText.pattern("(?:\\bset |\\bkey update |,)\\s*+(?:" + SqlText.PART + "\\.)?(" + SqlText.PART
                    + ")\\s*+=(?:[-+*/?\\d.'\\s]++|true|false|null|values\\s*+\\([^()]*+\\)|excluded\\." + SqlText.PART
                    + ")++(?=[,)]|$|(?:where|from|order|limit|returning|when)\\b)");
    private static final Pattern CHANGE_IN_QUERY = SqlText.pattern(
            "\\b(?:(?:old|new|final) table\\s*+\\(\\s*+|explain analyze )(insert|update|delete|merge|replace)\\b");
    private static final Pattern UPSERT = SqlText.pattern("\\bon (?:duplicate key|conflict)\\b|^\\s*+insert ignore\\b");
    private static final Pattern LOCK = SqlText.pattern(
            "\\b(?:for (?:no key )?update|(?<share>for (?:key )?share|lock in share mode))\\b"
                    + "[^()]*?(?:\\b(?:(?<nowait>nowait)|(?<skip>skip locked)|wait (?<seconds>\\d{1,7}(?:\\.\\d++)?))|\\)|$)");

    /**
     * @param written the statement's code before it was respelt
     * @throws DbException if H2 cannot run it, or must not
     */
    static CheckedStatement of(SessionLocal session, String written, SqlText respelt) {
        String sql = respelt.toString();
        try (Command command = session.prepareLocal(sql)) {
            Matcher inQuery = CHANGE_IN_QUERY.matcher(respelt.code());
            boolean changesInQuery = inQuery.find();
            boolean writes = writes(command) || changesInQuery;
            boolean onlyInserts = changesInQuery
                    ? inQuery.group(1).equalsIgnoreCase("insert")
                    : command.getCommandType() == CommandInterface.INSERT
                            || command.getCommandType() == CommandInterface.TRUNCATE_TABLE;
            return new CheckedStatement(
                    sql,
                    writes,
                    lockIn(
                            written,
                            writes
                                    && (!onlyInserts
                                            || UPSERT.matcher(respelt.code()).find())),
                    OVERWRITE
                            .matcher(writes ? written : "")
                            .results()
                            .map(set -> respelt.unquoted(set.group(1)).toLowerCase(Locale.ROOT))
                            .collect(Collectors.toUnmodifiableSet()));
        } catch (DbException e) {
            throw e.addSQL(sql);
        }
    }

    private static boolean writes(Command command) {
        if (!(command instanceof CommandContainer)) {
            throw SqlErrors.unsupported("The text holds several statements. Run them one at a time.");
        }
        return switch (command.getCommandType()) {
            case CommandInterface.SELECT,
                    CommandInterface.CALL,
                    CommandInterface.EXPLAIN,
                    CommandInterface.EXPLAIN_ANALYZE -> false;
            case CommandInterface.INSERT,
                    CommandInterface.UPDATE,
                    CommandInterface.DELETE,
                    CommandInterface.MERGE,
                    CommandInterface.REPLACE,
                    CommandInterface.TRUNCATE_TABLE -> true;
            default ->
                throw SqlErrors.unsupported(
                        "SQL over entities takes queries, INSERT, UPDATE, DELETE, MERGE and TRUNCATE. It cannot change the schema, which follows from the mapping, nor settings or transactions, and it cannot reach files, Java code or other databases.");
        };
    }

    /** H2 tells what a statement asks of its locks only once it has found a row. */
    private static @Nullable LockRequest lockIn(String code, boolean changesRows) {
        Matcher lock = LOCK.matcher(code);
        if (!lock.find()) {
            return changesRows ? LockRequest.EXCLUSIVE : null;
        }
        LockRequest request = lock.group("share") != null && !changesRows ? LockRequest.SHARED : LockRequest.EXCLUSIVE;
        if (lock.group("seconds") != null) {
            return request.waiting(Duration.ofMillis((long) (1000 * Double.parseDouble(lock.group("seconds")))));
        }
        return lock.group("skip") != null
                ? request.skippingLocked()
                : lock.group("nowait") != null ? request.waiting(Duration.ZERO) : request;
    }
}
