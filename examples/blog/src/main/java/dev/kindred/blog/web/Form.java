package dev.kindred.blog.web;

import dev.kindred.blog.domain.Author;
import dev.kindred.blog.domain.Draft;
import dev.kindred.blog.domain.Entry;
import io.javalin.http.Context;
import java.text.Normalizer;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a user typed, kept so that it can be shown again beside what is wrong with it. */
public final class Form {
    static final List<Field> ENTRY = List.of(Field.TITLE, Field.BODY, Field.TAGS, Field.NAME, Field.WEBSITE);
    static final List<Field> COMMENT = List.of(Field.TEXT, Field.NAME, Field.WEBSITE);

    private static final int MAX_TAGS = 10;
    private static final int MAX_TAG_LENGTH = 30;
    private static final Pattern WEB_ADDRESS = Pattern.compile("(?i)https?://[^\\s/]\\S*");

    private final Map<Field, String> values;

    private Form(Map<Field, String> values) {
        this.values = values;
    }

    static Form empty() {
        return new Form(Map.of());
    }

    static Form of(Entry entry) {
        return new Form(Map.of(
                Field.TITLE, entry.title(),
                Field.BODY, entry.body(),
                Field.TAGS, String.join(", ", entry.tags()),
                Field.NAME, entry.author().name(),
                Field.WEBSITE, Objects.toString(entry.author().website(), "")));
    }

    static Form submitted(Context request, List<Field> fields) {
        Map<Field, String> values = new EnumMap<>(Field.class);
        for (Field field : fields) {
            String text = Objects.toString(request.formParam(field.parameter()), "");
            // Browsers send a line break as two characters, but count it as one.
            values.put(
                    field,
                    field.isMultiline()
                            ? text.replace("\r\n", "\n").stripTrailing()
                            : text.replaceAll("[\\s\\p{Cc}]+", " ").strip());
        }
        return new Form(values);
    }

    public String value(Field field) {
        return values.getOrDefault(field, "");
    }

    /** What is wrong with a field's value, if anything. */
    public @Nullable String problem(Field field) {
        String value = values.get(field);
        if (value == null) {
            return null;
        }
        if (value.isEmpty()) {
            return field.isRequired() ? "Fill this in." : null;
        }
        if (value.length() > field.maxLength) {
            return "Use at most %d characters; this has %d.".formatted(field.maxLength, value.length());
        }
        if (field == Field.WEBSITE && !WEB_ADDRESS.matcher(value).matches()) {
            return "Give an address that starts with https:// or http://.";
        }
        if (field == Field.TAGS
                && (tags().size() > MAX_TAGS || tags().stream().anyMatch(tag -> tag.length() > MAX_TAG_LENGTH))) {
            return "Use at most %d tags of up to %d characters, with commas between them."
                    .formatted(MAX_TAGS, MAX_TAG_LENGTH);
        }
        return null;
    }

    /** Whether this is the first field with a problem, where the browser should put the user. */
    public boolean isFirstProblem(Field field) {
        return values.keySet().stream()
                .filter(each -> problem(each) != null)
                .findFirst()
                .equals(Optional.of(field));
    }

    boolean isValid() {
        return values.keySet().stream().allMatch(field -> problem(field) == null);
    }

    Draft draft() {
        return new Draft(value(Field.TITLE), value(Field.BODY), author(), tags());
    }

    Author author() {
        String website = value(Field.WEBSITE);
        return new Author(value(Field.NAME), website.isEmpty() ? null : website);
    }

    private List<String> tags() {
        return Stream.of(value(Field.TAGS).split(","))
                .map(Form::tag)
                .filter(tag -> !tag.isEmpty())
                .distinct()
                .toList();
    }

    /** The one spelling under which a tag is stored and looked up. */
    static String tag(String typed) {
        return Normalizer.normalize(typed.strip().toLowerCase(Locale.ROOT), Normalizer.Form.NFC);
    }
}
