package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.BasicCodec.Conversion;
import java.util.Objects;
import org.hibernate.HibernateException;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.BasicJavaType;
import org.hibernate.type.descriptor.java.JavaType;
import org.hibernate.type.descriptor.java.PrimitiveByteArrayJavaType;
import org.hibernate.type.descriptor.java.StringJavaType;
import org.hibernate.type.descriptor.jdbc.JdbcType;
import org.jspecify.annotations.Nullable;

/**
 * Stores a value of an application's own {@link JavaType} as its column would hold it.
 *
 * <p>The storage format also allows the text of the type's {@code toString}. It is read wherever {@code fromString} undoes
 * it, and in a text column it is written too, so that one value never has two forms that a query would tell apart.
 */
final class CustomTypeCodecs {
    private final JavaType<Object> javaType;
    private final JdbcValues values;
    private final BasicCodec column;
    private final boolean parses;

    private CustomTypeCodecs(JavaType<Object> javaType, JdbcValues values, BasicCodec column) {
        this.javaType = javaType;
        this.values = values;
        this.column = column;
        this.parses = overrides(javaType, "fromString", CharSequence.class);
    }

    static boolean isCustom(JavaType<?> javaType) {
        return !javaType.getClass().getName().startsWith("org.hibernate.type.");
    }

    /** Throws {@link IllegalArgumentException} if the type has neither a plain JDBC value nor a text. */
    static BasicCodec of(JavaType<Object> javaType, JdbcType jdbcType, WrapperOptions options) {
        JavaType<Object> columnType = columnType(jdbcType, options);
        if (columnType == null) {
            if (overrides(javaType, "fromString", CharSequence.class)
                    && overrides(javaType, "toString", Object.class)) {
                return BasicCodec.of(String.class, javaType::toString, javaType::fromString);
            }
            throw new IllegalArgumentException(
                    "its JavaType is mapped to " + jdbcType.getFriendlyName() + ", which has no stored form");
        }
        BasicCodec column = BasicCodecs.plain(columnType, jdbcType, options);
        CustomTypeCodecs codec =
                new CustomTypeCodecs(javaType, new JdbcValues(javaType, jdbcType, columnType, options), column);
        Conversion fromText = text -> codec.toStored(codec.parse((String) Objects.requireNonNull(text)));
        return new BasicCodec(column.storedType(), codec::toStored, codec::toDomain)
                .readingText(codec.parses && column.storedType() != String.class ? fromText : null);
    }

    @SuppressWarnings("unchecked") // it is given the column's values only
    static @Nullable JavaType<Object> columnType(JdbcType jdbcType, WrapperOptions options) {
        int code = jdbcType.getDdlTypeCode();
        JavaType<?> type = SqlTypes.isCharacterOrClobType(code)
                ? StringJavaType.INSTANCE
                : SqlTypes.isBinaryType(code) || code == SqlTypes.BLOB
                        ? PrimitiveByteArrayJavaType.INSTANCE
                        : jdbcType.isArray()
                                ? null
                                : jdbcType.getRecommendedJavaType(null, null, options.getTypeConfiguration());
        return type != null && BasicCodecs.isHeldAsItIs(type.getJavaTypeClass()) ? (JavaType<Object>) type : null;
    }

    static boolean overrides(JavaType<?> type, String method, Class<?> parameter) {
        try {
            Class<?> declaring = type.getClass().getMethod(method, parameter).getDeclaringClass();
            return declaring != JavaType.class && declaring != BasicJavaType.class;
        } catch (NoSuchMethodException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private @Nullable Object toStored(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        Object stored = column.toStored().apply(values.toColumn(value));
        if (!parses || !(stored instanceof String unwrapped)) {
            return stored;
        }
        String text = javaType.toString(value);
        if (unwrapped.equals(text) || readsAs(text, unwrapped)) {
            return text;
        }
        if (parsed(unwrapped) != null && !readsAs(unwrapped, unwrapped)) {
            throw new HibernateException(javaType.getClass().getName()
                    + " has a toString that its fromString does not undo. Make the two agree, or remove fromString.");
        }
        return unwrapped;
    }

    private boolean readsAs(String text, String unwrapped) {
        Object value = parsed(text);
        return value != null && unwrapped.equals(values.toColumn(value));
    }

    private @Nullable Object toDomain(@Nullable Object stored) {
        if (parses && stored instanceof String text) {
            Object value = column.storedType() == String.class ? parsed(text) : parse(text);
            if (value != null) {
                return value;
            }
        }
        Object held = column.toDomain().apply(stored);
        return held == null ? null : values.fromColumn(held);
    }

    /** The value whose {@code toString} this is, if there is one. */
    private @Nullable Object parsed(String text) {
        try {
            Object value = parse(text);
            return text.equals(javaType.toString(value)) ? value : null;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    private Object parse(String text) {
        try {
            return Objects.requireNonNull(javaType.fromString(text));
        } catch (RuntimeException e) {
            throw new IllegalArgumentException("it holds text that its JavaType cannot read", e);
        }
    }
}
