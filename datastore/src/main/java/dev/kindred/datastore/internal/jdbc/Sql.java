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
import org.jspecify.annotations.Nullable;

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

    /** Makes a value of one row of a result. */
    interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** Sets a driver's options on a statement. */
    interface Setup {
        void apply(PreparedStatement statement) throws SQLException;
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
    private static List<List<byte[]>> lists(List<byte[]> parameters, int width) {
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

    /** Statements that together hold the rows, which are given as keys and values in turns. */
    static List<Sql> withRows(List<byte[]> rows, UnaryOperator<String> statement) {
        List<Sql> statements = new ArrayList<>();
        for (List<byte[]> some : lists(rows, 2)) {
            statements.add(new Sql(statement.apply("(?, ?)" + ", (?, ?)".repeat(some.size() / 2 - 1)), some));
        }
        return statements;
    }

    /** The statement once for each condition. */
    static List<Sql> where(String statement, List<Sql> conditions) {
        List<Sql> statements = new ArrayList<>();
        conditions.forEach(condition -> statements.add(condition.within(text -> statement + " WHERE " + text)));
        return statements;
    }

    static List<Sql> concat(List<Sql> first, List<Sql> second) {
        List<Sql> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    static Sql join(String separator, List<Sql> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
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
            long size = parts.get(i).parameterBytes();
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

    private long parameterBytes() {
        long bytes = 0;
        for (byte[] parameter : parameters) {
            bytes += parameter.length;
        }
        return bytes;
    }

    /** About how many are sent. */
    long bytes() {
        return text.length() + parameterBytes();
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

    <T> List<T> list(Connection connection, RowMapper<T> mapper) throws SQLException {
        List<T> rows = new ArrayList<>();
        run(connection, statement -> {}, row -> rows.add(mapper.map(row)));
        return rows;
    }

    /** Runs the statements for their error; null if there is none. */
    @Nullable
    SQLException failureOn(Connection connection) {
        try {
            run(connection, statement -> {}, row -> {});
            return null;
        } catch (SQLException e) {
            return e;
        }
    }

    boolean worksOn(Connection connection) {
        return failureOn(connection) == null;
    }

    /** Runs the statements, and reads every result, since a driver that streams reports errors no sooner. */
    void run(Connection connection, Setup setup, RowReader reader) throws SQLException {
        if (parameters.isEmpty()) {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                readAll(statement, statement.execute(text), reader);
            }
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            setup.apply(statement);
            bind(statement);
            readAll(statement, statement.execute(), reader);
        }
    }

    /** Runs one insert. If that is wanted, gives the number that it has left in LAST_INSERT_ID, and else 0. */
    long insert(Connection connection, boolean wantsNumber) throws SQLException {
        int keys = wantsNumber ? Statement.RETURN_GENERATED_KEYS : Statement.NO_GENERATED_KEYS;
        try (Statement statement =
                parameters.isEmpty() ? connection.createStatement() : connection.prepareStatement(text, keys)) {
            if (parameters.isEmpty()) {
                statement.setEscapeProcessing(false);
                statement.executeUpdate(text, keys);
            } else {
                bind((PreparedStatement) statement);
                ((PreparedStatement) statement).executeUpdate();
            }
            ResultSet numbers = wantsNumber ? statement.getGeneratedKeys() : null;
            return numbers != null && numbers.next() ? numbers.getLong(1) : 0;
        }
    }

    private void bind(PreparedStatement statement) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            statement.setBytes(i + 1, parameters.get(i));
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
