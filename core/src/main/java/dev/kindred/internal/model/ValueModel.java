package dev.kindred.internal.model;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.PropertyContainer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an attribute holds, or each element or map key of a collection. */
public sealed interface ValueModel {
    /** Whether it is an {@code @Any} relation, which may lead to an entity of any class. */
    default boolean any() {
        return false;
    }
    /**
     * A single value.
     *
     * @param fallback for a primitive, the stored form that a missing or null property reads as
     * @param whenMissing what a missing property reads as, which for a primitive is the same
     * @param collation how it compares, if it is text
     */
    record Basic(
            BasicCodec codec,
            @Nullable Object fallback,
            @Nullable Object whenMissing,
            ColumnRules rules,
            Collation collation)
            implements ValueModel {
        public Basic(BasicCodec codec, @Nullable Object fallback, @Nullable Object whenMissing, ColumnRules rules) {
            this(codec, fallback, whenMissing, rules, Collation.BINARY);
        }

        public Basic(BasicCodec codec, @Nullable Object fallback) {
            this(codec, fallback, fallback, ColumnRules.NONE);
        }

        public Basic withCollation(Collation other) {
            return new Basic(codec, fallback, whenMissing, rules, other);
        }

        /**
         * The value of a property, in this attribute's stored type.
         *
         * @throws IllegalArgumentException if it cannot become that
         */
        public @Nullable Object in(PropertyContainer container, String property) {
            Object value = codec.read(container.get(property));
            return value != null ? value : whenMissing == null || container.has(property) ? fallback : whenMissing;
        }
    }

    /**
     * An embeddable, stored as an {@code EmbeddedEntity}.
     *
     * @param document whether it is mapped as one JSON or XML value; if not, it is null when all of its attributes are
     * @param any whether it is no embeddable in Java but an {@code @Any} relation, whose attributes are its discriminator and id
     * @param classes its class and any subclasses
     */
    record Embedded(
            Class<?> javaType, List<Attribute> attributes, boolean document, boolean any, List<Class<?>> classes)
            implements ValueModel {
        public Embedded(Class<?> javaType, List<Attribute> attributes) {
            this(javaType, attributes, false, false, List.of(javaType));
        }

        /** Columns cannot tell an embeddable of nulls from null, but a document can. */
        public @Nullable EmbeddedEntity orNull(EmbeddedEntity stored) {
            return document ? stored : PropertyPaths.orNull(stored);
        }

        public @Nullable Attribute attribute(String name) {
            return Attribute.named(attributes, name);
        }
    }

    /**
     * An entity, stored as its {@linkplain KindModel#referenceTo reference}.
     *
     * @param mayDangle whether the mapping allows the target not to exist
     */
    record Reference(ClassModel target, boolean mayDangle) implements ValueModel {}
}
