package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.model.BasicCodec;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.Date;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.CalendarJavaType;
import org.hibernate.type.descriptor.java.DateJavaType;
import org.hibernate.type.descriptor.java.JavaType;
import org.hibernate.type.descriptor.java.JdbcDateJavaType;
import org.hibernate.type.descriptor.java.JdbcTimeJavaType;
import org.hibernate.type.descriptor.java.JdbcTimestampJavaType;

/** Stores a {@link Date} or {@link Calendar} as the date, time or instant that its column holds. */
final class DateCodecs {
    private static final Map<Class<?>, JavaType<?>> STANDARD = Map.of(
            Date.class, DateJavaType.INSTANCE,
            Calendar.class, CalendarJavaType.INSTANCE,
            java.sql.Date.class, JdbcDateJavaType.INSTANCE,
            Time.class, JdbcTimeJavaType.INSTANCE,
            Timestamp.class, JdbcTimestampJavaType.INSTANCE);

    private DateCodecs() {}

    static boolean serves(Class<?> type) {
        return STANDARD.containsKey(type);
    }

    @SuppressWarnings("JavaUtilDate") // the attribute's own type
    static BasicCodec of(JavaType<Object> given, int sqlType, WrapperOptions options) {
        // An application's own JavaType need not take a Timestamp.
        JavaType<?> javaType =
                CustomTypeCodecs.isCustom(given) ? STANDARD.getOrDefault(given.getJavaTypeClass(), given) : given;
        ToLongFunction<Object> millis =
                value -> value instanceof Calendar calendar ? calendar.getTimeInMillis() : ((Date) value).getTime();
        if (sqlType == SqlTypes.DATE) {
            return BasicCodec.of(
                    LocalDate.class,
                    value -> new java.sql.Date(millis.applyAsLong(value)).toLocalDate(),
                    date -> javaType.wrap(java.sql.Date.valueOf(date), options));
        }
        if (sqlType == SqlTypes.TIME) {
            return BasicCodec.of(
                    LocalTime.class,
                    value -> new Timestamp(millis.applyAsLong(value))
                            .toLocalDateTime()
                            .toLocalTime(),
                    time -> javaType.wrap(
                            new Time(Timestamp.valueOf(time.atDate(LocalDate.EPOCH))
                                    .getTime()),
                            options));
        }
        return BasicCodec.of(
                Instant.class,
                value -> value instanceof Timestamp exact
                        ? exact.toInstant()
                        : Instant.ofEpochMilli(millis.applyAsLong(value)),
                instant -> javaType.wrap(Timestamp.from(instant), options));
    }
}
