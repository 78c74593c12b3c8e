package dev.kindred.datastore.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Collation;
import dev.kindred.datastore.GeoPoint;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.datastore.internal.table.SqlType;
import dev.kindred.datastore.internal.table.TableColumn;
import dev.kindred.datastore.internal.table.TableRow;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.util.JSR310Utils;
import org.h2.util.json.JsonConstructorUtils;
import org.h2.value.DataType;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueArray;
import org.h2.value.ValueBigint;
import org.h2.value.ValueInteger;
import org.h2.value.ValueInterval;
import org.h2.value.ValueJson;
import org.h2.value.ValueNull;
import org.h2.value.ValueToObjectConverter;
import org.h2.value.ValueVarbinary;
import org.h2.value.ValueVarchar;
import org.jspecify.annotations.Nullable;

/**
 * Converts between the stored values of one column and H2's.
 *
 * <p>A stored value becomes the H2 value that is most like it, which H2 then converts to the column's type. That may
 * lose something, as a zone or a double's last digits, and several stored values may then look alike. So the operand of
 * a condition goes to the datastore only if it comes back from the stored form {@linkplain #exactly unchanged}.
 */
final class SqlValues {
    private static final BigDecimal NANOS_PER_SECOND = BigDecimal.valueOf(1_000_000_000);

    final TypeInfo engineType;
    private final ColumnType type;
    private final List<SqlValues> parts;

    SqlValues(ColumnType type) {
        this.type = type;
        this.parts =
                type.parts().stream().map(part -> new SqlValues(part.type())).toList();
        this.engineType = engineType();
    }

    private TypeInfo engineType() {
        return switch (type.sql()) {
            case BOOLEAN -> TypeInfo.TYPE_BOOLEAN;
            case TINYINT -> TypeInfo.TYPE_TINYINT;
            case SMALLINT -> TypeInfo.TYPE_SMALLINT;
            case INTEGER -> TypeInfo.TYPE_INTEGER;
            case BIGINT -> TypeInfo.TYPE_BIGINT;
            case REAL -> TypeInfo.TYPE_REAL;
            case DOUBLE -> TypeInfo.TYPE_DOUBLE;
            case NUMERIC ->
                type.precision() == 0
                        ? TypeInfo.TYPE_DECFLOAT
                        : TypeInfo.getTypeInfo(Value.NUMERIC, type.precision(), type.scale(), null);
            case CHAR -> TypeInfo.getTypeInfo(Value.CHAR, 1, 0, null);
            case VARCHAR, KEY ->
                type.collation() == Collation.BINARY ? TypeInfo.TYPE_VARCHAR : TypeInfo.TYPE_VARCHAR_IGNORECASE;
            case VARBINARY -> TypeInfo.TYPE_VARBINARY;
            case UUID -> TypeInfo.TYPE_UUID;
            case DATE -> TypeInfo.TYPE_DATE;
            case TIME -> TypeInfo.TYPE_TIME;
            case TIME_WITH_TIME_ZONE -> TypeInfo.TYPE_TIME_TZ;
            case TIMESTAMP -> TypeInfo.TYPE_TIMESTAMP;
            case TIMESTAMP_WITH_TIME_ZONE -> TypeInfo.TYPE_TIMESTAMP_TZ;
            case INTERVAL ->
                TypeInfo.getTypeInfo(
                        Value.INTERVAL_SECOND, ValueInterval.MAXIMUM_PRECISION, ValueInterval.MAXIMUM_SCALE, null);
            case JSON -> TypeInfo.TYPE_JSON;
            case ARRAY -> TypeInfo.getTypeInfo(Value.ARRAY, -1, 0, parts.get(0).engineType);
        };
    }

    /**
     * @param row the row that the value lies in
     * @throws DbException if the column's type cannot show the value
     */
    Value toEngine(@Nullable Object stored, TableRow row, SessionLocal session) {
        if (stored == null) {
            return ValueNull.INSTANCE;
        }
        if (type.isList()) {
            List<?> elements = stored instanceof List<?> list ? list : List.of(stored);
            return ValueArray.get(
                            parts.get(0).engineType,
                            elements.stream()
                                    .map(element -> parts.get(0).toEngine(element, row, session))
                                    .toArray(Value[]::new),
                            session)
                    .convertTo(engineType, session);
        }
        return parts.isEmpty()
                ? toEngine(stored, session)
                : document(new TableRow(row.reader(), row.entity(), stored, 0), session);
    }

