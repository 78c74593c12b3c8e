package dev.kindred.datastore.internal.sql;

import static dev.kindred.datastore.internal.sql.SqlText.NAME;
import static dev.kindred.datastore.internal.sql.SqlText.PART;
import static dev.kindred.datastore.internal.sql.SqlText.clauses;
import static dev.kindred.datastore.internal.sql.SqlText.items;
import static dev.kindred.datastore.internal.sql.SqlText.numbered;
import static dev.kindred.datastore.internal.sql.SqlText.pattern;
import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.SqlType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.h2.api.ErrorCode;
import org.h2.message.DbException;
import org.h2.util.HasSQL;

/** MySQL's and PostgreSQL's own forms of INSERT, UPDATE and DELETE, as H2's. Each method takes and gives a statement's code. */
record ChangeSpellings(SqlText text, List<EntityTable> tables) {
    private static final String KEYWORD =
            "(?:set|where|using|order|limit|join|inner|left|cross|values|select|returning|default)\\b";
    private static final String TARGET =
            "(?<table>" + NAME + ")(?: (?:as )?+(?!" + KEYWORD + ")(?<alias>" + PART + "))?+";
    private static final String ROWS = "(?<where>\\bwhere\\b.*?)?(?<order>\\border by\\b.*?)?(?<limit>\\blimit\\b.*)?";
    private static final Pattern UPDATE =
            pattern("\\s*+update (?<from>" + TARGET + "(?<joins>.*?))\\bset\\b(?<set>.*?)" + ROWS);
    private static final Pattern DELETE = pattern(
            "\\s*+delete (?:(?<victim>" + PART + ")(?:\\.\\*)? )?from (?<from>" + TARGET + "(?<joins>.*?))" + ROWS);
    private static final Pattern REPLACE = pattern("\\s*+replace (?:into )?(?<table>" + NAME
            + ")(?<rest>\\s*+(?:\\((?<columns>~*+)\\).*|set\\b(?<set>.*)|.*))");
    private static final Pattern ON_DUPLICATE = pattern("(?<insert>\\s*+insert .*?)(?:(?<=\\))\\s*+as (?<row>" + PART
            + "))?\\s*+\\bon duplicate key update\\b(?<set>.*)");
    private static final Pattern ASSIGNMENT =
            pattern("(?:(?<of>" + PART + ")\\.)?(?<column>" + PART + ")\\s*+=(?<value>.*)");
    private static final Pattern COLUMN =
            pattern("\\bvalues\\s*+\\([^()]*+\\)|(?<![\\w$.'])(?:(" + PART + ")\\.)?(" + PART + ")(?!\\s*+[.(])");
    private static final Pattern SUBQUERY = pattern("\\bselect\\b");

    private static final Pattern RETURNING = pattern(
            "(?<change>\\s*+(?:insert into|update|(?<delete>delete) from) " + TARGET + ".*)\\breturning\\b(?<list>.*)");
    private static final Pattern ON_CONFLICT = pattern(
            "\\s*+insert into " + TARGET
                    + "\\s*+(?:\\((?<columns>~*+)\\))?(?<source>.*)\\bon conflict\\s*+\\((?<key>~*+)\\)\\s*+do (?:nothing|update (?<set>set\\b.*?)(?:\\bwhere\\b(?<where>.*))?)\\s*+");
    private static final Pattern VALUES = pattern("\\s*+values\\b(?<rows>.*)");
    private static final Pattern DELETE_USING =
            pattern("(?<delete>\\s*+delete from " + TARGET + ") using\\b(?<others>.*)");
    private static final Pattern CHANGE = pattern("\\s*+(?:insert|update|delete|replace)\\b");

    /** Past this, assignments that each repeat the one before would grow without bound. */
    private static final int MAX_ASSIGNMENT = 1 << 20;

    static boolean isChange(String code) {
        return CHANGE.matcher(code).lookingAt();
    }

    String ofMySql(String code) {
        if (!isChange(code)) {
            return code;
        }
        UnaryOperator<String> found;
        if ((found = clauses(UPDATE, numbered(code))) != null) {
            return update(found, code);
        }
        if ((found = clauses(DELETE, code)) != null) {
            return delete(found, code);
        }
        if ((found = clauses(REPLACE, code)) != null) {
            return replace(found);
        }
        if ((found = clauses(ON_DUPLICATE, numbered(code))) != null) {
            String row = found.apply("row");
            String set = COLUMN.matcher(found.apply("set"))
                    .replaceAll(name -> Matcher.quoteReplacement(
                            name.group(1) != null && same(name.group(1), row)
                                    ? "values(" + name.group(2) + ")"
                                    : name.group()));
            return found.apply("insert") + " on duplicate key update " + String.join(", ", inTurn(set));
        }
        return code;
    }

