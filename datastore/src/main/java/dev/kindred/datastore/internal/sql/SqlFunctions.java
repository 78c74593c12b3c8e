package dev.kindred.datastore.internal.sql;

import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The functions that Kindred adds to H2's in every mode but its own, and the list of all. Each public static method of a
 * mode's classes is one: {@code findInSet} is FIND_IN_SET.
 */
public final class SqlFunctions {
    private SqlFunctions() {}

    /** The statements that make a mode's functions known to H2. */
    static List<String> declarations(SqlMode mode) {
        List<Class<?>> classes = switch (mode) {
            case H2 -> List.of(RegexFunctions.class);
            case MYSQL ->
                List.of(
                        RegexFunctions.class,
                        SqlFunctions.class,
                        JsonFunctions.class,
                        MySqlFunctions.class,
                        MySqlTimeFunctions.class);
            case POSTGRESQL ->
                List.of(RegexFunctions.class, SqlFunctions.class, JsonFunctions.class, PostgreSqlFunctions.class);
        };
        return Stream.concat(
                        Stream.of("CREATE ALIAS NEXTVAL FOR '" + Sequence.class.getName() + ".nextValue'"),
                        classes.stream()
                                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                                .filter(method -> Modifier.isPublic(method.getModifiers()))
                                .map(method -> "CREATE ALIAS \"%s\" %s FOR '%s.%s'"
                                        .formatted(
                                                mode.fold(method.getName()
                                                        .replaceAll("\\p{Upper}", "_$0")
                                                        .toUpperCase(Locale.ROOT)),
                                                method.getParameterCount() > 0 ? "DETERMINISTIC" : "",
                                                method.getDeclaringClass().getName(),
                                                method.getName()))
                                .distinct())
                .toList();
    }

    /** Every mode has this one. */
    public static final class Sequence {
        private Sequence() {}

        public static long nextValue(String sequence) {
            return Execution.current().context.nextValue(sequence);
        }
    }

    public static @Nullable String md5(@Nullable String text) throws NoSuchAlgorithmException {
        return digest("MD5", text);
    }

    static @Nullable String digest(String algorithm, @Nullable String text) throws NoSuchAlgorithmException {
        return text == null
                ? null
                : HexFormat.of()
                        .formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(StandardCharsets.UTF_8)));
    }

    public static @Nullable String reverse(@Nullable String text) {
        return text == null ? null : new StringBuilder(text).reverse().toString();
    }

    static List<String> split(String text, String separator) {
        return separator.isEmpty() ? List.of(text) : List.of(text.split(Pattern.quote(separator), -1));
    }

    /** Both databases count a POSIX offset such as {@code UTC+2} in their own way, so only names and plain offsets are taken. */
    static ZoneId zone(String name) {
        try {
            return name.equalsIgnoreCase("system")
                    ? ZoneId.systemDefault()
                    : ZoneId.of(name.length() == 3 ? name.toUpperCase(Locale.ROOT) : name);
        } catch (DateTimeException e) {
            throw SqlErrors.misfit("There is no time zone " + name + ". Give a name such as Europe/Oslo.", e);
        }
    }
}
