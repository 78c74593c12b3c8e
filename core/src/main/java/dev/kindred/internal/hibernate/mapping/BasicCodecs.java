package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Key;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.type.BasicPluralType;
import org.hibernate.type.CustomType;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.converter.spi.BasicValueConverter;
import org.hibernate.type.descriptor.java.BasicPluralJavaType;
import org.hibernate.type.descriptor.java.JavaType;
import org.hibernate.type.descriptor.java.SerializableJavaType;
import org.hibernate.type.descriptor.java.spi.BasicCollectionJavaType;
import org.hibernate.type.descriptor.jdbc.AggregateJdbcType;
import org.hibernate.type.descriptor.jdbc.JdbcType;
import org.jspecify.annotations.Nullable;

/** Composes, once for each basic attribute, the way from its values to stored ones and back. */
public final class BasicCodecs {
    /** Types that the datastore holds as they are. */
    private static final Set<Class<?>> NATIVE = Set.of(
            String.class,
            Boolean.class,
            UUID.class,
            Key.class,
            Instant.class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetTime.class,
            OffsetDateTime.class,
            ZonedDateTime.class,
            Duration.class);

    private static final Set<Class<?>> NUMBERS = Set.of(
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            Year.class);

    private BasicCodecs() {}

    /** Throws {@link IllegalArgumentException} for a type that has no stored form. */
    @SuppressWarnings("unchecked") // a converter is applied to values of its own attribute only
    public static BasicCodec of(JdbcMapping mapping, SessionFactoryImplementor factory) {
        if (mapping instanceof CustomType<?> custom && custom.getValueConverter() == null) {
            return UserTypeCodecs.of(custom, factory);
        }
        if (mapping instanceof BasicPluralType<?, ?> array) {
            return array(
                    of(array.getElementType(), factory),
                    (JavaType<Object>) array.getJavaTypeDescriptor(),
                    array.getElementType().getJavaType(),
                    factory.getWrapperOptions());
        }
        BasicCodec plain = plain(
                (JavaType<Object>) mapping.getJdbcJavaType(), mapping.getJdbcType(), new SessionlessOptions(factory));
        BasicValueConverter<Object, Object> converter =
                (BasicValueConverter<Object, Object>) mapping.getValueConverter();
        return converter == null
                ? plain
                : new BasicCodec(
                                plain.storedType(),
                                value -> plain.toStored().apply(converter.toRelationalValue(value)),
                                stored -> converted(converter, plain.toDomain().apply(stored)))
                        .readingText(plain.fromText());
    }

    /** Hibernate's own converter for {@code @EnumeratedValue} gives null for a value that its check constraint would have refused. */
    private static @Nullable Object converted(BasicValueConverter<Object, Object> converter, @Nullable Object column) {
        Object value = converter.toDomainValue(column);
        Class<?> type = converter.getDomainJavaType().getJavaTypeClass();
        if (value == null
                && column != null
                && type.isEnum()
                && !(converter instanceof org.hibernate.type.descriptor.converter.spi.JpaAttributeConverter)) {
            throw new IllegalArgumentException(
                    "it holds " + column + ", which is no constant of " + type.getSimpleName());
        }
        return value;
    }

    /** An attribute's codec without its converter: for the values that Hibernate binds and extracts. */
    @SuppressWarnings("unchecked") // a converter is applied to values of its own attribute only
    public static BasicCodec ofColumn(JdbcMapping mapping, BasicCodec ofAttribute, SessionFactoryImplementor factory) {
        BasicValueConverter<Object, Object> converter =
                (BasicValueConverter<Object, Object>) mapping.getValueConverter();
        if (converter == null) {
            return ofAttribute;
        }
        return mapping instanceof BasicPluralType || mapping instanceof CustomType
                ? new BasicCodec(
                        ofAttribute.storedType(),
                        value -> ofAttribute.toStored().apply(converter.toDomainValue(value)),
                        stored -> converter.toRelationalValue(
                                ofAttribute.toDomain().apply(stored)))
                : plain(
                        (JavaType<Object>) mapping.getJdbcJavaType(),
                        mapping.getJdbcType(),
                        new SessionlessOptions(factory));
    }

