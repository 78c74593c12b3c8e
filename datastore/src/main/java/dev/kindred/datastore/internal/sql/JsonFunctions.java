package dev.kindred.datastore.internal.sql;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.h2.util.json.JSONArray;
import org.h2.util.json.JSONNumber;
import org.h2.util.json.JSONObject;
import org.h2.util.json.JSONString;
import org.h2.util.json.JSONStringSource;
import org.h2.util.json.JSONStringTarget;
import org.h2.util.json.JSONValue;
import org.h2.util.json.JSONValueTarget;
import org.jspecify.annotations.Nullable;

/** MySQL's and PostgreSQL's ways to read JSON, which they take and give as text. */
public final class JsonFunctions {
    private static final Pattern STEP = Pattern.compile("\\.([\\p{L}\\d_$]++)|\\.\"([^\"]*+)\"|\\[(\\d++)]");

    private JsonFunctions() {}

    private static @Nullable JSONValue at(@Nullable String json, List<String> steps) {
        JSONValue value;
        try {
            value = json == null ? null : JSONStringSource.parse(json, new JSONValueTarget());
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw SqlErrors.misfit("A JSON function was given text that is no JSON.", e);
        }
        for (String step : steps) {
            value = value instanceof JSONObject object
                    ? object.getFirst(step)
                    : value instanceof JSONArray array && step.matches("-?\\d{1,9}")
                            ? array.getElement(Integer.parseInt(step) + (step.startsWith("-") ? array.length() : 0))
                            : null;
        }
        return value;
    }

    /** MySQL's, as in {@code $.tags[0]}. */
    private static @Nullable JSONValue atPath(@Nullable String json, @Nullable String path) {
        if (path == null) {
            return null;
        }
        if (!STEP.matcher(path).replaceAll("").equals("$")) {
            throw SqlErrors.unsupported(
                    "The JSON path " + path + " has more than names and positions, as in $.tags[0].");
        }
        return at(
                json,
                STEP.matcher(path)
                        .results()
                        .map(step -> step.group(step.group(1) != null ? 1 : step.group(2) != null ? 2 : 3))
                        .toList());
    }

    private static @Nullable String json(@Nullable JSONValue value) {
        return value == null ? null : value.toString();
    }

    private static @Nullable String text(@Nullable JSONValue value) {
        return value instanceof JSONString string ? string.getString() : json(value);
    }

    public static @Nullable String jsonExtract(@Nullable String json, @Nullable String path) {
        return json(atPath(json, path));
    }

    public static @Nullable String jsonExtractText(@Nullable String json, @Nullable String path) {
        return text(atPath(json, path));
    }

    public static @Nullable String jsonValue(@Nullable String json, @Nullable String path) {
        JSONValue value = atPath(json, path);
        return value instanceof JSONObject || value instanceof JSONArray ? null : textOrNull(json(value));
    }

    public static @Nullable String jsonQuote(@Nullable String text) {
        return text == null
                ? null
                : JSONStringTarget.encodeString(new StringBuilder(), text, false)
                        .toString();
    }

    public static @Nullable Boolean jsonOverlaps(@Nullable String json, @Nullable String other) {
        JSONValue whole = at(json, List.of());
        JSONValue wanted = at(other, List.of());
        if (whole instanceof JSONObject || wanted instanceof JSONObject) {
            throw SqlErrors.unsupported(
                    "JSON_OVERLAPS takes arrays and single values. For objects, use JSON_CONTAINS.");
        }
        return (whole == null || wanted == null)
                ? null
                : Stream.of(wanted instanceof JSONArray several ? several.getArray() : new JSONValue[] {wanted})
                        .anyMatch(each -> contains(whole, each));
    }

    public static @Nullable String jsonUnquote(@Nullable String json) {
        return json != null && json.startsWith("\"") ? text(at(json, List.of())) : json;
    }

    public static @Nullable Integer jsonLength(@Nullable String json) {
        return jsonLength(json, "$");
    }

    public static @Nullable Integer jsonLength(@Nullable String json, @Nullable String path) {
        JSONValue value = atPath(json, path);
        if (value == null) {
            return null;
        }
        return value instanceof JSONArray array
                ? array.length()
                : value instanceof JSONObject object ? object.getMembers().length : 1;
    }

    public static @Nullable Integer jsonbArrayLength(@Nullable String json) {
        return jsonLength(json);
    }

    /** PostgreSQL's {@code ->}. */
    public static @Nullable String jsonField(@Nullable String json, @Nullable String step) {
        return step == null ? null : json(at(json, List.of(step)));
    }

    /** Its {@code ->>}. */
    public static @Nullable String jsonFieldText(@Nullable String json, @Nullable String step) {
        return textOrNull(jsonField(json, step));
    }

    /** Its {@code #>}, with a path such as <code>{tags,0}</code>. */
    public static @Nullable String jsonAtPath(@Nullable String json, @Nullable String path) {
        return path == null
                ? null
                : json(at(
                        json,
                        Stream.of(path.split("[{},]", -1))
                                .map(String::strip)
                                .filter(step -> !step.isEmpty())
                                .toList()));
    }

    /** Its {@code #>>}. */
    public static @Nullable String jsonAtPathText(@Nullable String json, @Nullable String path) {
        return textOrNull(jsonAtPath(json, path));
    }

    private static @Nullable String textOrNull(@Nullable String json) {
        return "null".equals(json) ? null : jsonUnquote(json);
    }

    public static @Nullable Boolean jsonbExists(@Nullable String json, String name) {
        JSONValue value = at(json, List.of());
        if (value == null) {
            return null;
        }
        return value instanceof JSONObject object
                ? object.getFirst(name) != null
                : Stream.of(value instanceof JSONArray array ? array.getArray() : new JSONValue[] {value})
                        .anyMatch(each -> each instanceof JSONString text
                                && text.getString().equals(name));
    }

    public static @Nullable Boolean jsonContains(@Nullable String json, @Nullable String part) {
        return jsonContains(json, part, "$");
    }

    public static @Nullable Boolean jsonContains(@Nullable String json, @Nullable String part, @Nullable String path) {
        JSONValue whole = atPath(json, path);
        JSONValue wanted = at(part, List.of());
        return (whole == null || wanted == null) ? null : contains(whole, wanted);
    }

    private static boolean contains(@Nullable JSONValue whole, JSONValue part) {
        if (whole instanceof JSONArray array) {
            return Stream.of(part instanceof JSONArray several ? several.getArray() : new JSONValue[] {part})
                    .allMatch(wanted -> Stream.of(array.getArray()).anyMatch(each -> contains(each, wanted)));
        }
        if (whole instanceof JSONObject object && part instanceof JSONObject members) {
            return Stream.of(members.getMembers())
                    .allMatch(member -> contains(object.getFirst(member.getKey()), member.getValue()));
        }
        return (whole instanceof JSONNumber a && part instanceof JSONNumber b)
                ? a.getBigDecimal().compareTo(b.getBigDecimal()) == 0
                : part.toString().equals(json(whole));
    }
}
