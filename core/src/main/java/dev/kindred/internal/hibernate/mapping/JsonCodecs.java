package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.model.BasicCodec;
import java.sql.SQLException;
import java.util.function.Function;
import org.hibernate.HibernateException;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.JavaType;
import org.hibernate.type.descriptor.java.StringJavaType;
import org.hibernate.type.descriptor.jdbc.AggregateJdbcType;
import org.hibernate.type.format.FormatMapper;

/** Stores a value as the JSON text that Hibernate makes of it. */
final class JsonCodecs {
    private JsonCodecs() {}

    /** Throws {@link IllegalArgumentException} if the unit has no JSON library. */
    static BasicCodec of(JavaType<Object> javaType, WrapperOptions options) {
        try {
            FormatMapper mapper = options.getJsonFormatMapper();
            return BasicCodec.of(
                    String.class,
                    value -> mapper.toString(value, javaType, options),
                    text -> mapper.fromString(text, javaType, options));
        } catch (HibernateException e) {
            throw new IllegalArgumentException("it is mapped as JSON, and the class path has no Jackson or JSON-B", e);
        }
    }

    /** An embeddable in an array is written by its mapping, since a JSON library would pass over fields without getters. */
    @SuppressWarnings("unchecked") // it is given text only
    static BasicCodec ofEmbeddable(JavaType<Object> javaType, AggregateJdbcType jdbcType, WrapperOptions options) {
        if (!jdbcType.isJson() || !holdsOnlyValues(jdbcType.getEmbeddableMappingType())) {
            throw new IllegalArgumentException(
                    "an array of embeddables has to be JSON, without relations or collections");
        }
        JdbcValues values =
                new JdbcValues(javaType, jdbcType, (JavaType<Object>) (JavaType<?>) StringJavaType.INSTANCE, options);
        Function<String, Object> read = text -> {
            try {
                return requireNonNull(values.fromColumn(text));
            } catch (RuntimeException e) {
                // The storage format also allows the JSON library's form, which names attributes and not columns.
                return options.getJsonFormatMapper().fromString(text, javaType, options);
            }
        };
        return BasicCodec.of(String.class, value -> write(value, jdbcType, options), read);
    }

    private static String write(Object embeddable, AggregateJdbcType jdbcType, WrapperOptions options) {
        try {
            return (String) jdbcType.createJdbcValue(embeddable, options);
        } catch (SQLException e) {
            throw new HibernateException("A " + embeddable.getClass().getName() + " cannot be written as JSON.", e);
        }
    }

    private static boolean holdsOnlyValues(EmbeddableMappingType type) {
        boolean[] only = {true};
        type.forEachAttributeMapping(part -> only[0] &= part instanceof EmbeddableValuedModelPart inner
                ? holdsOnlyValues(inner.getEmbeddableTypeDescriptor())
                : part instanceof BasicValuedModelPart);
        return only[0];
    }
}
