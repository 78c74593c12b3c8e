package dev.kindred.datastore.internal.sql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.value.DataType;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.h2.value.ValueRow;
import org.jspecify.annotations.Nullable;

/** The commonest of MySQL's functions that H2 lacks, apart from those for times and JSON. */
public final class MySqlFunctions {
    private static final Pattern LEADING_DIGITS = Pattern.compile("\\s*+([-+]?\\d{1,20})");
    private static final double EARTH_METRES = 6_370_986;

    private MySqlFunctions() {}

    public static int isnull(Value value) {
        return value instanceof ValueNull ? 1 : 0;
    }

    public static int field(Connection connection, Value wanted, Value... values) {
        SessionLocal session = (SessionLocal) ((JdbcConnection) connection).getSession();
        for (int i = 0; i < values.length && !(wanted instanceof ValueNull); i++) {
            if (session.areEqual(wanted, values[i])) {
                return i + 1;
            }
        }
        return 0;
    }

    public static @Nullable Integer findInSet(@Nullable String wanted, @Nullable String set) {
        if (wanted == null || set == null) {
            return null;
        }
        return set.isEmpty() ? 0 : SqlFunctions.split(set, ",").indexOf(wanted) + 1;
    }

    public static @Nullable String substringIndex(@Nullable String text, @Nullable String separator, int count) {
        if (text == null || separator == null) {
            return null;
        }
        List<String> parts = separator.isEmpty() ? List.of() : SqlFunctions.split(text, separator);
        int taken = (int) Math.min(parts.size(), Math.abs((long) count));
        return String.join(
                separator, count >= 0 ? parts.subList(0, taken) : parts.subList(parts.size() - taken, parts.size()));
    }

    public static @Nullable String elt(@Nullable Integer position, @Nullable String... values) {
        return position == null || position < 1 || position > values.length ? null : values[position - 1];
    }

    public static @Nullable Integer strcmp(Connection connection, Value a, Value b) {
        return a instanceof ValueNull || b instanceof ValueNull
                ? null
                : Integer.signum(((SessionLocal) ((JdbcConnection) connection).getSession()).compare(a, b));
    }

    /** A cast to SIGNED or UNSIGNED, which reads as much of a text as is a number. */
    public static @Nullable Long toInteger(Value value) {
        if (!DataType.isCharacterStringType(value.getValueType())) {
            return value instanceof ValueNull ? null : value.getLong();
        }
        Matcher digits = LEADING_DIGITS.matcher(value.getString());
        return digits.lookingAt() ? new BigInteger(digits.group(1)).longValue() : 0;
    }

    public static @Nullable String hex(Value value) {
        if (value instanceof ValueNull) {
            return null;
        }
        return DataType.isNumericType(value.getValueType())
                ? Long.toHexString(value.getLong()).toUpperCase(Locale.ROOT)
                : HexFormat.of().withUpperCase().formatHex(value.getBytesNoCopy());
    }

    public static byte @Nullable [] unhex(@Nullable String digits) {
        return digits == null || !digits.matches("\\p{XDigit}*+")
                ? null
                : HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits);
    }

    /** A column of UUIDs has H2's type for them, not bytes. */
    public static @Nullable UUID uuidToBin(@Nullable UUID uuid) {
        return uuid;
    }

    public static @Nullable String binToUuid(@Nullable UUID uuid) {
        return uuid == null ? null : uuid.toString();
    }

    public static @Nullable String sha1(@Nullable String text) throws NoSuchAlgorithmException {
        return SqlFunctions.digest("SHA-1", text);
    }

    public static @Nullable String sha2(@Nullable String text, int bits) throws NoSuchAlgorithmException {
        return SqlFunctions.digest("SHA-" + (bits == 0 ? 256 : bits), text);
    }

    public static @Nullable Double log2(@Nullable Double number) {
        return number == null || number <= 0 ? null : Math.log(number) / Math.log(2);
    }

    /** In metres, between two rows of a longitude and a latitude. */
    public static @Nullable Double stDistanceSphere(Value from, Value to) {
        if (!(from instanceof ValueRow a && to instanceof ValueRow b)) {
            throw SqlErrors.unsupported("ST_DISTANCE_SPHERE takes two calls of POINT(longitude, latitude).");
        }
        return a.containsNull() || b.containsNull() ? null : EARTH_METRES * angle(a.getList(), b.getList());
    }

    private static double angle(Value[] a, Value[] b) {
        double north = Math.toRadians(a[1].getDouble());
        double otherNorth = Math.toRadians(b[1].getDouble());
        double east = Math.toRadians(a[0].getDouble() - b[0].getDouble());
        return 2
                * Math.asin(Math.min(
                        1,
                        Math.sqrt(Math.pow(Math.sin((north - otherNorth) / 2), 2)
                                + Math.cos(north) * Math.cos(otherNorth) * Math.pow(Math.sin(east / 2), 2))));
    }

    public static @Nullable String format(@Nullable BigDecimal number, int decimals) {
        return number == null
                ? null
                : String.format(Locale.US, "%,." + Math.max(0, Math.min(30, decimals)) + "f", number);
    }
}
