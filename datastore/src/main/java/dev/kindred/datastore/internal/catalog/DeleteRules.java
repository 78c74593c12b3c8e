package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.DeleteRule;
import dev.kindred.datastore.KindSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a kind's notes ask of a delete, under the current names of its properties.
 *
 * @param references the rules for its references to other entities
 * @param positions the lists that its entities are elements of
 */
public record DeleteRules(List<DeleteRule> references, List<ListPosition> positions) {
    /** @param list the property that refers to the entity whose list it is; null if that is the parent */
    public record ListPosition(String property, @Nullable String list) {}

    static DeleteRules of(Map<String, String> notes, PropertyAliases renames) {
        // Notes come in the order of their names, so a rule with a note of its own replaces a line of the common one.
        Map<List<Object>, DeleteRule> references = new LinkedHashMap<>();
        List<ListPosition> positions = new ArrayList<>();
        notes.forEach((name, text) -> {
            for (DeleteRule rule : DeleteRule.inNote(name, text)) {
                String property = renames.current(rule.property());
                references.put(
                        List.of(property, rule.classes()),
                        new DeleteRule(
                                property,
                                rule.target(),
                                rule.action(),
                                rule.classes(),
                                rule.copies().stream().map(renames::current).toList()));
            }
            if (name.startsWith(KindSchema.POSITION)) {
                String[] parts = text.split("\t", 2);
                positions.add(new ListPosition(
                        renames.current(parts[0]), parts.length == 1 ? null : renames.current(parts[1])));
            }
        });
        return new DeleteRules(List.copyOf(references.values()), positions);
    }

    /** A kind's notes without the rules for properties that a schema uses, unless it repeats them. */
    static Map<String, String> released(Map<String, String> notes, PropertyAliases renames, KindSchema schema) {
        List<DeleteRule> repeated = of(schema.notes(), renames).references;
        Map<String, String> kept = new TreeMap<>(notes);
        kept.entrySet().removeIf(note -> {
            DeleteRules rules = of(Map.of(note.getKey(), note.getValue()), renames);
            return !schema.notes().containsKey(note.getKey())
                    && Stream.concat(
                                    rules.references.stream()
                                            .filter(rule -> !repeated.contains(rule))
                                            .map(DeleteRule::property),
                                    rules.positions.stream().map(ListPosition::property))
                            .anyMatch(schema.formerNames()::containsKey);
        });
        return kept;
    }
}
