package dev.kindred.internal.rules;

import static dev.kindred.internal.rules.Annotated.JPA;

import java.util.Locale;
import java.util.function.Consumer;

/** The names of kinds, properties and columns. */
public final class StoredNames {
    /** A copy of the owner's reference, kept only where a constraint needs it as a value. */
    public static final String OWNER = "$owner";

    private StoredNames() {}

    /** The kind of a hierarchy with this root. Keys hold it, so it outlasts a renaming. */
    public static String kind(String entityName, Annotated rootClass) {
        return rootClass.find(Annotated.KINDRED + "FormerName").stream()
                .flatMap(former -> former.values("value").stream().map(Object::toString))
                .findFirst()
                .orElse(entityName);
    }

    /** The property that holds a basic attribute. */
    public static String property(String attribute, Annotated annotated) {
        // A column that is only read, or lies in another table, may share its name with another attribute.
        return annotated
                .find(JPA + "Column")
                .filter(column -> (column.flag("insertable") || column.flag("updatable"))
                        && column.text("table").isEmpty())
                .map(column -> unquoted(column.text("name")))
                .filter(name -> !name.isEmpty() && !name.contains("."))
                .orElse(attribute);
    }

    /** The property that no attribute maps, and that is kept on behalf of one such as {@code Post.comments}. */
    public static String hidden(String attribute) {
        return "$" + attribute.replace('.', '$');
    }

    /** The property in which a collection's elements keep their positions or map keys. */
    public static String hiddenKey(String collection) {
        return hidden(collection) + "$key";
    }

    public static String unquoted(String column) {
        return column.replaceAll("[`\"\\[\\]]", "");
    }

    /** A column's name in a form that is the same before and after a naming strategy. */
    public static String loosely(String column) {
        return unquoted(column).replace("_", "").toLowerCase(Locale.ROOT);
    }

    public static void checkKind(String kind, Consumer<String> refuse) {
        if (isTheDatastores(kind)) {
            refuse.accept("The entity name " + kind + " is reserved. Leave out the double underscores.");
        }
    }

    static void checkProperty(String where, String property, Consumer<String> refuse) {
        if (isTheDatastores(property) || property.startsWith("$")) {
            refuse.accept(
                    "%s would be stored as '%s', but names like __x__ and $x are reserved. Rename it, or give it another @Column name."
                            .formatted(where, property));
        }
    }

    private static boolean isTheDatastores(String name) {
        return name.matches("__.*__");
    }
}
