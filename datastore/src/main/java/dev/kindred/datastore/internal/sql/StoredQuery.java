package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.table.ColumnType;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcResultSet;
import org.h2.message.DbException;
import org.h2.util.HasSQL;
import org.h2.value.DataType;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/** A query whose parameters and results are stored values. Each parameter has the type of a column, whatever its value. */
public final class StoredQuery {
    private static final Pattern TEXT_OR_PARAMETER = Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\?(\\d++)");

    private final String template;
    private final List<SqlValues> parameters;
    private final List<@Nullable SqlValues> results;
    private final String withNulls;

    /**
     * @param template it has {@code ?1} for the first parameter
     * @param results the type to read each column as; null for any that sorts as the column does
     */
    public StoredQuery(String template, List<ColumnType> parameters, List<? extends @Nullable ColumnType> results) {
        this.template = template;
        this.parameters = parameters.stream().map(SqlValues::new).toList();
        this.results = results.stream()
                .<@Nullable SqlValues>map(type -> type == null ? null : new SqlValues(type))
                .toList();
        this.withNulls = sql(Collections.nCopies(parameters.size(), Collections.singletonList(null)));
    }

    private String sql(List<? extends List<?>> arguments) {
        int[] before = new int[arguments.size() + 1];
        for (int i = 0; i < arguments.size(); i++) {
            before[i + 1] = before[i] + arguments.get(i).size();
        }
        return TEXT_OR_PARAMETER.matcher(template).replaceAll(match -> {
            if (match.group(1) == null) {
                return Matcher.quoteReplacement(match.group());
            }
            int index = Integer.parseInt(match.group(1)) - 1;
            List<?> values = arguments.get(index);
            return IntStream.range(0, values.size())
                    .mapToObj(i -> "CAST(?" + (before[index] + i + 1) + " AS " + typeOf(index, values.get(i)) + ")")
                    .collect(Collectors.joining(", "));
        });
    }

    private String typeOf(int parameter, @Nullable Object value) {
        return value instanceof BigDecimal decimal && hasOwnScale(parameter, value)
                ? "NUMERIC(" + (decimal.precision() + Math.abs(decimal.scale())) + ", " + Math.max(0, decimal.scale())
                        + ")"
                : parameters.get(parameter).engineType.getSQL(HasSQL.DEFAULT_SQL_FLAGS);
    }

    /** The type for decimals of any scale would drop their trailing zeros. */
    private boolean hasOwnScale(int parameter, @Nullable Object value) {
        return value instanceof BigDecimal
                && parameters.get(parameter).engineType.getValueType() == Value.DECFLOAT;
    }

    /** Throws if the engine cannot run it, and reads nothing. */
    public void check(SqlEngine engine) throws SQLException {
        engine.prepare(
                        reading(() -> {
                            throw new IllegalStateException("Nothing is read.");
                        }),
                        withNulls,
                        ResultSet.TYPE_FORWARD_ONLY)
                .close();
    }

    private static SqlHost reading(StatementContext context) {
        return new SqlHost() {
            @Override
            public <T extends @Nullable Object> T run(CheckedStatement statement, StatementWork<T> work)
                    throws SQLException {
                return work.run(context);
            }
        };
    }

    /** @param arguments for each parameter its one value or, if it stands in an IN, any number */
    public List<@Nullable Object[]> rows(SqlEngine engine, StatementContext context, List<? extends List<?>> arguments)
            throws SQLException {
        boolean usual = IntStream.range(0, arguments.size())
                .allMatch(i -> arguments.get(i).size() == 1
                        && !hasOwnScale(i, arguments.get(i).get(0)));
        String sql = usual ? withNulls : sql(arguments);
        GuardedConnection connection = engine.guarded(reading(context));
        try (PreparedStatement statement = connection.prepareAlone(sql, ResultSet.TYPE_FORWARD_ONLY)) {
            int number = 0;
            for (int i = 0; i < arguments.size(); i++) {
                for (Object value : arguments.get(i)) {
                    statement.setObject(++number, parameters.get(i).toEngine(value, context, connection.session));
                }
            }
            List<@Nullable Object[]> rows = new ArrayList<>();
            try (ResultSet found = statement.executeQuery()) {
                while (found.next()) {
                    rows.add(stored(found.unwrap(JdbcResultSet.class), connection.session));
                }
            }
            return rows;
        } catch (DbException e) {
            throw e.getSQLException();
        }
    }

    private @Nullable Object[] stored(JdbcResultSet row, SessionLocal session) {
        @Nullable Object[] values = new Object[results.size()];
        for (int i = 0; i < values.length; i++) {
            Value value = row.getInternal(i + 1);
            SqlValues type = results.get(i);
            values[i] = (type != null ? type : new SqlValues(ColumnType.of(sortingAs(value.getValueType()))))
                    .toStored(value, session);
        }
        return values;
    }

    private static ScalarType sortingAs(int type) {
        return DataType.isNumericType(type) || type == Value.BOOLEAN
                ? ScalarType.DECIMAL
                : type == Value.TIMESTAMP_TZ
                        ? ScalarType.INSTANT
                        : DataType.isIntervalType(type) ? ScalarType.DURATION : ScalarType.STRING;
    }
}
