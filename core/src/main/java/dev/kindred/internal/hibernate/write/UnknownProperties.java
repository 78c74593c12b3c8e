package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.mapping.Mapping.CollectionBinding;
import dev.kindred.internal.hibernate.session.ElementOrigins;
import dev.kindred.internal.hibernate.session.Elements;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.StoredForms;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ValueModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps, in a rewritten collection of embeddables, the properties that the class does not know. Each element is written
 * over the stored one that it stands for: the one that its instance {@linkplain ElementOrigins was loaded from}, or else
 * the one under its key in a map, or else the one that {@link ElementMatcher} finds by its values.
 */
public final class UnknownProperties {
    private final Mapping mapping;
    private final StoredForms forms;
    private final Attribute attribute;
    private final Plural plural;
    private final ElementOrigins origins;
    private final boolean stateless;

    UnknownProperties(CollectionBinding binding, Key owner, SharedSessionContractImplementor session) {
        this.mapping = SessionWork.mapping(session);
        this.forms = StoredForms.of(session);
        this.attribute = binding.attribute();
        this.plural = binding.plural();
        this.origins = new ElementOrigins(owner, binding.persister().getRole());
        this.stateless = session.isStateless();
    }

    /** The stored form of each element, to replace those that the store has. */
    List<@Nullable Object> elements(PersistentCollection<?> collection, List<?> before) {
        List<@Nullable Object> instances = new ArrayList<>(Elements.of(collection));
        // As in SQL, a null is no row: it is dropped, or leaves a gap between positions.
        if (plural.shape() != Plural.Shape.LIST) {
            instances.removeIf(Objects::isNull);
        }
        List<@Nullable Object> written = plainForms(instances);
        if (attribute.value() instanceof ValueModel.Embedded type && isAtStake(instances, before)) {
            ElementMatcher matcher = new ElementMatcher(type, before, written);
            matcher.matchOrigins(instances.stream().map(origins::of).toList());
            matcher.matchEqual();
            // A new instance of a class that can be edited in place is a new element, unless it is a copy.
            boolean allMayBeCopies = type.javaType().isRecord() || (stateless && !origins.wasLoaded(collection));
            matcher.matchEdited(
                    position -> allMayBeCopies || origins.isCopy(instances.get(position)),
                    plural.shape() == Plural.Shape.LIST);
            writeOver(matcher, collection, instances, written);
        }
        return written;
    }

    /** The same for a map's entries. Those whose value is null are left out. */
    List<@Nullable Object> entries(PersistentCollection<?> collection, List<?> before) {
        ValueModel keyModel = requireNonNull(plural.key());
        List<Object> keys = new ArrayList<>();
        List<@Nullable Object> instances = new ArrayList<>();
        ((Map<?, ?>) collection).forEach((key, value) -> {
            if (value != null) {
                keys.add(key);
                instances.add(value);
            }
        });
        List<@Nullable Object> oldKeys = parts(before, Plural.ENTRY_KEY);
        List<@Nullable Object> oldValues = parts(before, Plural.ENTRY_VALUE);
        List<@Nullable Object> newKeys = new ArrayList<>();
        keys.forEach(key -> newKeys.add(forms.toStored(keyModel, key)));
        List<@Nullable Object> written = plainForms(instances);
        if (isAtStake(instances, oldValues)
                || oldKeys.stream().anyMatch(key -> ElementOrigins.hasUnknown(keyModel, key))) {
            ElementMatcher byKey = new ElementMatcher(keyModel, oldKeys, newKeys);
            byKey.matchEqual();
            for (int i = 0; i < keys.size(); i++) {
                newKeys.set(i, over(byKey.storedFor(i), keyModel, keys.get(i), newKeys.get(i)));
            }
            ElementMatcher matcher = new ElementMatcher(attribute.value(), oldValues, written);
            matcher.matchOrigins(instances.stream().map(origins::of).toList());
            matcher.matchAs(byKey);
            writeOver(matcher, collection, instances, written);
        }
        List<@Nullable Object> entries = new ArrayList<>(keys.size());
        for (int i = 0; i < keys.size(); i++) {
            entries.add(Plural.entry(attribute, newKeys.get(i), written.get(i)));
        }
        return entries;
    }

    private static List<@Nullable Object> parts(List<?> entries, String name) {
        List<@Nullable Object> parts = new ArrayList<>(entries.size());
        entries.forEach(entry -> parts.add(entry instanceof EmbeddedEntity embedded ? embedded.get(name) : null));
        return parts;
    }

    private List<@Nullable Object> plainForms(List<@Nullable Object> instances) {
        List<@Nullable Object> written = new ArrayList<>(instances.size());
        instances.forEach(
                instance -> written.add(instance == null ? null : forms.toStored(attribute.value(), instance)));
        return written;
    }

    private boolean isAtStake(List<@Nullable Object> instances, List<?> before) {
        return attribute.value() instanceof ValueModel.Embedded
                && !attribute.value().any()
                && (!before.isEmpty() || instances.stream().anyMatch(instance -> origins.of(instance) != null));
    }

    private void writeOver(
            ElementMatcher matcher,
            PersistentCollection<?> collection,
            List<@Nullable Object> instances,
            List<@Nullable Object> written) {
        for (int i = 0; i < written.size(); i++) {
            written.set(i, over(matcher.storedFor(i), attribute.value(), instances.get(i), written.get(i)));
        }
        origins.record(collection, attribute.value(), instances, written);
    }

    /** @param form the instance's stored form, which is null for an embeddable of nulls too */
    private @Nullable Object over(
            @Nullable Object stored, ValueModel model, @Nullable Object instance, @Nullable Object form) {
        if (instance == null
                || model.any()
                || !(model instanceof ValueModel.Embedded type && stored instanceof EmbeddedEntity old)) {
            return form;
        }
        EmbeddedEntity.Builder builder = old.toBuilder();
        Object[] values = mapping.of(type).getValues(instance);
        for (int i = 0; i < values.length; i++) {
            Attribute part = type.attributes().get(i);
            String property = part.property();
            Object value = property != null && form instanceof EmbeddedEntity fresh ? fresh.get(property) : null;
            // A default that has not changed stays unwritten.
            if (property != null
                    && (part.value() instanceof ValueModel.Embedded
                            || !Objects.equals(value, part.valueIn(old, property, null)))) {
                builder.set(
                        property,
                        over(old.get(property), part.value(), values[i], value),
                        part.is(Attribute.Trait.INDEXED));
            }
        }
        return PropertyPaths.orNull(builder.build());
    }
}
