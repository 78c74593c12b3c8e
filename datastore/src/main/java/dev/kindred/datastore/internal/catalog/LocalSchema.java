package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.internal.codec.ValueType;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one program has declared of a kind and goes on relying on, whatever others declare later.
 *
 * @param defaults the properties that it uses, by its own names for them, each with its default
 * @param collations those of them whose collation is not binary
 */
public record LocalSchema(
        Map<String, Default> defaults,
        Map<String, ValueType> types,
        Map<String, Collation> collations,
        @Nullable String keyRule) {
    public static final LocalSchema NONE = new LocalSchema(Map.of(), Map.of(), Map.of(), null);

    /** What a missing property reads as; and a null too, unless it {@code keepsNull}. */
    public record Default(@Nullable Object value, boolean keepsNull) {
        static Default of(KindSchema schema, String property) {
            return new Default(schema.defaults().get(property), schema.keepsNull(property));
        }

        PropertyInfo in(PropertyInfo property) {
            return property.withDefault(value, keepsNull);
        }
    }

    public LocalSchema plus(KindSchema schema) {
        LocalSchema next = new LocalSchema(
                new HashMap<>(defaults),
                new HashMap<>(types),
                new HashMap<>(collations),
                schema.keyRule() != null ? schema.keyRule() : keyRule);
        next.collations.keySet().removeAll(schema.formerNames().keySet());
        next.collations.putAll(schema.collations());
        schema.formerNames().keySet().forEach(name -> next.defaults.put(name, Default.of(schema, name)));
        schema.defaults().keySet().forEach(name -> next.defaults.replace(name, Default.of(schema, name)));
        schema.types().forEach((name, type) -> next.types.put(name, ValueType.ofClass(type)));
        return next;
    }

    public LocalSchema minus(KindSchema schema) {
        LocalSchema next = new LocalSchema(
                new HashMap<>(defaults),
                new HashMap<>(types),
                new HashMap<>(collations),
                schema.keyRule() != null ? null : keyRule);
        next.collations.keySet().removeAll(schema.collations().keySet());
        schema.defaults().keySet().forEach(name -> next.defaults.replace(name, new Default(null, false)));
        next.types.keySet().removeAll(schema.types().keySet());
        return next;
    }
}
