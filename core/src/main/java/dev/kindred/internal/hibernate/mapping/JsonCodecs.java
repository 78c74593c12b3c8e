package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.model.BasicCodec;
import java.sql.SQLException;
import java.util.function.Function;
import org.hibernate.HibernateException;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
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

    /**
     * An embeddable in an array. The storage format has the JSON library's text for it, which names attributes. Where that
     * would lose a part, as with a field without a getter, or where SQL would look for a part under another name, it is the text of Hibernate's mapping, which names columns.
     */
    @SuppressWarnings("unchecked") // it is given text only
    static BasicCodec ofEmbeddable(JavaType<Object> javaType, AggregateJdbcType jdbcType, WrapperOptions options) {
        if (!jdbcType.isJson()
                || Embeddables.anyPart(
                        jdbcType.getEmbeddableMappingType(), part -> !(part instanceof BasicValuedModelPart))) {
            throw new IllegalArgumentException(
                    "an array of embeddables has to be JSON, without relations or collections");
        }
        JdbcValues values =
                new JdbcValues(javaType, jdbcType, (JavaType<Object>) (JavaType<?>) StringJavaType.INSTANCE, options);
        Function<String, Object> read = text -> {
            try {
                return requireNonNull(values.fromColumn(text));
            } catch (RuntimeException e) {
                return options.getJsonFormatMapper().fromString(text, javaType, options);
            }
        };
        boolean renames = Embeddables.anyPart(
                jdbcType.getEmbeddableMappingType(),
                part -> !((BasicValuedModelPart) part).getSelectableName().equals(part.getAttributeName()));
        Function<Object, String> write = value -> {
            String mapped = write(value, jdbcType, options);
            if (renames) {
                return mapped;
            }
            try {
                String plain = options.getJsonFormatMapper().toString(value, javaType, options);
                return mapped.equals(write(read.apply(plain), jdbcType, options)) ? plain : mapped;
            } catch (RuntimeException e) {
                return mapped;
            }
        };
        return BasicCodec.of(String.class, write, read);
    }

    private static String write(Object embeddable, AggregateJdbcType jdbcType, WrapperOptions options) {
        try {
            return (String) jdbcType.createJdbcValue(embeddable, options);
        } catch (SQLException e) {
            throw new HibernateException("A " + embeddable.getClass().getName() + " cannot be written as JSON.", e);
        }
    }
}
