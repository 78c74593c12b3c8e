package dev.kindred.cli.internal.admin;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an index as it is printed: {@code Post(tags, likes desc)}, {@code unique User(email)} or {@code Comment(ancestor, date)}. */
public final class IndexText {
    private static final Pattern INDEX =
            Pattern.compile("(?i)(unique\\s+)?([^(]*[^(\\s])\\s*\\(\\s*((?:ancestor|__ancestor__)\\s*,)?(.+)\\)");
    private static final Pattern COLUMN = Pattern.compile("(?i)(.+?)(?:\\s+(asc|desc))?");

    private static final int LONGEST = 2_000;

    private IndexText() {}

    public static Index parse(String text) {
        if (text.length() > LONGEST) {
            throw new IllegalArgumentException(
                    "An index has at most " + LONGEST + " characters, not " + text.length() + ".");
        }
        Matcher index = INDEX.matcher(text.strip());
        if (!index.matches()) {
            throw notAnIndex(text);
        }
        List<Sort> columns = new ArrayList<>();
        for (String part : index.group(4).split(",", -1)) {
            Matcher column = COLUMN.matcher(part.strip());
            if (!column.matches()) {
                throw notAnIndex(text);
            }
            columns.add(new Sort(column.group(1), "desc".equalsIgnoreCase(column.group(2))));
        }
        return new Index(index.group(2), columns, index.group(3) != null, index.group(1) != null);
    }

    private static IllegalArgumentException notAnIndex(String text) {
        return new IllegalArgumentException(
                "'" + text
                        + "' is not an index. Write one as Post(tags, likes desc), unique User(email) or Comment(ancestor, date).");
    }
}
