package dev.kindred.internal.rules;

import static dev.kindred.internal.rules.Annotated.HIBERNATE;
import static dev.kindred.internal.rules.Annotated.JPA;
import static dev.kindred.internal.rules.Annotated.KINDRED;

import dev.kindred.internal.ownership.DefaultText;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An attribute of an entity, or of an embeddable in it.
 *
 * @param path the dotted way from the entity, with [] after a collection of embeddables
 * @param type the canonical name of a basic value's class or primitive type; empty for any other form
 * @param constants the names of that class's constants, or null if it is no enum
 * @param inId whether it is the id or a part of it
 */
public record MappedAttribute(
        String entity,
        String path,
        AttributeForm form,
        String type,
        @Nullable List<String> constants,
        boolean inId,
        Annotated annotated) {
    /** What has no stored form, or none that could be read back from a key. */
    private static final Pattern NO_ID_TYPES = Pattern.compile(
            "java\\.lang\\.Object|java\\.time\\.OffsetTime|java\\.util\\.(Collection|List|Set|Map|concurrent\\..*)"
                    + "|(?!(byte|char|java\\.lang\\.Byte|java\\.lang\\.Character)\\[]$).*\\[]");

    /** What an attribute holds. */
    public enum AttributeForm {
        BASIC,
        EMBEDDED,
        ELEMENTS,
        TO_ONE,
        TO_MANY
    }

    public String name() {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    public boolean isInCollection() {
        return path.contains("[");
    }

    /** Whether it may own or be owned. What lies in a collection's embeddables has no key of its own for that. */
    public boolean isRelation() {
        return (form == AttributeForm.TO_ONE || form == AttributeForm.TO_MANY) && !isInCollection();
    }

    /** The name of its own property, within the entity or embeddable that has it. */
    public String property() {
        return form == AttributeForm.BASIC ? StoredNames.property(name(), annotated) : name();
    }

    public void check(Consumer<String> refuse) {
        AnnotationRules.check(toString(), annotated, refuse);
        if (!isRelation() && (annotated.has(KINDRED + "Owned") || annotated.has(KINDRED + "Parent"))) {
            refuse.accept(this + " is marked @Owned or @Parent, but is no relation of an entity. Remove the mark.");
        }
        StoredNames.checkProperty(toString(), property(), refuse);
        if (inId && NO_ID_TYPES.matcher(type).matches() && !annotated.has(JPA + "Convert")) {
            refuse.accept(
                    "The id of %s is not supported: %s is a %s, which cannot be part of a key. Use a number, String, UUID or Key."
                            .formatted(entity, path, type));
        }
        if (annotated.has(KINDRED + "WebSafeKey")
                && !(inId && path.equals(name()) && type.equals("java.lang.String"))) {
            refuse.accept(this
                    + " is marked @WebSafeKey, which is for an @Id that is a String. Remove the mark, or use a Key.");
        }
        boolean plain = form == AttributeForm.BASIC
                && !inId
                && path.equals(name())
                && !annotated.has(JPA + "Version")
                && !annotated.has(HIBERNATE + "NaturalId");
        if (!plain
                && annotated
                        .find(HIBERNATE + "ColumnTransformer")
                        .filter(use -> !use.text("read").isBlank() || !AnnotationRules.writesAsItIs(use.text("write")))
                        .isPresent()) {
            refuse.accept(
                    this
                            + " has @ColumnTransformer, which Kindred supports only on an entity's own basic attribute that is no id, natural id or version. Use an AttributeConverter.");
        }
        FeatureRules.check(this, refuse);
        annotated.find(KINDRED + "WhenMissing").ifPresent(use -> checkDefault(use.text("value"), refuse));
    }

    private void checkDefault(String text, Consumer<String> refuse) {
        if (form != AttributeForm.BASIC || inId) {
            refuse.accept(this + " has @WhenMissing, which is for a basic attribute other than the id. Remove it.");
        } else if (!type.isEmpty()) {
            try {
                DefaultText.parse(text, type, constants);
            } catch (IllegalArgumentException e) {
                refuse.accept(this + " " + e.getMessage());
            }
        }
    }

    @Override
    public String toString() {
        return entity + "." + path;
    }
}
