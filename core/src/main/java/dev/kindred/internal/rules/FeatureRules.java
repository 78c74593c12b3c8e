package dev.kindred.internal.rules;

import static dev.kindred.internal.rules.Annotated.JPA;
import static dev.kindred.internal.rules.Annotated.KINDRED;

import dev.kindred.internal.rules.MappedAttribute.AttributeForm;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Where search, collations, expiry and an expando cannot go, as far as a declaration shows. Only boot knows what a converter stores. */
public final class FeatureRules {
    private static final String NUMBERS =
            "boolean|byte|short|int|long|float|double|java\\.lang\\.(Boolean|Byte|Short|Integer|Long|Float|Double)";
    private static final Pattern NO_TEXT = Pattern.compile(NUMBERS + "|java\\.time\\.(Instant|.*Date|.*Time)");
    private static final Pattern NO_INSTANT = Pattern.compile(NUMBERS + "|java\\.lang\\.String|java\\.time\\.Local.*");

    private FeatureRules() {}

    static void check(MappedAttribute attribute, Consumer<String> refuse) {
        Annotated annotated = attribute.annotated();
        AttributeForm form = attribute.form();
        String type = annotated.has(JPA + "Convert") ? "" : attribute.type();
        if (annotated.has(KINDRED + "Searchable")
                && ((form != AttributeForm.BASIC && form != AttributeForm.ELEMENTS)
                        || NO_TEXT.matcher(type).matches())) {
            refuse.accept(notText(attribute.toString()));
        }
        if (annotated.has(KINDRED + "IgnoreCase")) {
            if (form == AttributeForm.TO_ONE
                    || (form == AttributeForm.TO_MANY && !annotated.has(JPA + "MapKeyColumn"))
                    || NO_TEXT.matcher(type).matches()) {
                refuse.accept(attribute
                        + " has @IgnoreCase, but holds no text. Remove the mark, or name a converter with @Convert.");
            }
        }
        if (annotated.has(KINDRED + "ExpiresAt")
                && (form != AttributeForm.BASIC || NO_INSTANT.matcher(type).matches())) {
            refuse.accept(notAnInstant(attribute.toString()));
        }
        if (annotated.has(KINDRED + "Expando")
                && !(attribute.type().equals("java.util.Map")
                        && attribute.path().equals(attribute.name()))) {
            refuse.accept(attribute
                    + " cannot be an @Expando. Put that alone on a Map<String, Object> field of the entity itself.");
        }
    }

    public static String notText(String attribute) {
        return attribute
                + " is @Searchable, but is not stored as text. Mark a String or a collection of them, other than the id, or name a converter with @Convert.";
    }

    public static String notAnInstant(String attribute) {
        return attribute
                + " has @ExpiresAt, but is not stored as an instant. Make it an Instant, OffsetDateTime or ZonedDateTime, or name a converter with @Convert.";
    }
}
