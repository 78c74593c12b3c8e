package dev.kindred.appengine.services.internal.config;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One queue or cron job of a file. The names are YAML's, as in {@code bucket_size}, and the retry parameters lie among
 * the other fields.
 *
 * @param place where it is, for messages
 */
public record Fields(String place, Map<String, String> values) {
    private static final String DECIMAL = "([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]{1,2})?";
    private static final Map<Character, Integer> SECONDS = Map.of('s', 1, 'm', 60, 'h', 3_600, 'd', 86_400);

    void add(String name, String value) {
        if (values.put(name.replace('-', '_'), value.strip()) != null) {
            throw fault("has '" + name + "' twice");
        }
    }

    public IllegalArgumentException fault(String what) {
        return new IllegalArgumentException(place + " " + what + ".");
    }

    public void only(String... known) {
        for (String name : values.keySet()) {
            if (!List.of(known).contains(name)) {
                throw fault("has '" + name + "', which is none of " + String.join(", ", known));
            }
        }
    }

    public Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name)).filter(value -> !value.isEmpty());
    }

    public String required(String name) {
        return text(name).orElseThrow(() -> fault("needs a '" + name + "'"));
    }

    public Optional<String> matching(String name, String pattern, String expected) {
        Optional<String> text = text(name);
        if (text.isPresent() && !text.get().matches(pattern)) {
            throw fault("has the " + name + " '" + text.get() + "', which must be " + expected);
        }
        return text;
    }

    public Optional<Integer> integer(String name) {
        return matching(name, "[0-9]{1,9}", "a whole number of up to nine digits")
                .map(Integer::valueOf);
    }

    public Optional<Double> decimal(String name) {
        return matching(name, DECIMAL, "a number").map(Double::valueOf);
    }

    /** A time such as {@code 2d}, in seconds. */
    public Optional<Long> seconds(String name) {
        return matching(name, DECIMAL + " *[smhd]", "a number and one of s, m, h and d, such as 2d")
                .map(text -> (long) (Double.parseDouble(text.substring(0, text.length() - 1)) * unitOf(text)));
    }

    /** A rate such as {@code 10/m}, for each second. */
    public Optional<Double> rate(String name) {
        return matching(name, "0|" + DECIMAL + " */ *[smhd]", "a number for each s, m, h or d, such as 5/s")
                .map(text ->
                        text.equals("0") ? 0 : Double.parseDouble(text.substring(0, text.indexOf('/'))) / unitOf(text));
    }

    private static int unitOf(String text) {
        return requireNonNull(SECONDS.get(text.charAt(text.length() - 1)));
    }
}
