package dev.kindred.queries;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes random queries on the {@link Press} model, none of which can fail. */
final class QueryGenerator {
    private enum Type {
        NUMBER,
        TEXT,
        DATE,
        STATUS
    }

    private record Step(String attribute, String target) {}

    private record Variable(String alias, String type) {}

    /** The paths of each entity or element, by type. The empty path is a basic element itself. */
    private static final Map<String, Map<Type, List<String>>> PATHS = Map.of(
            "Post",
                    Map.of(
                            Type.NUMBER,
                                    List.of(
                                            ".id",
                                            ".views",
                                            ".bytes",
                                            ".rating",
                                            ".price",
                                            ".picture.width",
                                            ".author.id"),
                            Type.TEXT, List.of(".title", ".note"),
                            Type.DATE, List.of(".published"),
                            Type.STATUS, List.of(".status", ".former")),
            "Author",
                    Map.of(
                            Type.NUMBER,
                            List.of(".id", ".age", ".address.zip", ".mentor.id"),
                            Type.TEXT,
                            List.of(".name", ".address.city")),
            "Remark",
                    Map.of(
                            Type.NUMBER,
                            List.of(".id", ".stars", ".post.id", ".author.id"),
                            Type.TEXT,
                            List.of(".text")),
            "Tag", Map.of(Type.NUMBER, List.of(".uses"), Type.TEXT, List.of(".name")),
            "Profile", Map.of(Type.NUMBER, List.of(".id"), Type.TEXT, List.of(".bio")),
            "Dog", Map.of(Type.NUMBER, List.of(".id", ".keeper.id"), Type.TEXT, List.of(".name", ".breed")),
            "address", Map.of(Type.NUMBER, List.of(".zip"), Type.TEXT, List.of(".city")),
            "word", Map.of(Type.TEXT, List.of("")));

    private static final Map<String, List<Step>> STEPS = Map.of(
            "Post",
                    List.of(
                            new Step("author", "Author"),
                            new Step("remarks", "Remark"),
                            new Step("tags", "Tag"),
                            new Step("lines", "word"),
                            new Step("places", "address")),
            "Author",
                    List.of(
                            new Step("mentor", "Author"),
                            new Step("posts", "Post"),
                            new Step("profile", "Profile"),
                            new Step("nicknames", "word")),
            "Remark", List.of(new Step("post", "Post"), new Step("author", "Author")),
            "Tag", List.of(new Step("posts", "Post")),
            "Dog", List.of(new Step("walker", "Author")));

