package dev.kindred.internal.model;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An attribute of an entity class or an embeddable.
 *
 * @param value what it holds; for a collection, what each element is
 * @param plural null unless it is a collection
 */
public record Attribute(
        String name, Link link, ValueModel value, @Nullable Plural plural, Set<Trait> traits) {
    /** What else the mapping says. */
    public enum Trait {
        INDEXED,
        REQUIRED,
        INSERTABLE,
        UPDATABLE,
        /** An object that is encoded whole, and whose changes in place may escape Hibernate's dirty check. */
        OPAQUE,
        /** Its value is what a piece of SQL makes of the stored one, as for {@code @ColumnTransformer(read)}. */
        TRANSFORMS_READS,
        /** What is stored is what a piece of SQL makes of its value. */
        TRANSFORMS_WRITES,
        /** Loaded with the entity that has it. */
        EAGER,
        /** Setting this attribute is what links its targets to the entity, or makes them its children. */
        PLACES_TARGETS,
        /** The collection holds no element twice. */
        DISTINCT_ELEMENTS,
        /** Refreshing the entity refreshes the targets. */
        CASCADES_REFRESH,
        /** When the target is deleted, so is the entity that has this attribute. */
        DELETED_WITH_TARGET,
        /** When the target is deleted, this attribute becomes null. */
        CLEARED_WITH_TARGET,
        /** A target that does not exist reads as null. */
        IGNORES_MISSING_TARGET
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    static @Nullable Attribute named(List<Attribute> attributes, String name) {
        for (Attribute attribute : attributes) {
            if (attribute.name.equals(name)) {
                return attribute;
            }
        }
        return null;
    }

    /** The name of the property that holds this attribute, or null if it is kept elsewhere. */
    public @Nullable String property() {
        return link instanceof Link.ByProperty property ? property.name() : null;
    }

    /** Whether SQL gives its value, which is then not what {@link #read} finds. */
    public boolean hasFormula() {
        return link instanceof Link.Computed || is(Trait.TRANSFORMS_READS);
    }

    /** Whether only a query finds its targets, since they are children or referrers. */
    public boolean isKeptByTargets() {
        return link instanceof Link.Children || link instanceof Link.Referrers;
    }

    /** The name under which the catalog knows this attribute, wherever it is kept. */
    public String storedName() {
        return Objects.requireNonNullElse(property(), name);
    }

    /** The class that this attribute leads to, or null if it holds no entities. */
    public @Nullable ClassModel target() {
        return value instanceof ValueModel.Reference reference ? reference.target() : null;
    }

    /**
     * The stored value in the entity or embedded entity that has this attribute. For {@link Link.Children} and
     * {@link Link.Referrers}, which have to be queried, it is null.
     *
     * @param entity the entity itself, or the one that the embedded entity lies in
     */
    public @Nullable Object read(KindModel kind, Entity entity, @Nullable PropertyContainer container) {
        if (link instanceof Link.ByProperty property) {
            if (container == null) {
                return null;
            }
            return valueIn(container, property.name(), entity.key());
        }
        if (link instanceof Link.Rest rest) {
            Map<String, @Nullable Object> undeclared = new LinkedHashMap<>();
            entity.properties().forEach((property, held) -> {
                if (rest.holds(property)) {
                    undeclared.put(property, held instanceof List<?> list ? new ArrayList<>(list) : held);
                }
            });
            return undeclared;
        }
        if (link instanceof Link.ById) {
            return kind.ids().partsOf(entity.key()).get(0);
        }

        ClassModel target = target();
        return link instanceof Link.Parent && target != null ? target.kind().referenceToParentOf(entity.key()) : null;
    }

    /** The stored value in this attribute's property. The entity's key, if it is known, goes into any error. */
    public @Nullable Object valueIn(PropertyContainer container, String property, @Nullable Key entity) {
        try {
            if (plural == null && value instanceof ValueModel.Basic basic) {
                return basic.in(container, property);
            }
            Object stored = container.get(property, Object.class);
            if (plural != null) {
                return stored;
            }
            return value instanceof ValueModel.Reference reference
                    ? StoredValues.reference(reference.target(), stored)
                    : StoredValues.as(EmbeddedEntity.class, stored);
        } catch (IllegalArgumentException e) {
            throw StoredValues.misfit(entity, this, e);
        }
    }

    /** The stored value at the end of a path of attributes, all but the last of which are embeddables. */
    public static @Nullable Object read(
            List<Attribute> path, KindModel kind, Entity entity, @Nullable PropertyContainer start) {
        Object value = start;
        for (Attribute step : path) {
            value = step.read(kind, entity, value instanceof PropertyContainer container ? container : null);
        }
        return value;
    }

    /** The attribute that a path leads to. */
    public static Attribute last(List<Attribute> path) {
        return path.get(path.size() - 1);
    }

    /** A path as JPQL spells it. */
    public static String dottedName(List<Attribute> path) {
        return path.stream().map(Attribute::name).collect(joining("."));
    }

    /** The way to each attribute among these that is no single embeddable, and to each within those that are. */
    public static Stream<List<Attribute>> leaves(List<Attribute> attributes) {
        return leaves(List.of(), attributes);
    }

    private static Stream<List<Attribute>> leaves(List<Attribute> above, List<Attribute> attributes) {
        return attributes.stream()
                .flatMap(
                        attribute -> attribute.plural == null && attribute.value instanceof ValueModel.Embedded embedded
                                ? leaves(PropertyPaths.plus(above, attribute), embedded.attributes())
                                : Stream.of(PropertyPaths.plus(above, attribute)));
    }

    /** The dotted name under which queries see the end of a path, or null if it is not kept in a property. */
    public static @Nullable String dottedProperty(List<Attribute> path) {
        return path.stream().allMatch(step -> step.property() != null)
                ? path.stream().map(Attribute::property).collect(joining("."))
                : null;
    }

    /** A stored collection's elements. A single value is a collection of one, and null is empty. */
    public static List<?> elementsOf(@Nullable Object stored) {
        return stored instanceof List<?> list ? list : stored == null ? List.of() : List.of(stored);
    }

    /** Attributes are told apart by identity, since a model refers to itself. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }

    @Override
    public String toString() {
        return name;
    }
}
