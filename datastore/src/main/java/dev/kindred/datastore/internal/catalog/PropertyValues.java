package dev.kindred.datastore.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.internal.codec.ValueType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values that an entity has under a property's name, which may be dotted. Writers and queries share this. */
public final class PropertyValues {
    private static final List<@Nullable Object> ONLY_NULL = Collections.singletonList(null);

    private PropertyValues() {}

    /** What App Engine sees: the indexed values, and none for a missing property. */
    public static List<@Nullable Object> indexed(Entity entity, String name) {
        return collect(entity, name, true, null);
    }

    /** What the default mode sees: every value; null or the declared default for a missing property. Never empty. */
    public static List<@Nullable Object> all(Entity entity, String name, @Nullable KindInfo kind) {
        Collation collation = Collation.ofColumn(name);
        if (collation != Collation.BINARY) {
            List<@Nullable Object> folded = new ArrayList<>(all(entity, Collation.propertyOf(name), kind));
            folded.replaceAll(collation::apply);
            return folded;
        }
        PropertyInfo property = kind == null ? null : kind.property(name);
        List<@Nullable Object> values = collect(entity, name, false, property);
        if (property != null && property.numbers() != null) {
            values.replaceAll(property::compared);
        }
        return values.isEmpty() ? ONLY_NULL : values;
    }

    /** One bit for the {@link ValueType#tag} of each value that an entity has under a name. */
    public static int types(Entity entity, String name) {
        return typesOf(collect(entity, name, false, null));
    }

    public static int typesOf(List<@Nullable Object> values) {
        int types = 0;
        for (Object value : values) {
            types |= 1 << requireNonNull(ValueType.of(value)).tag;
        }
        return types;
    }

    static List<@Nullable Object> collect(
            Entity entity, String name, boolean indexedOnly, @Nullable PropertyInfo defaulted) {
        if (name.equals(Query.KEY) || name.equals(Query.ID)) {
            return List.of(name.equals(Query.KEY) ? entity.key() : entity.key().withParent(null));
        }
        List<@Nullable Object> values = new ArrayList<>(1);
        collect(entity, name, indexedOnly, defaulted, values);
        return values;
    }

    private static void collect(
            PropertyContainer from,
            String name,
            boolean indexedOnly,
            @Nullable PropertyInfo defaulted,
            List<@Nullable Object> into) {
        if (name.equals(Query.KEY)
                && from instanceof EmbeddedEntity carrier
                && carrier.key() != null
                && carrier.key().isComplete()) {
            into.add(carrier.key());
            return;
        }
        int dot = name.indexOf('.');
        Object fallback = defaulted == null ? null : defaulted.defaultValue();
        Object forNull = defaulted == null || defaulted.keepsNull() ? null : fallback;
        if (from.has(name)) {
            for (Object value : elements(from, name, indexedOnly)) {
                if (!(indexedOnly && value instanceof EmbeddedEntity)) {
                    into.add(value == null ? forNull : value);
                }
            }
        } else if (dot < 0 && fallback != null) {
            into.add(fallback);
        }
        for (; dot > 0; dot = name.indexOf('.', dot + 1)) {
            for (Object value : elements(from, name.substring(0, dot), indexedOnly)) {
                if (value instanceof EmbeddedEntity embedded) {
                    collect(embedded, name.substring(dot + 1), indexedOnly, defaulted, into);
                }
            }
        }
    }

    /** The plain values of one property. An empty list counts as a null, as on App Engine. */
    static List<@Nullable Object> elements(PropertyContainer from, String name, boolean indexedOnly) {
        if (indexedOnly && !from.isIndexed(name)) {
            return List.of();
        }
        Object stored = from.get(name);
        ValueType type = ValueType.of(stored);
        if (type != ValueType.LIST && type != ValueType.TAGGED) {
            return Collections.singletonList(stored);
        }
        List<?> list = stored instanceof List<?> elements ? elements : List.of(stored);
        List<@Nullable Object> plain = new ArrayList<>(list.size());
        for (Object element : list) {
            if (!(element instanceof Tagged tagged)) {
                plain.add(element);
            } else if (tagged.indexed() || !indexedOnly) {
                plain.add(tagged.value());
            }
        }
        return list.isEmpty() ? ONLY_NULL : plain;
    }

    /** The entity's property names, with the dotted names of what its indexed embedded entities hold. */
    public static Set<String> names(Entity entity) {
        boolean[] flat = {true};
        entity.properties().forEach((name, value) -> flat[0] &= holdsNoEntity(value));
        if (flat[0]) {
            return entity.properties().keySet();
        }
        Set<String> names = new LinkedHashSet<>();
        addNames(entity, "", names);
        return names;
    }

    private static boolean holdsNoEntity(@Nullable Object value) {
        ValueType type = requireNonNull(ValueType.of(value));
        if (type == ValueType.LIST) {
            for (Object element : (List<?>) requireNonNull(value)) {
                if (!holdsNoEntity(element)) {
                    return false;
                }
            }
            return true;
        }
        return type.isPlain();
    }

    /** Whether two entities have the same under a name, and under each embedded entity that it may lead through. */
    public static boolean areSame(Entity a, Entity b, String name) {
        for (int end = name.length(); end > 0; end = name.lastIndexOf('.', end - 1)) {
            String top = name.substring(0, end);
            if (!Objects.equals(a.get(top), b.get(top))
                    || a.has(top) != b.has(top)
                    || a.isIndexed(top) != b.isIndexed(top)) {
                return false;
            }
        }
        return true;
    }

    private static void addNames(PropertyContainer from, String prefix, Set<String> names) {
        for (String name : from.properties().keySet()) {
            String dotted = prefix.isEmpty() ? name : prefix + name;
            names.add(dotted);
            for (Object value : elements(from, name, true)) {
                if (value instanceof EmbeddedEntity embedded) {
                    addNames(embedded, dotted + ".", names);
                    if (embedded.key() != null) {
                        names.add(dotted + "." + Query.KEY);
                    }
                }
            }
        }
    }

    /** Whether an embedded entity under this name was left out of the indexes. */
    static boolean hidesEmbedded(PropertyContainer from, String name) {
        if (embeddedCount(elements(from, name, false)) > embeddedCount(elements(from, name, true))) {
            return true;
        }
        for (int dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
            for (Object value : elements(from, name.substring(0, dot), true)) {
                if (value instanceof EmbeddedEntity embedded && hidesEmbedded(embedded, name.substring(dot + 1))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static long embeddedCount(List<@Nullable Object> values) {
        return values.stream().filter(EmbeddedEntity.class::isInstance).count();
    }
}