    /** H2 joins nothing here, and passes over an ORDER BY. */
    private String update(UnaryOperator<String> update, String code) {
        String alias = aliasIn(update);
        boolean joins = !update.apply("joins").isBlank();
        List<String> set = joins ? items(update.apply("set")) : inTurn(update.apply("set"));
        if (!joins && update.apply("order").isEmpty()) {
            return "update " + update.apply("from") + " set " + String.join(", ", set) + " " + update.apply("where")
                    + " " + update.apply("limit");
        }
        EntityTable table = table(update.apply("table"));
        if (!joins) {
            return "update " + update.apply("from") + " set " + String.join(", ", set) + among(table, alias, update);
        }
        String sameRow = " where (" + key(table, alias) + ") = (" + key(table, "changed_") + ")"
                + update.apply("where").replaceFirst("(?is)where(.*)", " and ($1)");
        StringJoiner assignments = new StringJoiner(", ");
        for (String item : set) {
            UnaryOperator<String> assignment = clauses(ASSIGNMENT, item);
            if (assignment == null) {
                return code;
            }
            if (assignment.apply("of").isEmpty()
                    ? table.positionOf(text.unquoted(assignment.apply("column"))) < 0
                    : !same(assignment.apply("of"), alias)) {
                throw SqlErrors.unsupported(
                        "An UPDATE with a join changes only its first table. Name that table first, or use one statement for each.");
            }
            String value = assignment.apply("value").strip();
            assignments.add(assignment.apply("column") + " = "
                    + (value.matches("(?i)\\?\\d++|default")
                            ? value
                            : "(select " + value + " from " + update.apply("from") + sameRow + " limit 1)"));
        }
        return "update " + update.apply("table") + " changed_ set " + assignments + among(table, alias, update);
    }

    /** In MySQL an assignment sees what those before it have set. */
    private List<String> inTurn(String set) {
        Map<String, String> earlier = new HashMap<>();
        List<String> assignments = new ArrayList<>();
        for (String item : items(set)) {
            UnaryOperator<String> assignment = clauses(ASSIGNMENT, item);
            if (assignment == null) {
                return List.of(set);
            }
            String value = assignment.apply("value");
            if (!SUBQUERY.matcher(value).find()) {
                value = COLUMN.matcher(value)
                        .replaceAll(name -> Matcher.quoteReplacement(
                                name.group(2) == null
                                        ? name.group()
                                        : earlier.getOrDefault(folded(name.group(2)), name.group())));
            }
            if (value.length() > MAX_ASSIGNMENT) {
                throw SqlErrors.tooLarge("The statement's assignments build on each other too often. Split it.");
            }
            earlier.put(folded(assignment.apply("column")), "(" + value + ")");
            assignments.add(assignment.apply("column") + " = " + value);
        }
        return assignments;
    }

    private String delete(UnaryOperator<String> delete, String code) {
        if (delete.apply("joins").isBlank() && delete.apply("order").isEmpty()) {
            return code;
        }
        String victim = delete.apply("victim").isEmpty() ? aliasIn(delete) : delete.apply("victim");
        String name = Pattern.compile("(?i)(" + NAME + ")\\s++(?:as\\s++)?(?=(" + PART + "))")
                .matcher(delete.apply("from"))
                .results()
                .filter(match -> same(match.group(2), victim) && !match.group(1).matches("(?i)join|on|and|or"))
                .map(match -> match.group(1))
                .findFirst()
                .orElse(victim);
        return "delete from " + name + among(table(name), victim, delete);
    }

    /** The condition for the rows that a statement's other clauses select. */
    private String among(EntityTable table, String alias, UnaryOperator<String> clauses) {
        return " where (" + key(table, "") + ") in (select " + key(table, alias) + " from " + clauses.apply("from")
                + " " + clauses.apply("where") + " " + clauses.apply("order") + " " + clauses.apply("limit") + ")";
    }

    /** H2's REPLACE finds no unique key, and keeps the columns that the statement does not name. */
    private String replace(UnaryOperator<String> replace) {
        EntityTable table = table(replace.apply("table"));
        String given = replace.apply("columns") + replace.apply("set");
        Set<String> named = items(given).stream()
                .map(item -> folded(item.split("=", -1)[0]))
                .collect(Collectors.toSet());
        StringJoiner set = new StringJoiner(", ");
        for (int i = 0; i < table.columns().size(); i++) {
            String name = text.name(table.columns().get(i).name());
            if (!table.primaryKey().contains(i)
                    || table.primaryKey().size() == table.columns().size()) {
                set.add(name + " = "
                        + (given.isEmpty() || named.contains(folded(name)) ? "values(" + name + ")" : "default"));
            }
        }
        return "insert into " + replace.apply("table") + replace.apply("rest") + " on duplicate key update " + set;
    }

