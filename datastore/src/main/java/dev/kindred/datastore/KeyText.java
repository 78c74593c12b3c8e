package dev.kindred.datastore;

import java.math.BigInteger;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keys as people read and type them: {@code Post(7)/Comment("x")}, or {@code tenant:Post(7)} in a namespace. Quotes may
 * be single, and a name that is one word and no number needs none. {@code Post(?)} is an incomplete key.
 */
public final class KeyText {
    private static final String WORD = "[^\\s\\p{Cntrl}\"'():/\\\\?]++";
    private static final String QUOTED = "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'";
    private static final Pattern PLAIN = Pattern.compile(WORD);
    private static final Pattern NAMESPACE = Pattern.compile("([\\w.-]+):");
    private static final Pattern ELEMENT =
            Pattern.compile("(?s)(%1$s|%2$s)\\((\\?|%1$s|%2$s)\\)(?:/(?!\\z)|\\z)".formatted(WORD, QUOTED));
    private static final Pattern ID = Pattern.compile("-?[0-9]+");
    private static final Pattern SPECIAL = Pattern.compile("[\"\\\\\\p{Cc}]");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(?:u(\\p{XDigit}{4})|(.))");

    private static final int LONGEST_ID = Long.toString(Long.MIN_VALUE).length();

    private KeyText() {}

    /** Text on one line that {@link #parse} reads as the same key. */
    public static String format(Key key) {
        StringJoiner path = new StringJoiner("/", key.namespace().isEmpty() ? "" : key.namespace() + ":", "");
        for (Key element : key.path()) {
            String kind = PLAIN.matcher(element.kind()).matches() ? element.kind() : quote(element.kind());
            String name = element.name();
            path.add(kind + "(" + (name != null ? quote(name) : element.isComplete() ? element.id() : "?") + ")");
        }
        return path.toString();
    }

    /** Reads this form, or a {@linkplain Key#toWebSafe web-safe} key. */
    public static Key parse(String given) {
        String text = given.strip();
        if (text.indexOf('(') < 0) {
            try {
                return Key.fromWebSafe(text);
            } catch (IllegalArgumentException e) {
                throw notAKey(text);
            }
        }
        Matcher namespace = NAMESPACE.matcher(text);
        boolean inNamespace = namespace.lookingAt();
        Matcher element = ELEMENT.matcher(text);
        Key key = null;
        int at = inNamespace ? namespace.end() : 0;
        do {
            if (!element.region(at, text.length()).lookingAt()) {
                throw notAKey(text);
            }
            key = element(unquote(element.group(1)), element.group(2)).withParent(key);
            at = element.end();
        } while (at < text.length());
        return inNamespace ? key.inNamespace(namespace.group(1)) : key;
    }

    private static Key element(String kind, String id) {
        if (id.equals("?")) {
            return Key.incomplete(kind);
        }
        if (!ID.matcher(id).matches()) {
            return Key.of(kind, unquote(id));
        }
        BigInteger number = id.length() > LONGEST_ID ? null : new BigInteger(id);
        if (number == null
                || number.bitLength() >= Long.SIZE
                || !number.toString().equals(id)) {
            throw new IllegalArgumentException(
                    Values.brief(id) + " is not a numeric id. If it is a name, put it in quotes.");
        }
        return Key.of(kind, number.longValue());
    }

    private static String quote(String text) {
        return '"'
                + SPECIAL.matcher(text).replaceAll(found -> {
                    char c = found.group().charAt(0);
                    return Matcher.quoteReplacement(
                            Character.isISOControl(c) ? "\\u%04x".formatted((int) c) : "\\" + c);
                })
                + '"';
    }

    private static String unquote(String text) {
        if (text.charAt(0) != '"' && text.charAt(0) != '\'') {
            return text;
        }
        return ESCAPE.matcher(text.substring(1, text.length() - 1))
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null
                                ? found.group(2)
                                : Character.toString(Integer.parseInt(found.group(1), 16))));
    }

    private static IllegalArgumentException notAKey(String text) {
        return new IllegalArgumentException("'" + Values.brief(text)
                + "' is not a key. Write one as Post(7), User(\"ada\") or Post(7)/Comment(2).");
    }
}
