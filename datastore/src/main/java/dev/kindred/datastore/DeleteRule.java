package dev.kindred.datastore;

import java.util.List;
import java.util.stream.Stream;

/**
 * What becomes of the entities that refer to one which is deleted, in place of refusing the delete.
 *
 * @param property holds the reference; it may be dotted, and lead through lists
 * @param target the kind that it refers to
 * @param classes if there are any, the rule is only for entities whose {@value #CLASS_PROPERTY} is among them
 * @param copies the properties that follow from the reference, and become null with it
 */
public record DeleteRule(String property, String target, Action action, List<String> classes, List<String> copies) {
    /** The property in which a mapper names an entity's class. */
    public static final String CLASS_PROPERTY = "$class";

    /** Starts the name of each note that holds a rule. Notes are kept by every release that writes the catalog. */
    static final String NOTE = "__on_delete__";

    /** What is done to a referrer. */
    public enum Action {
        /** It is deleted too, and the rules for its own referrers apply. */
        CASCADE,
        /** The reference becomes null, and so does an embedded entity in which that leaves only nulls. */
        SET_NULL,
        /** The element that holds the reference leaves its list. */
        REMOVE_ELEMENT,
        /** The same, but a {@linkplain DeleteOption#MAPPED mapper's} delete leaves a null, as it keeps positions itself. */
        VACATE_ELEMENT
    }

    public DeleteRule {
        classes = List.copyOf(classes);
        copies = List.copyOf(copies);
        if (Stream.of(List.of(property, target), classes, copies)
                .flatMap(List::stream)
                .anyMatch(name -> name.isEmpty() || name.contains("\t") || name.contains("\n"))) {
            throw new IllegalArgumentException("A name in the delete rule for '" + property
                    + "' is empty, or has a tab or a line break. Rename it.");
        }
    }

    public static DeleteRule of(String property, String target, Action action) {
        return new DeleteRule(property, target, action, List.of(), List.of());
    }

    /** The name of the note that holds this rule. A later rule for the same property and classes takes its place. */
    String noteName() {
        return NOTE + property + (classes.isEmpty() ? "" : "#" + classes.get(0));
    }

    String noteText() {
        return String.join(
                "\t", action.name(), target, property, String.join("\n", classes), String.join("\n", copies));
    }

    /** The rules in one of a kind's {@linkplain KindSchema#notes notes}; most have none. */
    public static List<DeleteRule> inNote(String name, String text) {
        if (!name.startsWith(NOTE) || text.isEmpty()) {
            return List.of();
        }
        if (name.equals(NOTE)) {
            // A catalog may also have all rules in one note, a line for each that says whether it cascades.
            return text.lines()
                    .map(line -> line.split("\t", 3))
                    .filter(parts -> parts.length == 3)
                    .map(parts ->
                            of(parts[2], parts[1], Boolean.parseBoolean(parts[0]) ? Action.CASCADE : Action.SET_NULL))
                    .toList();
        }
        String[] parts = text.split("\t", -1);
        if (parts.length != 5) {
            throw new IllegalArgumentException(
                    "The note " + name + " is no delete rule. Declare one with KindSchema.onDelete.");
        }
        return List.of(new DeleteRule(
                parts[2],
                parts[1],
                Action.valueOf(parts[0]),
                parts[3].lines().toList(),
                parts[4].lines().toList()));
    }
}