    private static final List<String> ROOTS = List.of("Post", "Post", "Author", "Remark", "Tag", "Dog");
    private static final List<String> COMPARISONS = List.of(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ");

    private final Random random;
    private int aliases;

    QueryGenerator(long seed) {
        random = new Random(seed);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }

    String next() {
        aliases = 0;
        List<Variable> variables = new ArrayList<>();
        String from =
                from(variables, List.of(), random.nextInt(4)) + (oneIn(8) ? "" : " where " + condition(variables, 2));
        String first = path(variables, pick(List.of(Type.NUMBER, Type.TEXT)));
        if (oneIn(4)) {
            String number = path(variables, Type.NUMBER);
            String aggregate =
                    pick(List.of("count(", "count(distinct ", "sum(", "min(", "max(", "avg(")) + number + ")";
            return oneIn(3)
                    ? "select count(*), " + aggregate + from
                    : "select " + first + ", " + aggregate + from + " group by " + first
                            + (oneIn(2) ? " having count(*) > 1" : "");
        }
        boolean distinct = oneIn(4);
        List<String> items = Stream.of(
                        first, value(variables, pick(List.of(Type.NUMBER, Type.TEXT)), random.nextInt(2)))
                .distinct()
                .toList();
        String select = "select " + (distinct ? "distinct " : "") + String.join(", ", items) + from;
        if (oneIn(3)) {
            return select;
        }
        String order = IntStream.rangeClosed(1, items.size())
                .mapToObj(position ->
                        position + pick(List.of("", "", " desc", " desc", " nulls last", " desc nulls first")))
                .collect(joining(", ", " order by ", ""));
        return select
                + order
                + (oneIn(2)
                        ? " limit " + (1 + random.nextInt(8)) + (oneIn(2) ? " offset " + random.nextInt(5) : "")
                        : "");
    }

    private Variable declare(String type, List<Variable> variables) {
        Variable variable = new Variable("v" + aliases++, type);
        variables.add(variable);
        return variable;
    }

    private String from(List<Variable> variables, List<Variable> outer, int joins) {
        Variable root = declare(pick(ROOTS), variables);
        StringBuilder from = new StringBuilder(" from " + root.type + " " + root.alias);
        for (int i = 0; i < joins; i++) {
            List<Variable> before = List.copyOf(variables);
            Variable start = pick(before);
            String join = oneIn(2) ? " left join " : " join ";
            if (oneIn(6) || !STEPS.containsKey(start.type)) {
                Variable joined = declare(pick(ROOTS), variables);
                Type type = pick(List.of(Type.NUMBER, Type.TEXT));
                from.append(join + joined.type + " " + joined.alias + " on " + path(List.of(joined), type) + " = "
                        + path(before, type));
            } else {
                Step step = pick(STEPS.get(start.type));
                Variable joined = declare(step.target, variables);
                from.append(join + start.alias + "." + step.attribute + " " + joined.alias);
                // Hibernate puts a condition on a many-to-many's target into its inner join, whatever else it names.
                from.append(oneIn(4) ? " on " + condition(List.of(joined), 0) : "");
            }
        }
        variables.addAll(outer);
        return from.toString();
    }

    private String path(List<Variable> variables, Type type) {
        List<String> paths = variables.stream()
                .flatMap(variable -> PATHS.get(variable.type).getOrDefault(type, List.of()).stream()
                        .map(path -> variable.alias + path))
                .toList();
        return paths.isEmpty() ? null : pick(paths);
    }

    private String literal(Type type) {
        return switch (type) {
            case NUMBER ->
                pick(List.of("0", "1", "2", "3", "5", "9", "25", "30", "-1", "2.5", "0.1", "12.5", "3000000000L"));
            case TEXT -> "'" + (oneIn(4) ? pick(List.of("Oslo", "Lima", "jpa", "pug")) : pick(PressData.WORDS)) + "'";
            case DATE -> "{d '2024-01-" + (10 + random.nextInt(20)) + "'}";
            case STATUS -> "dev.kindred.queries.Press$Status." + pick(List.of(Press.Status.values()));
        };
    }

    private String value(List<Variable> variables, Type type, int depth) {
        String path = path(variables, type);
        if (depth == 0 || type == Type.DATE || type == Type.STATUS) {
            return path;
        }
        return pick(
                type == Type.NUMBER
                        ? List.of(
                                "(" + path + " + " + path(variables, type) + ")",
                                "abs(" + path + ")",
                                "coalesce(" + path + ", 1)",
                                "length(" + path(variables, Type.TEXT) + ")")
                        : List.of(
                                "upper(" + path + ")",
                                "substring(" + path + ", 2, 2)",
                                "trim(" + path + ")",
                                "coalesce(" + path + ", 'bee')",
                                "concat(" + path + ", 't')"));
    }

    private String condition(List<Variable> variables, int depth) {
        if (depth > 0 && !oneIn(3)) {
            String both = "(" + condition(variables, depth - 1) + (oneIn(2) ? " and " : " or ")
                    + condition(variables, depth - 1) + ")";
            return oneIn(5) ? "not " + both : both;
        }
        Type type = pick(List.of(Type.NUMBER, Type.NUMBER, Type.NUMBER, Type.TEXT, Type.TEXT, Type.DATE, Type.STATUS));
        if (path(variables, type) == null) {
            type = Type.TEXT;
        }
        String value = value(variables, type, oneIn(6) ? 1 : 0);
        String not = oneIn(4) ? " not" : "";
        int choice = random.nextInt(depth > 0 ? 10 : 8);
        if (type == Type.STATUS || choice == 0) {
            return value + not + " in (" + literal(type) + ", " + literal(type) + ")";
        }
        return switch (choice) {
            case 1 -> value + " is" + (oneIn(2) ? " not" : "") + " null";
            case 2 -> value + not + " between " + literal(type) + " and " + literal(type);
            case 3 ->
                path(variables, Type.TEXT) + not + " like '"
                        + pick(List.of("an%", "%t%", "be_", "ant", "_nt%", "%", "j%a")) + "'";
            case 4 -> value + pick(COMPARISONS) + path(variables, type);
            case 8, 9 -> subquery(variables, not);
            default -> value + pick(COMPARISONS) + literal(type);
        };
    }

    private String subquery(List<Variable> outer, String not) {
        List<Variable> variables = new ArrayList<>();
        String from = from(variables, outer, random.nextInt(2));
        Type type = pick(List.of(Type.NUMBER, Type.TEXT));
        String inner = path(variables.subList(0, 1), type);
        String correlation = oneIn(2)
                ? " and " + path(variables.subList(0, 1), Type.NUMBER) + pick(COMPARISONS) + path(outer, Type.NUMBER)
                : "";
        String rest = from + " where " + condition(variables, 0) + correlation + ")";
        String value = path(outer, type);
        return switch (random.nextInt(4)) {
            case 0 -> not + " exists (select 1" + rest;
            case 1 -> value + not + " in (select " + inner + rest;
            case 2 -> value + pick(COMPARISONS) + pick(List.of("all", "any")) + " (select " + inner + rest;
            default -> value + pick(COMPARISONS) + "(select max(" + inner + ")" + rest;
        };
    }
}
