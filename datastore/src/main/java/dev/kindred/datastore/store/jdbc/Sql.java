package dev.kindred.datastore.store.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** SQL text and its binary parameters. */
record Sql(String text, List<byte[]> parameters) {
    /** Both are far below any server's default packet limit, even when the driver sends bytes as hex. */
    private static final int MAX_BYTES = 1 << 20;

    private static final int MAX_PARAMETERS = 2_000;

    static Sql of(String text, byte[]... parameters) {
        return new Sql(text, List.of(parameters));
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

    /** Splits parts, in order, into groups that are each small enough to send at once. */
    static List<List<Sql>> groups(List<Sql> parts) {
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
            if (i > start && (bytes + size > MAX_BYTES || parameters + count > MAX_PARAMETERS)) {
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

    void bind(PreparedStatement statement) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            statement.setBytes(i + 1, parameters.get(i));
        }
    }
}
