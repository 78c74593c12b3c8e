package dev.kindred.mapping;

import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;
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
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Currency;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.IntStream;
import org.hibernate.Hibernate;
import org.hibernate.type.SqlTypes;

/** Two different values of each basic type, and what equality means for them. */
@SuppressWarnings({"JavaUtilDate", "deprecation"}) // the old date types are under test
final class TypeSamples {
    private static final Map<Class<?>, Pair> PAIRS = new HashMap<>();

    private interface Pair {
        Object get(boolean first) throws Exception;
    }

    static {
        add(Boolean.class, true, false);
        add(Byte.class, Byte.MIN_VALUE, (byte) 1);
        add(Short.class, Short.MAX_VALUE, (short) 0);
        add(Integer.class, Integer.MIN_VALUE, 1);
        add(Long.class, Long.MAX_VALUE, -1L);
        add(Float.class, 0.1f, Float.MAX_VALUE);
        add(Double.class, -Double.MIN_VALUE, 1e300);
        add(BigInteger.class, BigInteger.TWO.pow(200), BigInteger.TEN);
        add(BigDecimal.class, new BigDecimal("1234567890123456789012345678901234567890.125"), BigDecimal.TEN);
        add(Character.class, 'é', ' ');
        add(String.class, "naïve \0 |\\ 😀 ", "");
        add(Duration.class, Duration.ofSeconds(-3, 7), Duration.ofDays(400));
        add(Instant.class, Instant.ofEpochSecond(-5, 123_456_789), Instant.EPOCH);
        add(LocalDate.class, LocalDate.of(1, 2, 3), LocalDate.of(2024, 2, 29));
        add(LocalTime.class, LocalTime.MAX, LocalTime.MIDNIGHT);
        add(LocalDateTime.class, LocalDateTime.of(9999, 12, 31, 1, 2, 3, 4), LocalDateTime.of(1582, 10, 10, 0, 0));
        add(OffsetTime.class, OffsetTime.parse("01:02:03.000000004-07:00"), OffsetTime.parse("12:00Z"));
        add(
                OffsetDateTime.class,
                OffsetDateTime.parse("2020-01-02T03:04:05+05:30"),
                OffsetDateTime.parse("1900-01-01T00:00Z"));
        add(
                ZonedDateTime.class,
                ZonedDateTime.parse("2020-10-25T02:30:00+01:00[Europe/Warsaw]"),
                ZonedDateTime.parse("2020-01-01T00:00Z"));
        add(Year.class, Year.of(1999), Year.of(-4));
        add(ZoneId.class, ZoneId.of("Asia/Tokyo"), ZoneOffset.ofHours(3));
        add(ZoneOffset.class, ZoneOffset.ofHoursMinutesSeconds(-1, -2, -3), ZoneOffset.UTC);
        add(TimeZone.class, TimeZone.getTimeZone("Europe/Oslo"), TimeZone.getTimeZone("GMT+02:30"));
        add(Class.class, String.class, Map.Entry.class);
        add(Currency.class, Currency.getInstance("PLN"), Currency.getInstance("JPY"));
        add(Locale.class, Locale.forLanguageTag("sr-Latn-RS-u-ca-gregory"), Locale.ROOT);
        add(UUID.class, new UUID(-1, 2), new UUID(0, 0));
        add(Serializable.class, new ArrayList<>(List.of("a", 1)), "text");
        add(Object.class, "a", 1);
        PAIRS.put(
                URL.class, first -> URI.create(first ? "file:/a?b#c" : "file:/").toURL());
        PAIRS.put(InetAddress.class, first -> InetAddress.getByName(first ? "127.0.0.1" : "::1"));
        PAIRS.put(Timestamp.class, first -> Timestamp.valueOf("2001-02-03 04:05:06." + (first ? "123456789" : "0")));
        PAIRS.put(java.sql.Date.class, first -> java.sql.Date.valueOf(first ? "2001-02-03" : "1500-03-01"));
        PAIRS.put(Time.class, first -> new Time(Time.valueOf("04:05:06").getTime() + (first ? 789 : 0)));
        PAIRS.put(Date.class, first -> new Date(first ? 1_234_567_890_123L : -1));
        PAIRS.put(Blob.class, first -> Hibernate.getLobHelper().createBlob(first ? new byte[] {0, -1} : new byte[0]));
        PAIRS.put(Clob.class, first -> Hibernate.getLobHelper().createClob(first ? "é😀" : ""));
        PAIRS.put(NClob.class, first -> Hibernate.getLobHelper().createNClob(first ? "é😀" : ""));
    }

    private TypeSamples() {}

    private static void add(Class<?> type, Object first, Object second) {
        PAIRS.put(type, which -> which ? first : second);
    }

    /** @param sqlType decides which parts an old date has */
    static Object of(Class<?> type, int sqlType, boolean first) {
        if (type.isArray()) {
            Class<?> element =
                    MethodType.methodType(type.componentType()).wrap().returnType();
            Object array = Array.newInstance(type.componentType(), first ? 2 : 0);
            IntStream.range(0, Array.getLength(array)).forEach(i -> Array.set(array, i, of(element, sqlType, i == 0)));
            return array;
        }
        if (type == Calendar.class) {
            return new Calendar.Builder()
                    .setInstant((Date) of(Date.class, sqlType, first))
                    .build();
        }
        if (type == Date.class && (sqlType == SqlTypes.DATE || sqlType == SqlTypes.TIME)) {
            return new Date(
                    ((Date) of(sqlType == SqlTypes.DATE ? java.sql.Date.class : Time.class, 0, first)).getTime());
        }
        if (!PAIRS.containsKey(type)) {
            throw new AssertionError("Hibernate has a basic type without samples: " + type);
        }
        try {
            return PAIRS.get(type).get(first);
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    /** Something whose {@code equals} compares the content. */
    static Object content(Object value) {
        try {
            if (value instanceof Blob blob) {
                return content(blob.getBytes(1, (int) blob.length()));
            }
            if (value instanceof Clob clob) {
                return clob.getSubString(1, (int) clob.length());
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        if (value instanceof Map<?, ?> map) {
            return List.of(content(map.keySet()), content(map.values()));
        }
        if (value instanceof Collection<?> all) {
            return content(all.toArray());
        }
        if (value != null && value.getClass().isArray()) {
            return IntStream.range(0, Array.getLength(value))
                    .mapToObj(i -> content(Array.get(value, i)))
                    .toList();
        }
        if (value instanceof Calendar calendar) {
            return calendar.toInstant();
        }
        return value instanceof Timestamp exact
                ? exact.toInstant()
                : value instanceof Date date ? Instant.ofEpochMilli(date.getTime()) : value;
    }
}
