package dev.kindred.queries;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Makes random SQL on the tables of {@link Press}, rich in the conditions and orders that reach keys and indexes. */
final class SqlGenerator {
    private static final List<String> NUMBERS = List.of("0", "1", "3", "3.0", "2.5", "-1", "7", "25", "'5'", "null");
    private static final List<String> TEXTS =
            List.of("'ant'", "'Ant'", "'bee'", "''", "'b'", "'éclair'", "'jpa'", "'Oslo'", "null");
    private static final List<String> TIMES =
            List.of("timestamp '2024-01-10 00:00:00'", "date '2024-01-02'", "'2024-02-01'");

    /** A table's columns of each sort, and those that tell its rows apart. */
    private record Source(String table, String key, String numbers, String texts, String times) {}

    private static final List<Source> SOURCES = List.of(
            new Source(
                    "Post",
                    "id",
                    "id views author_id rating price width former",
                    "title note",
                    "published edited stamp"),
            new Source("Author", "id", "id age mentor_id zip", "name city", ""),
            new Source("Remark", "id", "id stars post_id author_id", "text", ""),
            new Source("Animal", "id", "id lives keeper_id walker_id", "name breed dtype", ""),
            new Source("Book", "id", "id shelf books_order", "title", ""),
            new Source("Edition", "code printing", "printing copies", "code", ""),
            new Source("Shift", "driver_id turn", "driver_id turn vehicle_id", "", ""),
            new Source("Truck", "id", "id tons", "", ""),
            new Source("Post_lines", "post_id lines_order", "post_id lines_order", "lines", ""),
            new Source("Post_Tag", "posts_id tags_name", "posts_id", "tags_name", ""),
            new Source("Author_scores", "author_id scores_key", "author_id scores", "scores_key", ""));

    private final Random random;

    SqlGenerator(long seed) {
        random = new Random(seed);
    }

    private <T> T pick(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }

    private String column(String alias, String names) {
        return alias + "." + pick(List.of(names.split(" ", -1)));
    }

    private static String keyOf(Source source, String alias) {
        return Stream.of(source.key().split(" ", -1))
                .map(name -> alias + "." + name)
                .collect(joining(", "));
    }

    private String condition(Source source, String alias, int depth) {
        if (depth > 0 && random.nextInt(2) == 0) {
            return "(" + condition(source, alias, depth - 1) + pick(List.of(" and ", " and ", " or ", " and not "))
                    + condition(source, alias, depth - 1) + ")";
        }
        int sort = random.nextInt(5);
        boolean text = sort < 2 && !source.texts().isEmpty();
        boolean time = sort == 2 && !source.times().isEmpty();
        String column = column(alias, text ? source.texts() : time ? source.times() : source.numbers());
        List<String> values = text ? TEXTS : time ? TIMES : NUMBERS;
        return switch (random.nextInt(8)) {
            case 0 -> column + pick(List.of(" is null", " is not null"));
            case 1 -> column + " in (" + pick(values) + ", " + pick(values) + ", " + pick(values) + ")";
            case 2 -> column + " between " + pick(values) + " and " + pick(values);
            case 3 ->
                text
                        ? column + " like " + pick(List.of("'an%'", "'%e'", "'be_'"))
                        : time
                                ? column + " is null"
                                : column + " in (select s.views from Post s where " + condition(SOURCES.get(0), "s", 0)
                                        + ")";
            default -> column + pick(List.of(" = ", " = ", " < ", " >= ", " > ", " <= ", " <> ")) + pick(values);
        };
    }

    private String order(Source source, String alias) {
        return column(alias, (source.numbers() + " " + source.texts()).strip())
                + pick(List.of("", "", " desc", " desc", " nulls last")) + ", ";
    }

    String select() {
        Source source = pick(SOURCES);
        String keys = keyOf(source, "a");
        String from = source.table() + " a";
        String where = random.nextInt(5) == 0 ? "true" : condition(source, "a", 2);
        String order = random.nextBoolean() ? order(source, "a") : "";
        if (random.nextInt(3) == 0) {
            Source other = pick(SOURCES);
            from += pick(List.of(" join ", " left join ")) + other.table() + " b on " + column("b", other.numbers())
                    + " = " + column("a", source.numbers())
                    + (random.nextBoolean() ? " and " + condition(other, "b", 1) : "");
            keys += ", " + keyOf(other, "b");
            order += random.nextInt(3) == 0 ? order(other, "b") : "";
        }
        if (random.nextInt(6) == 0) {
            String group = column("a", source.numbers());
            return "select %s, count(*), max(%s) from %s where %s group by %1$s order by 1"
                    .formatted(group, column("a", source.numbers()), from, where);
        }
        return "select %s from %s where %s order by %s%1$s%s"
                .formatted(keys, from, where, order, pick(List.of("", " desc", " limit 5", " desc limit 3 offset 2")));
    }

    String change() {
        Source source = pick(SOURCES);
        String where = " a where " + condition(source, "a", 1);
        return switch (source.table()) {
            case "Post" ->
                "update Post a set views = views + id, title = note, author_id = "
                        + pick(List.of("2", "null", "author_id")) + where.substring(2);
            case "Author" -> "update Author a set zip = age, name = city" + where.substring(2);
            case "Remark" ->
                "update Remark a set post_id = " + pick(List.of("1", "null", "stars + 1")) + where.substring(2);
            case "Edition" -> "update Edition a set copies = printing" + where.substring(2);
            case "Book", "Shift" ->
                "insert into Tag (name, uses) select concat_ws('-', 'of', " + keyOf(source, "a") + "), 0 from "
                        + source.table() + where;
            default -> "delete from " + source.table() + where;
        };
    }
}
