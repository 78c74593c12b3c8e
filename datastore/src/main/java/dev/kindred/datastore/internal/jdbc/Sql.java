package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.spi.Range;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** SQL text and its binary parameters. */
record Sql(String text, List<byte[]> parameters) {
    /** With one more row, far below any server's default packet limit, even when the driver sends bytes as hex. */
    private static final int MAX_BYTES = 1 << 19;

    /** PostgreSQL's protocol counts parameters in 16 bits. */
    private static final int MAX_PARAMETERS = 20_000;

    /** From 1,000 values on, MariaDB turns an IN into a join, which may read the whole table. */
    private static final int MAX_LIST = 900;

    /** Reads one row of a result. */
    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    static Sql of(String text, byte[]... parameters) {
        return new Sql(text, List.of(parameters));
    }

    static Sql keyIn(List<byte[]> keys) {
        return new Sql(keys.size() == 1 ? "k = ?" : "k IN (?" + ", ?".repeat(keys.size() - 1) + ")", keys);
    }

    static Sql keyIn(Range range) {
        return of("k >= ? AND k < ?", range.from(), range.to());
    }

    /** Conditions that together match the keys, each small enough for one statement. */
    static List<Sql> keysIn(List<byte[]> keys) {
        List<Sql> conditions = new ArrayList<>();
        lists(keys, 1).forEach(some -> conditions.add(keyIn(some)));
        return conditions;
    }

    /** Splits the parameters of a list, {@code width} to each item, into lists that are small enough for a statement. */
    static List<List<byte[]>> lists(List<byte[]> parameters, int width) {
        List<List<byte[]>> lists = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        for (int end = 1; end <= parameters.size(); end++) {
            bytes += parameters.get(end - 1).length;
            if (end % width == 0
                    && (end == parameters.size() || end - start == MAX_LIST * width || bytes >= MAX_BYTES)) {
                lists.add(parameters.subList(start, end));
                start = end;
                bytes = 0;
            }
        }
        return lists;
    }

    static Sql join(String separator, List<Sql> parts) {
        StringJoiner text = new StringJoiner(separator);
        List<byte[]> parameters = new ArrayList<>();
        for (Sql part : parts) {
            text.add(part.text);
            parameters.addAll(part.parameters);
        }
        return new Sql(text.toString(), parameters);
    }

    /** Splits parts, in order, into groups of up to {@code most} that are each small enough to send at once. */
    static List<List<Sql>> groups(List<Sql> parts, int most) {
        List<List<Sql>> groups = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        int parameters = 0;
        for (int i = 0; i < parts.size(); i++) {
            long size = 0;
            for (byte[] parameter : parts.get(i).parameters) {
                size += parameter.length;
            }
            int count = parts.get(i).parameters.size();
            if (i > start && (i - start == most || bytes + size > MAX_BYTES || parameters + count > MAX_PARAMETERS)) {
                groups.add(parts.subList(start, i));
                start = i;
                bytes = 0;
                parameters = 0;
            }
            bytes += size;
            parameters += count;
        }
        if (start < parts.size()) {
            groups.add(parts.subList(start, parts.size()));
        }
        return groups;
    }

    Sql within(UnaryOperator<String> statement) {
        return new Sql(statement.apply(text), parameters);
    }

    /** The same without parameters, in MySQL's notation. No text has a question mark of any other meaning. */
    Sql inlined() {
        StringBuilder whole = new StringBuilder();
        int from = 0;
        for (byte[] parameter : parameters) {
            int mark = text.indexOf('?', from);
            whole.append(text, from, mark)
                    .append("x'")
                    .append(HexFormat.of().formatHex(parameter))
                    .append('\'');
            from = mark + 1;
        }
        return of(whole.append(text, from, text.length()).toString());
    }

    /** Runs the statements, and reads every result, since a driver that streams reports errors no sooner. */
    void run(Connection connection, RowReader reader) throws SQLException {
        if (parameters.isEmpty()) {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                readAll(statement, statement.execute(text), reader);
            }
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setBytes(i + 1, parameters.get(i));
            }
            readAll(statement, statement.execute(), reader);
        }
    }

    private static void readAll(Statement statement, boolean firstHasRows, RowReader reader) throws SQLException {
        for (boolean hasRows = firstHasRows;
                hasRows || statement.getUpdateCount() != -1;
                hasRows = statement.getMoreResults()) {
            if (hasRows) {
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    reader.read(rows);
                }
            }
        }
    }
}
