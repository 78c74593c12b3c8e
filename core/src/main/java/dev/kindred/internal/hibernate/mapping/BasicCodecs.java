package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Key;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.StoredValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.type.BasicPluralType;
import org.hibernate.type.CustomType;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.converter.spi.BasicValueConverter;
import org.hibernate.type.descriptor.java.JavaType;
import org.hibernate.type.descriptor.java.SerializableJavaType;
import org.hibernate.type.descriptor.java.spi.UnknownBasicJavaType;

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

    private BasicCodecs() {}

    /** Throws {@link IllegalArgumentException} for a type that has no stored form. */
    @SuppressWarnings("unchecked") // a converter is applied to values of its own attribute only
    public static BasicCodec of(JdbcMapping mapping, SessionFactoryImplementor factory) {
        if (mapping instanceof CustomType) {
            throw new IllegalArgumentException("a UserType reads and writes JDBC values");
        }
        if (mapping instanceof BasicPluralType<?, ?> array) {
            return array(
                    of(array.getElementType(), factory),
                    (JavaType<Object>) array.getJavaTypeDescriptor(),
                    array,
                    factory);
        }
        BasicCodec plain = plain((JavaType<Object>) mapping.getJdbcJavaType(), mapping.getJdbcType(), factory);
        BasicValueConverter<Object, Object> converter =
                (BasicValueConverter<Object, Object>) mapping.getValueConverter();
        return converter == null
                ? plain
                : new BasicCodec(
                        plain.storedType(),
                        value -> plain.toStored().apply(converter.toRelationalValue(value)),
                        stored -> converter.toDomainValue(plain.toDomain().apply(stored)));
    }

    /** For a string id that holds a whole key. */
    static BasicCodec webSafeKey() {
        return codec(Key.class, text -> Key.fromWebSafe((String) text), Key::toWebSafe);
    }

    private static <S> BasicCodec codec(
            Class<S> storedType, Function<Object, S> toStored, Function<S, Object> toDomain) {
        return new BasicCodec(storedType, value -> value == null ? null : toStored.apply(value), stored -> {
            S fitted = StoredValues.as(storedType, stored);
            return fitted == null ? null : toDomain.apply(fitted);
        });
    }

    private static BasicCodec plain(
            JavaType<Object> javaType,
            org.hibernate.type.descriptor.jdbc.JdbcType jdbcType,
            SessionFactoryImplementor factory) {
        Class<?> type = javaType.getJavaTypeClass();
        WrapperOptions options = factory.getWrapperOptions();
        if (jdbcType.isJson() && type != String.class) {
            return codec(
                    String.class,
                    value -> options.getJsonFormatMapper().toString(value, javaType, options),
                    text -> options.getJsonFormatMapper().fromString(text, javaType, options));
        }
        if (NATIVE.contains(type)) {
            return identity(type);
        }
        if (Enum.class.isAssignableFrom(type)) {
            return enumeration(type, jdbcType.isInteger() || jdbcType.getDefaultSqlTypeCode() == SqlTypes.ORDINAL_ENUM);
        }
        if (Number.class.isAssignableFrom(type) || type == Year.class) {
            return number(type);
        }
        if (Date.class.isAssignableFrom(type) || Calendar.class.isAssignableFrom(type)) {
            return oldTime(javaType, jdbcType.getDdlTypeCode(), options);
        }
        if (type == Character.class
                || type == char[].class
                || type == Character[].class
                || Clob.class.isAssignableFrom(type)) {
            return codec(String.class, value -> javaType.unwrap(value, String.class, options), text -> {
                if (type == Character.class && text.length() > 1) {
                    throw new IllegalArgumentException("it holds " + text.length() + " characters, and not one");
                }
                return javaType.wrap(text, options);
            });
        }
        if (type == byte[].class
                || type == Byte[].class
                || type == Blob.class
                || javaType instanceof SerializableJavaType
                || jdbcType.isBinary()) {
            return codec(
                    Bytes.class,
                    value -> Bytes.copyOf(javaType.unwrap(value, byte[].class, options)),
                    bytes -> javaType.wrap(bytes.toArray(), options));
        }
        if (javaType instanceof UnknownBasicJavaType || type == Object.class) {
            throw new IllegalArgumentException(type.getName() + " has no stored form");
        }
        return codec(String.class, javaType::toString, javaType::fromString);
    }

    private static <S> BasicCodec identity(Class<S> type) {
        return codec(type, type::cast, stored -> stored);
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
            return codec(Double.class, value -> ((Number) value).doubleValue() + 0.0, real -> {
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
            return codec(BigDecimal.class, value -> new BigDecimal((BigInteger) value), decimal -> {
                if (decimal.stripTrailingZeros().scale() > 0) {
                    throw outOfRange(decimal, type);
                }
                return decimal.toBigInteger();
            });
        }
        if (type == Year.class) {
            return codec(
                    Long.class,
                    value -> (long) ((Year) value).getValue(),
                    year -> Year.of((Integer) narrowed(year, Integer.class)));
        }
        if (type == Long.class || type == Integer.class || type == Short.class || type == Byte.class) {
            return codec(Long.class, value -> ((Number) value).longValue(), number -> narrowed(number, type));
        }
        throw new IllegalArgumentException(type.getName() + " has no stored form");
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

    @SuppressWarnings("JavaUtilDate") // the attribute's own type
    private static BasicCodec oldTime(JavaType<Object> javaType, int sqlType, WrapperOptions options) {
        ToLongFunction<Object> millis =
                value -> value instanceof Calendar calendar ? calendar.getTimeInMillis() : ((Date) value).getTime();
        if (sqlType == SqlTypes.DATE) {
            return codec(
                    LocalDate.class,
                    value -> new java.sql.Date(millis.applyAsLong(value)).toLocalDate(),
                    date -> javaType.wrap(java.sql.Date.valueOf(date), options));
        }
        if (sqlType == SqlTypes.TIME) {
            return codec(
                    LocalTime.class,
                    value -> new Timestamp(millis.applyAsLong(value))
                            .toLocalDateTime()
                            .toLocalTime(),
                    time -> javaType.wrap(
                            new Time(Timestamp.valueOf(time.atDate(LocalDate.EPOCH))
                                    .getTime()),
                            options));
        }
        return codec(
                Instant.class,
                value -> value instanceof Timestamp exact
                        ? exact.toInstant()
                        : Instant.ofEpochMilli(millis.applyAsLong(value)),
                instant -> javaType.wrap(Timestamp.from(instant), options));
    }

    /** An array or collection that is mapped as one basic value. */
    @SuppressWarnings("unchecked") // the list's own elements
    private static BasicCodec array(
            BasicCodec element,
            JavaType<Object> javaType,
            BasicPluralType<?, ?> type,
            SessionFactoryImplementor factory) {
        Class<?> elementClass = type.getElementType().getJavaType();
        return new BasicCodec(
                List.class,
                value -> value == null
                        ? null
                        : Stream.of(value instanceof Collection<?> all ? all.toArray() : boxed(value))
                                .map(element.toStored()::apply)
                                .toList(),
                stored -> stored == null
                        ? null
                        : javaType.wrap(
                                Attribute.elementsOf(stored).stream()
                                        .map(element.toDomain()::apply)
                                        .toArray(size ->
                                                (Object[]) java.lang.reflect.Array.newInstance(elementClass, size)),
                                factory.getWrapperOptions()),
                element.ordinals());
    }

    /** The elements of any array. */
    public static Object[] boxed(Object array) {
        Object[] elements = new Object[java.lang.reflect.Array.getLength(array)];
        Arrays.setAll(elements, i -> java.lang.reflect.Array.get(array, i));
        return elements;
    }
}