    /** Whether its values, or their elements, are the application's own objects or collections. */
    static boolean isOpaque(JdbcMapping mapping) {
        if (mapping instanceof BasicPluralType<?, ?> array) {
            return isOpaque(array.getElementType());
        }
        Class<?> type = mapping.getJavaTypeDescriptor().getJavaTypeClass();
        return !isHeldAsItIs(type)
                && (type.getClassLoader() == null
                        ? Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)
                        : type != Blob.class && !Clob.class.isAssignableFrom(type));
    }

    /** For an id or a part of one. A key keeps no trailing zeros, so a decimal gets back those of a stated scale. */
    static BasicCodec ofId(ModelPart part, SessionFactoryImplementor factory) {
        BasicCodec codec = of(part.getSingleJdbcMapping(), factory);
        Integer scale = part instanceof SelectableMapping column
                        && !Objects.equals(
                                column.getPrecision(),
                                factory.getJdbcServices().getDialect().getDefaultDecimalPrecision())
                ? column.getScale()
                : null;
        return scale == null || codec.storedType() != BigDecimal.class
                ? codec
                : new BasicCodec(
                        BigDecimal.class,
                        codec.toStored(),
                        stored -> codec.toDomain()
                                .apply(
                                        stored instanceof BigDecimal decimal
                                                ? decimal.setScale(Math.max(scale, decimal.scale()))
                                                : stored));
    }

    /** For a string id that holds a whole key. */
    static BasicCodec webSafeKey() {
        return BasicCodec.of(Key.class, text -> Key.fromWebSafe((String) text), Key::toWebSafe);
    }

    /** Whether the stored form is the value itself, or one of the same meaning, whatever its JDBC type. */
    static boolean isHeldAsItIs(Class<?> type) {
        return NATIVE.contains(type)
                || NUMBERS.contains(type)
                || DateCodecs.serves(type)
                || Enum.class.isAssignableFrom(type)
                || type == byte[].class;
    }

    @SuppressWarnings("unchecked") // each descriptor is that of the value's own class
    static BasicCodec plain(JavaType<Object> javaType, JdbcType jdbcType, WrapperOptions options) {
        Class<?> type = javaType.getJavaTypeClass();
        boolean custom = CustomTypeCodecs.isCustom(javaType);
        if (jdbcType instanceof AggregateJdbcType aggregate && aggregate.getEmbeddableMappingType() != null) {
            return JsonCodecs.ofEmbeddable(javaType, aggregate, options);
        }
        if (jdbcType.isJson() && type != String.class) {
            return JsonCodecs.of(javaType, options);
        }
        if (custom && (!isHeldAsItIs(type) || type == byte[].class)) {
            return CustomTypeCodecs.of(javaType, jdbcType, options);
        }
        if (type == Blob.class || type == Clob.class || type == NClob.class) {
            return type == Blob.class ? Lobs.BLOB : type == Clob.class ? Lobs.CLOB : Lobs.NCLOB;
        }
        if (NATIVE.contains(type)) {
            return identity(type);
        }
        if (Enum.class.isAssignableFrom(type)) {
            return enumeration(type, jdbcType.isInteger() || jdbcType.getDefaultSqlTypeCode() == SqlTypes.ORDINAL_ENUM);
        }
        if (NUMBERS.contains(type)) {
            return type == Long.class ? number(type).readingAsIs() : number(type);
        }
        if (Date.class.isAssignableFrom(type) || Calendar.class.isAssignableFrom(type)) {
            return DateCodecs.of(javaType, jdbcType.getDdlTypeCode(), options);
        }
        if (type == ZoneOffset.class && jdbcType.isInteger()) {
            return BasicCodec.of(
                            Long.class,
                            offset -> (long) ((ZoneOffset) offset).getTotalSeconds(),
                            seconds -> ZoneOffset.ofTotalSeconds(seconds.intValue()))
                    .readingText(
                            text -> (long) ZoneOffset.of(String.valueOf(text)).getTotalSeconds());
        }
        if (type == Character[].class) {
            return BasicCodec.of(
                    String.class,
                    value ->
                            Stream.of((Character[]) value).map(Object::toString).collect(Collectors.joining()),
                    text -> text.chars().mapToObj(unit -> (char) unit).toArray(Character[]::new));
        }
        if (type == Character.class || type == char[].class) {
            return BasicCodec.of(String.class, value -> javaType.unwrap(value, String.class, options), text -> {
                if (type == Character.class && text.length() > 1) {
                    throw new IllegalArgumentException("it holds " + text.length() + " characters, and not one");
                }
                return javaType.wrap(text, options);
            });
        }
        if (type == byte[].class
                || type == Byte[].class
                || javaType instanceof SerializableJavaType
                || jdbcType.isBinary()) {
            return BasicCodec.of(
                    Bytes.class,
                    value -> Bytes.copyOf(javaType.unwrap(value, byte[].class, options)),
                    bytes -> javaType.wrap(bytes.toArray(), options));
        }
        // Hibernate's text for an array of primitives does not read back.
        if (javaType instanceof BasicPluralJavaType<?> array
                && type.isArray()
                && type.componentType().isPrimitive()) {
            JavaType<Object> element = (JavaType<Object>) array.getElementJavaType();
            return array(plain(element, jdbcType, options), javaType, element.getJavaTypeClass(), options);
        }
        if (!CustomTypeCodecs.overrides(javaType, "fromString", CharSequence.class)) {
            throw new IllegalArgumentException(type.getName() + " has no stored form");
        }
        return BasicCodec.of(String.class, javaType::toString, javaType::fromString);
    }

    private static <S> BasicCodec identity(Class<S> type) {
        return BasicCodec.of(type, type::cast, stored -> stored).readingAsIs();
    }

    private static BasicCodec enumeration(Class<?> type, boolean byOrdinal) {
        Map<Object, Object> constants = new HashMap<>();
        @SuppressWarnings("EnumOrdinal") // the mapping asks for the ordinal
        Function<Object, Object> toStored =
                value -> byOrdinal ? (Object) (long) ((Enum<?>) value).ordinal() : ((Enum<?>) value).name();
        Stream.of(type.getEnumConstants()).forEach(constant -> constants.put(toStored.apply(constant), constant));
        return new BasicCodec(
                byOrdinal ? Long.class : String.class,
                value -> value == null ? null : toStored.apply(value),
                stored -> {
                    if (stored != null && !constants.containsKey(stored)) {
                        throw new IllegalArgumentException(
                                "it holds " + stored + ", which is no constant of " + type.getSimpleName());
                    }
                    return constants.get(stored);
                },
                byOrdinal
                        ? Stream.of(type.getEnumConstants())
                                .map(constant -> ((Enum<?>) constant).name())
                                .toList()
                        : List.of());
    }

    private static BasicCodec number(Class<?> type) {
        if (type == Double.class || type == Float.class) {
            // Adding zero turns -0.0 into 0.0, as SQL databases do, so that equal values share a place in the index.
            return BasicCodec.of(Double.class, value -> ((Number) value).doubleValue() + 0.0, real -> {
                if (type == Float.class && Double.isFinite(real) && !Float.isFinite(real.floatValue())) {
                    throw outOfRange(real, type);
                }
                return type == Float.class ? (Object) real.floatValue() : real;
            });
        }
        if (type == BigDecimal.class) {
            return identity(BigDecimal.class);
        }
        if (type == BigInteger.class) {
            return BasicCodec.of(BigDecimal.class, value -> new BigDecimal((BigInteger) value), decimal -> {
                if (decimal.stripTrailingZeros().scale() > 0) {
                    throw outOfRange(decimal, type);
                }
                return decimal.toBigInteger();
            });
        }
        if (type == Year.class) {
            return BasicCodec.of(
                    Long.class,
                    value -> (long) ((Year) value).getValue(),
                    year -> Year.of((Integer) narrowed(year, Integer.class)));
        }
        return BasicCodec.of(
                Long.class,
                value -> value instanceof Long same ? same : Long.valueOf(((Number) value).longValue()),
                number -> narrowed(number, type));
    }

    private static Number narrowed(Long number, Class<?> type) {
        Number narrow = type == Long.class
                ? (Number) number
                : type == Integer.class
                        ? (Number) number.intValue()
                        : type == Short.class ? (Number) number.shortValue() : (Number) number.byteValue();
        if (narrow.longValue() != number) {
            throw outOfRange(number, type);
        }
        return narrow;
    }

    private static IllegalArgumentException outOfRange(Number number, Class<?> type) {
        return new IllegalArgumentException("it holds " + number + ", which does not fit a " + type.getSimpleName());
    }

    /** An array or collection that is mapped as one basic value. */
    @SuppressWarnings("unchecked") // the list's own elements
    private static BasicCodec array(
            BasicCodec element, JavaType<Object> javaType, Class<?> elementClass, WrapperOptions options) {
        return new BasicCodec(
                List.class,
                value -> value == null
                        ? null
                        : Stream.of(value instanceof Collection<?> all ? all.toArray() : boxed(value))
                                .map(element.toStored()::apply)
                                .toList(),
                stored -> stored == null
                        ? null
                        : filled(
                                javaType,
                                Attribute.elementsOf(stored).stream()
                                        .map(element.toDomain()::apply)
                                        .toArray(size ->
                                                (Object[]) java.lang.reflect.Array.newInstance(elementClass, size)),
                                options),
                element.ordinals(),
                null,
                element);
    }

    /** Wrapping would hand each element to its JavaType, and an application's own need only take JDBC values. */
    @SuppressWarnings("unchecked") // a new collection of the attribute's type
    private static Object filled(JavaType<?> javaType, Object[] elements, WrapperOptions options) {
        if (javaType instanceof BasicCollectionJavaType<?, ?> type) {
            Collection<Object> all = (Collection<Object>) type.getSemantics().instantiateRaw(elements.length, null);
            all.addAll(Arrays.asList(elements));
            return all;
        }
        return javaType.getJavaTypeClass().isInstance(elements) ? elements : javaType.wrap(elements, options);
    }

    /** The elements of any array. */
    public static Object[] boxed(Object array) {
        Object[] elements = new Object[java.lang.reflect.Array.getLength(array)];
        Arrays.setAll(elements, i -> java.lang.reflect.Array.get(array, i));
        return elements;
    }
}
