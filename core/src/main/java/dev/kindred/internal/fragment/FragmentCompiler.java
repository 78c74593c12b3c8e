package dev.kindred.internal.fragment;

import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.sql.StoredQuery;
import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.internal.plan.MappingExpr;
import dev.kindred.internal.plan.ValueList;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a unit's fragments at boot. One that is {@linkplain SimpleFragments simple} becomes the planner's own expression.
 * Any other becomes a query for the SQL engine, over one row whose columns are parameters. So the row need not be
 * stored, as when a check is tested, and is not read a second time.
 */
public final class FragmentCompiler implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("\"([^\"]++)\"|`([^`]++)`|([\\p{L}_][\\p{L}\\d_$]*+)");

    private final EngineQueries queries;
    private @Nullable JdbcConnection parsing;

    public FragmentCompiler(EngineQueries queries) {
        this.queries = queries;
    }

    /** @param type that of its values; null if they are only keys to sort by */
    public Fragment compile(FragmentText text, @Nullable ColumnType type) {
        ScalarType stored = type == null ? null : type.stored();
        Fragment simple = type != null && stored == null
                ? null
                : SimpleFragments.of(text, stored == null ? Object.class : stored.javaType(), session());
        return simple != null ? simple : inEngine(text, type);
    }

    private Fragment inEngine(FragmentText text, @Nullable ColumnType type) {
        List<Operand> operands = new ArrayList<>(text.parameters());
        StringJoiner row = new StringJoiner(", ", " FROM (SELECT ", ") " + Fragment.ROW).setEmptyValue("");
        for (String name : namesIn(text.sql())) {
            Operand column = text.columns().get(name);
            if (column != null) {
                operands.add(column);
                row.add("?" + operands.size() + " \"" + name + "\"");
            }
        }
        EngineQueries.Prepared query = queries
        .new Prepared(
                text.origin(),
                new StoredQuery(
                        "SELECT (" + text.sql() + "\n)" + row,
                        operands.stream().map(Operand::column).toList(),
                        Collections.singletonList(type)));
        if (!text.optional()) {
            queries.add(query);
        }
        return at -> new MappingExpr.InTransaction(
                (values, work) -> query.rows(
                                Stream.of(values).map(ValueList::valuesOf).toList(), work)
                        .get(0)[0],
                operands.stream().map(operand -> operand.value().at(at)).toList());
    }

    /** Every word that may be one of the row's columns. One too many does no harm. */
    private static List<String> namesIn(String sql) {
        return NAME.matcher(sql.replaceAll("'[^']*+'", " "))
                .results()
                .map(match -> match.group(match.group(1) != null ? 1 : match.group(2) != null ? 2 : 3)
                        .toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
    }

    /** The parser wants a session, for which an empty database does. */
    private SessionLocal session() {
        try {
            if (parsing == null) {
                parsing = new JdbcConnection(
                        "jdbc:h2:mem:;NON_KEYWORDS=KEY,VALUE,USER,YEAR,MONTH,DAY,HOUR,MINUTE,SECOND",
                        null,
                        "",
                        "",
                        false);
            }
            return (SessionLocal) parsing.getSession();
        } catch (SQLException e) {
            throw new IllegalStateException("H2 cannot start.", e);
        }
    }

    @Override
    public void close() {
        if (parsing != null) {
            parsing.getSession().close();
        }
    }
}
