package dev.kindred.internal.model;

import dev.kindred.datastore.EmbeddedEntity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@link ColumnRules} to a collection that is being rewritten. Elements have no identity, so a value counts as
 * unchanged if any stored element has it in the same column.
 */
public final class FittedElements {
    private final Map<ColumnRules, Set<Object>> held = new HashMap<>();

    private FittedElements() {}

    /** The new elements, or map entries, as their columns take them. */
    public static List<@Nullable Object> of(Attribute collection, List<@Nullable Object> after, List<?> before) {
        Plural plural = collection.plural();
        ValueModel element = plural == null || plural.key() == null || !plural.hasEntries()
                ? collection.value()
                : new ValueModel.Embedded(
                        Map.Entry.class,
                        List.of(part(Plural.ENTRY_KEY, plural.key()), part(Plural.ENTRY_VALUE, collection.value())));
        if (!hasRules(element)) {
            return after;
        }
        FittedElements elements = new FittedElements();
        before.forEach(stored -> elements.note(element, stored));
        List<@Nullable Object> fitted = new ArrayList<>(after.size());
        after.forEach(value -> fitted.add(elements.fit(element, value)));
        return fitted;
    }

    private static Attribute part(String name, ValueModel value) {
        return new Attribute(name, new Link.ByProperty(name), value, null, Set.of());
    }

    private static boolean hasRules(ValueModel model) {
        return model instanceof ValueModel.Embedded embedded
                ? embedded.attributes().stream().anyMatch(part -> hasRules(part.value()))
                : ColumnRules.of(model).fit() != null;
    }

    private void note(ValueModel model, @Nullable Object stored) {
        if (model instanceof ValueModel.Embedded embedded && stored instanceof EmbeddedEntity parts) {
            embedded.attributes().forEach(part -> note(part.value(), parts.get(part.storedName())));
        } else if (stored != null && hasRules(model)) {
            held.computeIfAbsent(ColumnRules.of(model), unused -> new HashSet<>())
                    .add(stored);
        }
    }

    private @Nullable Object fit(ValueModel model, @Nullable Object value) {
        if (model instanceof ValueModel.Embedded embedded && value instanceof EmbeddedEntity parts) {
            EmbeddedEntity.Builder fitted = parts.toBuilder();
            for (Attribute part : embedded.attributes()) {
                String name = part.storedName();
                if (parts.has(name)) {
                    fitted.set(name, fit(part.value(), parts.get(name)), parts.isIndexed(name));
                }
            }
            return fitted.build();
        }
        ColumnRules rules = ColumnRules.of(model);
        return value == null || held.getOrDefault(rules, Set.of()).contains(value) ? value : rules.fit(value, null);
    }
}