    private Value document(TableRow document, SessionLocal session) {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        json.write('{');
        for (int i = 0; i < parts.size(); i++) {
            TableColumn field = type.parts().get(i);
            Value value = parts.get(i).toEngine(document.get(field), document, session);
            JsonConstructorUtils.jsonObjectAppend(
                    json,
                    field.name(),
                    value instanceof ValueNull
                            ? ValueJson.NULL
                            : value instanceof ValueVarbinary
                                    ? ValueVarchar.get(HexFormat.of().formatHex(value.getBytesNoCopy()))
                                    : value);
        }
        return JsonConstructorUtils.jsonObjectFinish(json, 0);
    }

    /** For a parameter, which lies in no row. */
    Value toEngine(@Nullable Object stored, StatementContext context, SessionLocal session) {
        return stored == null
                ? ValueNull.INSTANCE
                : parts.isEmpty()
                        ? toEngine(stored, session)
                        : toEngine(
                                stored,
                                new TableRow(
                                        context.reader(),
                                        dev.kindred.datastore.Entity.builder(Key.of("Parameter", 1))
                                                .build()),
                                session);
    }

    /** For a single value. */
    Value toEngine(Object stored, SessionLocal session) {
        if (stored instanceof String text) {
            return type.sql() == SqlType.JSON
                    ? ValueJson.fromJson(text)
                    : TextValues.of(text).convertTo(engineType, session);
        }
        if (stored instanceof Long number && type.sql() == SqlType.INTEGER && number == number.intValue()) {
            return ValueInteger.get(number.intValue());
        }
        return ValueToObjectConverter.objectToValue(session, shown(stored), Value.UNKNOWN)
                .convertTo(engineType, session);
    }

    private Object shown(Object stored) {
        if (stored instanceof Long
                || stored instanceof Boolean
                || stored instanceof Number
                || stored instanceof UUID
                || stored instanceof LocalDate
                || stored instanceof OffsetTime) {
            return stored;
        }
        if (stored instanceof Tagged tagged) {
            return shown(requireNonNull(tagged.value()));
        }
        if (stored instanceof Bytes bytes) {
            return bytes.toArray();
        }
        if (stored instanceof Key key) {
            return type.sql() == SqlType.KEY
                    ? KeyText.format(key)
                    : type.stored() == ScalarType.KEY ? key.toWebSafe() : key.toString();
        }
        if (stored instanceof Duration duration) {
            return type.sql().isNumber()
                    ? BigDecimal.valueOf(duration.getSeconds())
                            .multiply(NANOS_PER_SECOND)
                            .add(BigDecimal.valueOf(duration.getNano()))
                    : duration;
        }
        if (stored instanceof LocalDateTime local) {
            return type.zone() == null ? local : shown(local.atZone(ZoneId.systemDefault()));
        }
        if (stored instanceof LocalTime local) {
            return type.zone() == null
                    ? local
                    : local.atDate(LocalDate.EPOCH)
                            .atZone(ZoneId.systemDefault())
                            .withZoneSameInstant(type.clock())
                            .toLocalTime();
        }
        if (stored instanceof Instant || stored instanceof OffsetDateTime || stored instanceof ZonedDateTime) {
            return type.sql() == SqlType.TIMESTAMP
                    ? LocalDateTime.ofInstant(Instant.from((TemporalAccessor) stored), type.clock())
                    : stored;
        }
        return stored instanceof GeoPoint ? ScalarType.POINT.format(stored) : stored.toString();
    }

    /** A value of any of H2's types as a value of the column's. Nothing is rounded or cut that the type can hold. */
    Value fitted(Value value, SessionLocal session) {
        return type.sql() == SqlType.JSON && DataType.isCharacterStringType(value.getValueType())
                ? ValueJson.fromJson(value.getString())
                : value.convertTo(engineType, session);
    }

