package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Tagged;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives one entity of the plugin's or Objectify's the properties that its class reads. It leaves alone whatever the class
 * reads rightly as it is, and all that the class does not know.
 */
final class AppEngineEntities {
    private static final List<String> VERSIONS = List.of("VERSION", "OPT_VERSION");

    private final AppEngineRelations relations;

    AppEngineEntities(AppEngineRelations relations) {
        this.relations = relations;
    }

    /**
     * @param base the class of the entities in this one's kind that name none
     * @throws IllegalArgumentException if the mapping cannot hold what is stored
     */
    Entity convert(Entity entity, ClassModel base) {
        if (!base.kind().knows(entity)) {
            return entity;
        }
        ClassModel type = AppEngineClasses.classOf(entity, base);
        Entity.Builder converted = entity.toBuilder();
        String discriminator = AppEngineClasses.discriminatorOf(entity, base);
        if (discriminator != null && type.superclass() != null) {
            converted.set(KindModel.CLASS_PROPERTY, type.storedName()).remove(AppEngineClasses.SUPERCLASSES);
            if (type.attributes().stream().noneMatch(attribute -> discriminator.equals(attribute.property()))) {
                converted.remove(discriminator);
            }
        }
        for (Attribute attribute : type.attributes()) {
            if (attribute.property() != null) {
                convertProperty(entity, type, attribute, converted);
            } else if (attribute.target() != null) {
                dropLink(entity, type, attribute, converted);
            }
        }
        relations.placeChild(entity, type, converted);
        return converted.build();
    }

    private static void dropLink(Entity entity, ClassModel type, Attribute relation, Entity.Builder converted) {
        String old = AppEngineRelations.propertyOf(relation, entity, type);
        if (old == null
                && relation.plural() != null
                && entity.properties().keySet().stream()
                        .anyMatch(name -> name.startsWith(relation.name() + ".") && entity.get(name) instanceof Key)) {
            throw new IllegalArgumentException("the map '" + relation
                    + "' has a dotted property for each target. Map the relation as @ManyToMany.");
        }
        if (old != null) {
            if (relation.link() instanceof Link.Parent
                    && entity.get(old) instanceof Key owner
                    && !owner.equals(entity.key().parent())) {
                throw AppEngineRelations.notOwned(relation, owner);
            }
            converted.remove(old);
        }
    }

    private void convertProperty(Entity entity, ClassModel type, Attribute attribute, Entity.Builder converted) {
        String name = attribute.storedName();
        String source = sourceOf(entity, type, attribute);
        Object value;
        if (source != null) {
            value = convertAll(attribute, entity.get(source));
            if (!source.equals(name)) {
                converted.remove(source);
            }
        } else if (attribute.value() instanceof ValueModel.Embedded || FlattenedProperties.isMap(attribute)) {
            FlattenedProperties flattened = new FlattenedProperties(entity, type);
            value = convertAll(attribute, flattened.gather(attribute));
            flattened.taken().forEach(converted::remove);
        } else {
            value = attribute.target() != null && attribute.plural() == null
                    ? relations.impliedTarget(attribute, entity, type)
                    : null;
        }
        // Objectify indexes what is inside a value by way of copies with dotted names, which a save would leave stale.
        List<String> copies = attribute.value() instanceof ValueModel.Embedded || attribute.plural() != null
                ? entity.properties().keySet().stream()
                        .filter(other -> other.startsWith(name + ".")
                                && holds(entity.get(name), other.substring(name.length() + 1)))
                        .toList()
                : List.of();
        copies.forEach(converted::remove);
        // Even a null is carried over: a relation without a property would be looked for among the children.
        if (!Objects.equals(value, entity.get(name)) || !copies.isEmpty() || (source != null && !source.equals(name))) {
            converted.set(name, value, attribute.is(Attribute.Trait.INDEXED));
        }
    }

    /** Whether a value has something at a dotted path, so that a property of that name is only a copy. */
    private static boolean holds(@Nullable Object value, String path) {
        return Attribute.elementsOf(value).stream()
                .anyMatch(element -> element instanceof EmbeddedEntity inner
                        && inner.properties().keySet().stream()
                                .anyMatch(name -> path.equals(name)
                                        || (path.startsWith(name + ".")
                                                && holds(inner.get(name), path.substring(name.length() + 1)))));
    }

    /** The property that has an attribute's value, or null. */
    private static @Nullable String sourceOf(Entity entity, ClassModel type, Attribute attribute) {
        if (entity.has(attribute.storedName())) {
            return attribute.storedName();
        }
        if (attribute.target() != null) {
            return AppEngineRelations.propertyOf(attribute, entity, type);
        }
        return Stream.concat(
                        Stream.of(attribute.name()), attribute.equals(type.version()) ? VERSIONS.stream() : Stream.of())
                .filter(name -> entity.has(name)
                        && type.attributes().stream().noneMatch(other -> name.equals(other.property())))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Object convertAll(Attribute attribute, @Nullable Object held) {
        Plural plural = attribute.plural();
        if (plural == null || held == null) {
            return convertOne(attribute.value(), held);
        }
        if (plural.shape() == Plural.Shape.MAP) {
            return convertMap(attribute, plural, held);
        }
        return held instanceof List<?> list
                ? list.stream()
                        .map(element -> convertOne(attribute.value(), element))
                        .toList()
                : convertOne(attribute.value(), held);
    }

    /** The plugin lists keys and values in turn, and Objectify has a property for each key. */
    private static Object convertMap(Attribute map, Plural plural, Object held) {
        ValueModel keys = requireNonNull(plural.key());
        List<@Nullable Object> flat = new ArrayList<>();
        if (held instanceof EmbeddedEntity byName) {
            byName.properties()
                    .forEach((name, value) -> Collections.addAll(flat, AppEngineValues.mapKey(keys, name), value));
        } else if (held instanceof List<?> list
                && !list.isEmpty()
                && !(list.get(0) instanceof EmbeddedEntity)
                && (plural.hasEntries() || !(list.get(0) instanceof Key))) {
            flat.addAll(list);
        } else {
            return held;
        }
        if (flat.size() % 2 != 0
                || (held instanceof List<?>
                        && flat.stream()
                                .anyMatch(value ->
                                        value instanceof Tagged tagged && !tagged.indexed() && flat.size() > 2))) {
            // The datastore moves a Text or Blob behind the other elements of its list.
            throw new IllegalArgumentException(
                    "the keys and values of the map '" + map + "' do not pair up. Mend it with Datastore.rewrite.");
        }
        List<@Nullable Object> entries = new ArrayList<>();
        for (int i = 0; i < flat.size(); i += 2) {
            Object value = convertOne(map.value(), flat.get(i + 1));
            entries.add(plural.hasEntries() ? Plural.entry(map, convertOne(keys, flat.get(i)), value) : value);
        }
        return entries;
    }

    private static @Nullable Object convertOne(ValueModel model, @Nullable Object held) {
        if (model instanceof ValueModel.Basic basic) {
            return AppEngineValues.convert(basic.codec(), held);
        }
        if (model instanceof ValueModel.Embedded embedded
                && AppEngineValues.asEmbedded(held) instanceof EmbeddedEntity inner) {
            EmbeddedEntity.Builder converted = inner.toBuilder();
            for (Attribute part : embedded.attributes()) {
                String name = part.storedName();
                Object value = convertAll(part, inner.get(name));
                if (!Objects.equals(value, inner.get(name))) {
                    converted.set(name, value, part.is(Attribute.Trait.INDEXED));
                }
            }
            AppEngineClasses.convert(inner, embedded, converted);
            return converted.build();
        }
        return held;
    }
}