    String ofPostgreSql(String code) {
        if (!isChange(code)) {
            return code;
        }
        UnaryOperator<String> found;
        if ((found = clauses(RETURNING, numbered(code))) != null) {
            return "select " + found.apply("list") + " from "
                    + (found.apply("delete").isEmpty() ? "final" : "old") + " table ("
                    + ofPostgreSql(found.apply("change")) + ") " + aliasIn(found);
        }
        if ((found = clauses(ON_CONFLICT, numbered(code))) != null) {
            return merge(found);
        }
        if ((found = clauses(DELETE_USING, code)) != null) {
            return found.apply("delete") + " where exists (select 1 from " + found.apply("others") + ")";
        }
        return code;
    }

    private String merge(UnaryOperator<String> insert) {
        EntityTable table = table(insert.apply("table"));
        String alias = aliasIn(insert);
        List<String> columns = insert.apply("columns").isEmpty()
                ? table.columns().stream()
                        .map(column -> text.name(column.name()))
                        .toList()
                : items(insert.apply("columns"));
        UnaryOperator<String> values = clauses(VALUES, insert.apply("source"));
        String source = values == null
                ? insert.apply("source")
                : items(values.apply("rows")).stream()
                        .map(row -> typed(row, table, columns))
                        .collect(joining(", ", "values ", ""));
        String match = items(insert.apply("key")).stream()
                .map(key -> {
                    if (table.positionOf(text.unquoted(key)) < 0) {
                        throw SqlErrors.unsupported("ON CONFLICT takes only columns of its table here. Use MERGE.");
                    }
                    return columns.stream().anyMatch(column -> same(column, key))
                            ? alias + "." + key + " = excluded." + key
                            : "false";
                })
                .collect(joining(" and "));
        String list = String.join(", ", columns);
        return "merge into " + insert.apply("table") + " " + alias + " using (" + source + ") excluded(" + list
                + ") on " + match
                + (insert.apply("set").isEmpty()
                        ? ""
                        : " when matched"
                                + (insert.apply("where").isEmpty() ? "" : " and (" + insert.apply("where") + ")")
                                + " then update " + insert.apply("set"))
                + " when not matched then insert (" + list + ") values ("
                + columns.stream().map(column -> "excluded." + column).collect(joining(", ")) + ")";
    }

    /** Outside an INSERT, H2 would take each parameter for text. */
    private String typed(String row, EntityTable table, List<String> columns) {
        List<String> values = row.length() < 2 ? List.of() : items(row.substring(1, row.length() - 1));
        return values.size() != columns.size()
                ? row
                : IntStream.range(0, values.size())
                        .mapToObj(i -> {
                            int position = table.positionOf(text.unquoted(columns.get(i)));
                            ColumnType type = position < 0
                                    ? null
                                    : table.columns().get(position).type();
                            return type == null || type.sql() == SqlType.JSON
                                    ? values.get(i)
                                    : "cast(" + values.get(i) + " as "
                                            + new SqlValues(type).engineType.getSQL(HasSQL.DEFAULT_SQL_FLAGS) + ")";
                        })
                        .collect(joining(", ", "(", ")"));
    }

    private static String aliasIn(UnaryOperator<String> clauses) {
        return clauses.apply("alias").isEmpty() ? lastPart(clauses.apply("table")) : clauses.apply("alias");
    }

    private static String lastPart(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private EntityTable table(String name) {
        return tables.stream()
                .filter(table -> table.name().equalsIgnoreCase(text.unquoted(lastPart(name))))
                .min(Comparator.comparing(table -> !table.toString().equalsIgnoreCase(text.unquoted(name))))
                .orElseThrow(() -> DbException.get(ErrorCode.TABLE_OR_VIEW_NOT_FOUND_1, text.unquoted(name)));
    }

    private String key(EntityTable table, String alias) {
        if (table.primaryKey().isEmpty()) {
            throw SqlErrors.unsupported("The table " + table
                    + " has no primary key, which a change with a join or an ORDER BY needs. Use EXISTS.");
        }
        return table.primaryKey().stream()
                .map(i -> (alias.isEmpty() ? "" : alias + ".")
                        + text.name(table.columns().get(i).name()))
                .collect(joining(", "));
    }

    private boolean same(String name, String other) {
        return folded(name).equals(folded(other));
    }

    private String folded(String name) {
        return text.unquoted(name).toLowerCase(Locale.ROOT);
    }
}
