package dev.kindred.blog.web;

import dev.kindred.blog.domain.Draft;
import java.text.Normalizer;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a user typed, kept so that it can be shown again beside what is wrong with it. */
public final class Form {
    public static final int SHORTEST_PASSWORD = 10;
    private static final int MOST_TAGS = 10;
    private static final int LONGEST_TAG = 30;
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9._-]*");
    /** What shows as nothing, or cannot stand in the feed's XML. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF&&[^\\n\\t]]");

    private final Map<Field, String> values = new EnumMap<>(Field.class);
    private final Map<Field, String> problems = new EnumMap<>(Field.class);

    static Form of(Draft draft) {
        Form form = new Form();
        form.values.putAll(Map.of(
                Field.TITLE, draft.title(), Field.BODY, draft.body(), Field.TAGS, String.join(", ", draft.tags())));
        return form;
    }

    static Form submitted(Visit visit, Field... fields) {
        Form form = new Form();
        for (Field field : fields) {
            String typed = Objects.toString(visit.sent(field.parameter()), "");
            // Browsers send a line break as two characters, but count it as one.
            String value = switch (field) {
                case PASSWORD, NEW_PASSWORD -> typed;
                case BODY, TEXT -> UNPRINTABLE.matcher(typed).replaceAll("").stripTrailing();
                case NAME -> line(typed).toLowerCase(Locale.ROOT);
                default -> line(typed);
            };
            form.values.put(field, value);
            form.check(field, value);
        }
        return form;
    }

    static String line(String typed) {
        return UNPRINTABLE
                .matcher(typed)
                .replaceAll(" ")
                .replaceAll("\\s+", " ")
                .strip();
    }

    private void check(Field field, String value) {
        if (value.isEmpty() && field.isRequired()) {
            refuse(field, "Fill this in.");
        } else if (value.length() > field.maxLength) {
            refuse(field, "Use at most %d characters; this has %d.".formatted(field.maxLength, value.length()));
        } else if (field == Field.NAME && !isName(value)) {
            refuse(field, "Use the letters a to z and digits, with dots, hyphens or underscores after the first.");
        } else if (field == Field.TAGS
                && (tags().size() > MOST_TAGS || tags().stream().anyMatch(tag -> tag.length() > LONGEST_TAG))) {
            refuse(
                    field,
                    "Use at most %d tags of up to %d characters, with commas between them."
                            .formatted(MOST_TAGS, LONGEST_TAG));
        }
    }

    public static boolean isName(String name) {
        return name.length() <= Field.NAME.maxLength && NAME.matcher(name).matches();
    }

    /** For a password that is being chosen. */
    Form requiringLong(Field password) {
        if (value(password).length() < SHORTEST_PASSWORD) {
            refuse(password, "Use at least " + SHORTEST_PASSWORD + " characters.");
        }
        return this;
    }

    void refuse(Field field, String problem) {
        problems.putIfAbsent(field, problem);
    }

    public String value(Field field) {
        return values.getOrDefault(field, "");
    }

    public @Nullable String problem(Field field) {
        return problems.get(field);
    }

    /** Whether this is the first field with a problem, where the browser should put the user. */
    public boolean isFirstProblem(Field field) {
        return !isValid() && problems.keySet().iterator().next() == field;
    }

    boolean isValid() {
        return problems.isEmpty();
    }

    Draft draft() {
        return new Draft(value(Field.TITLE), value(Field.BODY), tags());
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
