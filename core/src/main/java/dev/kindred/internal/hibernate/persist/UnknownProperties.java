package dev.kindred.internal.hibernate.persist;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps, in a rewritten list of embeddables, the properties that the class does not know. */
final class UnknownProperties {
    private UnknownProperties() {}

    /** An element has no identity, so it keeps them if all that the class does know of it is unchanged. */
    static List<?> carryOver(ValueModel.Embedded type, List<?> before, List<?> after) {
        Map<List<?>, Deque<Object>> stored = new HashMap<>();
        for (Object element : before) {
            if (element != null) {
                stored.computeIfAbsent(known(type, element), unused -> new ArrayDeque<>())
                        .add(element);
            }
        }
        List<@Nullable Object> merged = new ArrayList<>(after.size());
        for (Object element : after) {
            Deque<Object> same = element == null ? null : stored.get(known(type, element));
            merged.add(same == null || same.isEmpty() ? element : same.remove());
        }
        return merged;
    }

    private static List<?> known(ValueModel.Embedded type, @Nullable Object element) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Attribute attribute : type.attributes()) {
            Object value = element instanceof EmbeddedEntity embedded && attribute.property() != null
                    ? attribute.valueIn(embedded, attribute.property(), null)
                    : null;
            if (attribute.value() instanceof ValueModel.Embedded inner) {
                values.add(known(inner, value));
            } else {
                values.add(
                        value == null && attribute.value() instanceof ValueModel.Basic basic
                                ? basic.fallback()
                                : value);
            }
        }
        return values;
    }
}
