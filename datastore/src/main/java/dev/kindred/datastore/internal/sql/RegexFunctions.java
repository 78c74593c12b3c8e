package dev.kindred.datastore.internal.sql;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.sql.Connection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.h2.engine.Mode;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;

/**
 * Regular expressions that a timeout can end, in the place of H2's. Java's matcher cannot be interrupted, but it reads its
 * text all the time, so the text looks at the clock.
 */
public final class RegexFunctions {
    private static final int REMEMBERED_CHARACTERS = 1 << 16;
    private static final int READS_BETWEEN_CHECKS = 1 << 14;

    /** H2 matches constants while it plans, when a statement has no timeout yet. */
    private static final long READS_WHILE_PLANNING = 20_000_000;

    private static final LoadingCache<String, Pattern> PATTERNS = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(REMEMBERED_CHARACTERS)
            .<String, Pattern>weigher((regex, pattern) -> regex.length())
            .build(regex -> Pattern.compile(regex, Pattern.UNICODE_CASE));

    private static final Pattern ESCAPE = Pattern.compile("(?s)[\\\\$](\\d)|\\\\.|\\$");

    private RegexFunctions() {}

    public static @Nullable Boolean regexpLike(Value text, @Nullable String regex) {
        return regexpLike(text, regex, "");
    }

    /** Text that has a collation matches in any case, unless the flags say otherwise. */
    public static @Nullable Boolean regexpLike(Value text, @Nullable String regex, @Nullable String flags) {
        String whole = text.getString();
        return (whole == null || regex == null || flags == null)
                ? null
                : matcher(whole, regex, (text.getValueType() == Value.VARCHAR_IGNORECASE ? "i" : "") + flags)
                        .find();
    }

    public static @Nullable String regexpReplace(
            Connection connection, @Nullable String text, @Nullable String regex, @Nullable String replacement) {
        return regexpReplace(connection, text, regex, replacement, "");
    }

    /** PostgreSQL replaces only the first match, unless it has the flag {@code g}. */
    public static @Nullable String regexpReplace(
            Connection connection,
            @Nullable String text,
            @Nullable String regex,
            @Nullable String replacement,
            @Nullable String flags) {
        if (text == null || regex == null || replacement == null || flags == null) {
            return null;
        }
        Mode mode = ((SessionLocal) ((JdbcConnection) connection).getSession()).getMode();
        boolean postgreSql = mode.getEnum() == Mode.ModeEnum.PostgreSQL;
        String groups =
                mode.getEnum() == Mode.ModeEnum.REGULAR ? replacement : withJavaGroups(replacement, !postgreSql);
        Matcher matcher = matcher(text, regex, postgreSql ? flags.replace("g", "") : flags);
        try {
            return postgreSql && !flags.contains("g") ? matcher.replaceFirst(groups) : matcher.replaceAll(groups);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw SqlErrors.misfit(
                    "The replacement " + replacement + " does not fit its regular expression: " + e.getMessage(), e);
        }
    }

    /** MariaDB and PostgreSQL write a group as {@code \1}, and MySQL as {@code $1}. */
    private static String withJavaGroups(String replacement, boolean dollars) {
        return ESCAPE.matcher(replacement).replaceAll(match -> {
            String found = match.group();
            boolean dollar = found.startsWith("$");
            return Matcher.quoteReplacement(
                    match.group(1) != null && (dollars || !dollar)
                            ? "$" + match.group(1)
                            : dollar ? "\\" + found : found);
        });
    }

    /** @param options where to start, which match to take, the flags, and which group to give */
    public static @Nullable String regexpSubstr(@Nullable String text, @Nullable String regex, Value... options) {
        if (text == null || regex == null || Stream.of(options).anyMatch(ValueNull.class::isInstance)) {
            return null;
        }
        int start = options.length > 0 ? options[0].getInt() - 1 : 0;
        int group = options.length > 3 ? options[3].getInt() : 0;
        Matcher matcher = matcher(text, regex, options.length > 2 ? options[2].getString() : "");
        boolean found = start >= 0 && start <= text.length() && matcher.find(start);
        for (int left = options.length > 1 ? options[1].getInt() : 1; found && left > 1; left--) {
            found = matcher.find();
        }
        return found && group >= 0 && group <= matcher.groupCount() ? matcher.group(group) : null;
    }

    private static Matcher matcher(String text, String regex, String flags) {
        StringBuilder flagged = new StringBuilder();
        for (int i = 0; i < flags.length(); i++) {
            flagged.append(
                    switch (flags.charAt(i)) {
                        case 'i' -> "(?i)";
                        case 'c' -> "(?-i)";
                        case 'n' -> "(?s)";
                        case 'm' -> "(?m)";
                        default ->
                            throw SqlErrors.unsupported(
                                    "A regular expression takes the flags i, c, n and m, not " + flags + ".");
                    });
        }
        try {
            return PATTERNS.get(flagged.append(regex).toString()).matcher(new TimedText(text));
        } catch (PatternSyntaxException e) {
            throw SqlErrors.misfit(regex + " is no regular expression: " + e.getDescription() + ".", e);
        }
    }

    private static final class TimedText implements CharSequence {
        private final String text;
        private long reads;

        TimedText(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++reads % READS_BETWEEN_CHECKS == 0) {
                if (reads > READS_WHILE_PLANNING && Execution.currentOrNull() == null) {
                    throw SqlErrors.tooLarge("A regular expression takes too long on a constant text. Simplify it.");
                }
                Execution.checkTime();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