    /**
     * The stored form of a {@linkplain #fitted fitted} value.
     *
     * @throws DbException or an {@link IllegalArgumentException} if there is none
     */
    @Nullable
    Object toStored(Value value, SessionLocal session) {
        ScalarType stored = type.stored();
        if (value instanceof ValueNull) {
            return null;
        }
        if (type.sql() == SqlType.ARRAY) {
            SqlValues element = parts.get(0);
            return Stream.of(((ValueArray) value).getList())
                    .map(each -> element.toStored(each, session))
                    .toList();
        }
        if (stored == null) {
            throw SqlErrors.unsupported(
                    "SQL cannot write an embeddable that is mapped as one document. Set its attributes with JPQL, or through the entity.");
        }
        return switch (stored) {
            case STRING -> value.getString();
            case INTEGER -> value.getLong();
            case DOUBLE -> value.getDouble() + 0.0;
            case DECIMAL -> value.getBigDecimal();
            case BOOLEAN -> value.getBoolean();
            case KEY ->
                type.sql() == SqlType.KEY ? KeyText.parse(value.getString()) : Key.fromWebSafe(value.getString());
            case POINT -> stored.parse(value.getString());
            case BYTES -> Bytes.copyOf(value.getBytesNoCopy());
            case UUID -> value.convertToUuid().getUuid();
            case DATE -> JSR310Utils.valueToLocalDate(value, session);
            case OFFSET_TIME -> JSR310Utils.valueToOffsetTime(value, session);
            case TIME ->
                JSR310Utils.valueToLocalTime(value, session)
                        .atDate(LocalDate.EPOCH)
                        .atZone(type.clock())
                        .withZoneSameInstant(ZoneId.systemDefault())
                        .toLocalTime();
            case DATE_TIME ->
                type.zone() == null
                        ? JSR310Utils.valueToLocalDateTime(value, session)
                        : moment(value, session)
                                .withZoneSameInstant(ZoneId.systemDefault())
                                .toLocalDateTime();
            case INSTANT -> moment(value, session).toInstant();
            case OFFSET_DATE_TIME -> moment(value, session).toOffsetDateTime();
            case ZONED_DATE_TIME -> moment(value, session);
            case DURATION ->
                type.sql().isNumber() ? duration(value.getBigDecimal()) : JSR310Utils.valueToDuration(value);
        };
    }

    private ZonedDateTime moment(Value value, SessionLocal session) {
        return type.sql() == SqlType.TIMESTAMP
                ? JSR310Utils.valueToLocalDateTime(value, session).atZone(type.clock())
                : JSR310Utils.valueToZonedDateTime(value, session);
    }

    private static Duration duration(BigDecimal nanos) {
        BigDecimal[] split = nanos.divideAndRemainder(NANOS_PER_SECOND);
        return Duration.ofSeconds(split[0].longValue(), split[1].longValue());
    }

    private static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            if (text.codePointAt(i) >= Character.MIN_SURROGATE && text.codePointAt(i) <= Character.MAX_SURROGATE) {
                return true;
            }
        }
        return false;
    }

    /** The one stored value that the column shows as equal to this one; null if there is none, or if that is in doubt. */
    @Nullable
    Object exactly(Value value, SessionLocal session) {
        if (type.stored() == null || type.sql() == SqlType.JSON || type.sql() == SqlType.TIME_WITH_TIME_ZONE) {
            return null;
        }
        if (type.stored() == ScalarType.INTEGER
                && value.getValueType() == engineType.getValueType()
                && (value instanceof ValueBigint || value instanceof ValueInteger)) {
            return value.getLong();
        }
        // Many texts equal one number, so such a comparison has to see every row.
        if (DataType.isCharacterStringType(engineType.getValueType())
                && !DataType.isCharacterStringType(value.getValueType())) {
            return null;
        }
        if (value.getValueType() == Value.VARCHAR_IGNORECASE && type.collation() == Collation.BINARY) {
            return null;
        }
        try {
            Object stored = requireNonNull(toStored(fitted(value, session), session));
            if (stored instanceof String text && hasLoneSurrogate(text)) {
                return null;
            }
            return session.compare(toEngine(stored, session), value) == 0 ? stored : null;
        } catch (DbException | IllegalArgumentException | DateTimeException | ArithmeticException e) {
            return null;
        }
    }
}
