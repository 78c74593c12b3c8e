package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.internal.fragment.CollectionSql;
import dev.kindred.internal.fragment.Fragment;
import dev.kindred.internal.fragment.FragmentCompiler;
import dev.kindred.internal.fragment.FragmentRow;
import dev.kindred.internal.fragment.FragmentText;
import dev.kindred.internal.fragment.Operand;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.MappingExpr;
import dev.kindred.internal.plan.function.ScalarFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.hibernate.engine.spi.FilterDefinition;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.mapping.FilterConfiguration;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.sql.Template;
import org.jspecify.annotations.Nullable;

/** Compiles the SQL of annotations, once Hibernate has marked the row's own columns in it as it would for a database. */
record Fragments(FragmentCompiler compiler, ColumnTypes types, SessionFactoryImplementor factory) {
    private static final ColumnType TRUTH = ColumnType.of(ScalarType.BOOLEAN);
    private static final Pattern TEXT_OR_PARAMETER = Pattern.compile("'[^']*+'|::|:(\\w++)");
    private static final Pattern MARKED_WORD = Pattern.compile("\\b" + Fragment.ROW + "\\.([\\p{L}\\d_$]++)");
    private static final Pattern DIRECTION =
            Pattern.compile("(?is)(.+?)(?:\\s+(asc|desc))?(?:\\s+nulls\\s+(first|last))?");

    private Fragment of(String origin, String sql, Map<String, Operand> columns, @Nullable ColumnType type) {
        return compiler.compile(new FragmentText(origin, qualified(sql, columns), columns), type);
    }

    Fragment check(String where, String sql, Map<String, Operand> columns) {
        return compiler.compile(new FragmentText("A check constraint of " + where, sql, columns), TRUTH);
    }

    /** The value of an attribute that is {@link Link.Computed}, from its one formula or the parts of its foreign key. */
    Operand formula(String where, Attribute attribute, List<SelectableMapping> parts, Map<String, Operand> columns) {
        if (attribute.value() instanceof ValueModel.Basic basic) {
            return formula(where, parts.get(0), basic.codec(), columns);
        }
        KindModel target = requireNonNull(attribute.target()).kind();
        List<Operand> id = IntStream.range(0, parts.size())
                .mapToObj(i -> formula(where, parts.get(i), target.ids().parts().get(i), columns))
                .toList();
        ScalarFunction reference = new ScalarFunction(
                "reference to " + target,
                true,
                values -> target.ids()
                        .keyOf(IntStream.range(0, id.size())
                                .mapToObj(values::get)
                                .toList()));
        return new Operand(
                row -> new Expr.Call(
                        reference, id.stream().map(part -> part.value().at(row)).toList()),
                ColumnType.of(ScalarType.KEY));
    }

    private Operand formula(String where, SelectableMapping part, BasicCodec codec, Map<String, Operand> columns) {
        ColumnType type = types.of(new ColumnValue(part, new ColumnSource.Constant(null), codec), null);
        String sql = onlyColumnsMarked(part.getSelectionExpression().replace(Template.TEMPLATE, Fragment.ROW), columns);
        return new Operand(compiler.compile(new FragmentText("The formula of " + where, sql, columns), type), type);
    }

    /** The value of a {@code @ColumnTransformer}'s attribute, from its column. */
    Operand reading(String where, String sql, ColumnValue column, Map<String, Operand> columns) {
        ColumnType type = types.of(column, null);
        return new Operand(of("The transformer of " + where, sql, columns, type), type);
    }

    /** What a {@code @ColumnTransformer} stores, with the row's element for its one parameter. */
    Fragment writing(String where, String sql, ColumnValue column) {
        ColumnType type = types.of(column, null);
        String numbered = sql.replace("?", "?1");
        return compiler.compile(
                new FragmentText(
                        "The transformer of " + where,
                        numbered,
                        Map.of(),
                        List.of(new Operand(FragmentRow::element, type)),
                        false),
                type);
    }

    private String qualified(String sql, Map<String, Operand> columns) {
        return onlyColumnsMarked(
                Template.renderWhereStringTemplate(
                                sql,
                                Fragment.ROW,
                                factory.getJdbcServices().getDialect(),
                                factory.getTypeConfiguration())
                        .replace("{alias}", Fragment.ROW),
                columns);
    }

    /** Hibernate takes every word that it does not know for a column, and so also those of another database's SQL. */
    private static String onlyColumnsMarked(String sql, Map<String, Operand> columns) {
        return MARKED_WORD
                .matcher(sql)
                .replaceAll(match -> java.util.regex.Matcher.quoteReplacement(
                        columns.containsKey(match.group(1).toLowerCase(Locale.ROOT)) ? match.group() : match.group(1)));
    }

    /** @param columns called only if there is any SQL */
    RowConditions conditions(
            String where,
            @Nullable String restriction,
            List<FilterConfiguration> filters,
            Supplier<Map<String, Operand>> columns) {
        return new RowConditions(
                restriction == null || restriction.isBlank()
                        ? List.of()
                        : List.of(of("The restriction of " + where, restriction, columns.get(), TRUTH)),
                filters.stream()
                        .filter(filter -> !filter.getName().equals(TenantColumns.FILTER))
                        .map(filter -> filter(where, filter, columns.get()))
                        .toList());
    }

    private RowConditions.Filtered filter(String where, FilterConfiguration filter, Map<String, Operand> columns) {
        FilterDefinition definition = factory.getFilterDefinition(filter.getName());
        String sql = filter.getCondition();
        Map<@Nullable String, String> aliases = new HashMap<>(filter.getAliasTableMap(factory));
        aliases.remove(null);
        for (String alias : aliases.keySet()) {
            sql = sql.replace("{" + alias + "}", Fragment.ROW);
        }
        sql = aliases.isEmpty() && filter.useAutoAliasInjection()
                ? qualified(sql, columns)
                : sql.replace("{alias}", Fragment.ROW);
        String origin = "The filter " + filter.getName() + " of " + where;
        List<Operand> parameters = new ArrayList<>();
        String numbered = TEXT_OR_PARAMETER.matcher(sql).replaceAll(match -> {
            if (match.group(1) == null) {
                return java.util.regex.Matcher.quoteReplacement(match.group());
            }
            parameters.add(parameter(origin, definition, match.group(1)));
            return "?" + parameters.size();
        });
        return new RowConditions.Filtered(
                filter.getName(),
                definition.isAppliedToLoadByKey(),
                compiler.compile(new FragmentText(origin, numbered, columns, parameters, true), TRUTH));
    }

    private Operand parameter(String origin, FilterDefinition filter, String name) {
        JdbcMapping type = filter.getParameterJdbcMapping(name);
        if (type == null) {
            throw new BootException(
                    origin + " has the parameter :" + name + ", which its @FilterDef lacks. Add a @ParamDef.");
        }
        BasicCodec codec = BasicCodecs.of(type, factory);
        Expr argument = new MappingExpr.Argument(filter.getFilterName(), name, codec);
        return new Operand(row -> argument, types.of(type, codec.storedType(), null));
    }

    List<CollectionSql.SortKey> order(String where, String sql, Map<String, Operand> columns) {
        List<CollectionSql.SortKey> order = new ArrayList<>();
        for (String item : items(sql)) {
            java.util.regex.Matcher parts = DIRECTION.matcher(item.strip());
            if (!parts.matches()) {
                throw new BootException("The order of " + where + " has an empty item. Remove the comma.");
            }
            boolean descending = "desc".equalsIgnoreCase(parts.group(2));
            order.add(new CollectionSql.SortKey(
                    of("The order of " + where, parts.group(1), columns, null),
                    descending,
                    parts.group(3) == null ? !descending : parts.group(3).equalsIgnoreCase("first")));
        }
        return order;
    }

    /** Splits at the commas outside parentheses and quotes. */
    private static List<String> items(String sql) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (MatchResult match :
                Pattern.compile("'[^']*+'|[(),]").matcher(sql).results().toList()) {
            depth += match.group().equals("(") ? 1 : match.group().equals(")") ? -1 : 0;
            if (depth == 0 && match.group().equals(",")) {
                items.add(sql.substring(start, match.start()));
                start = match.end();
            }
        }
        items.add(sql.substring(start));
        return items;
    }
}
