package dev.kindred.cli.internal.rows;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.ScalarType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The objects in which mongoexport writes the types that JSON lacks, in its relaxed, canonical and legacy forms. */
final class ExtendedJson {
    private static final int UUID_BYTES = 16;

    /** A number that stays a decimal, however few digits it has. */
    record Decimal(BigDecimal value) {
        @Override
        public String toString() {
            return value.toString();
        }
    }

    private ExtendedJson() {}

    /** A parsed value with those objects replaced at any depth, and its whole numbers as longs or decimals. */
    static @Nullable Object decoded(@Nullable Object json) {
        if (json instanceof String || json instanceof Long) {
            return json;
        }
        if (json instanceof Integer number) {
            return number.longValue();
        }
        if (json instanceof BigInteger number) {
            return new BigDecimal(number);
        }
        if (json instanceof List<?> list) {
            return list.stream().map(ExtendedJson::decoded).toList();
        }
        if (!(json instanceof Map<?, ?> given)) {
            return json;
        }
        Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
        given.forEach((name, value) -> fields.put(name, decoded(value)));
        if (fields.size() == 2 && fields.get("$binary") instanceof String base64 && fields.containsKey("$type")) {
            return binary(base64, fields.get("$type"));
        }
        if (fields.size() != 1) {
            return fields;
        }
        Object name = fields.keySet().iterator().next();
        Object value = fields.get(name);
        String text = String.valueOf(value);
        return switch ((String) name) {
            case "$oid", "$symbol" -> text;
            case "$date" -> value instanceof Long millis ? Instant.ofEpochMilli(millis) : date(text);
            case "$numberInt", "$numberLong" -> ScalarType.INTEGER.parse(text);
            case "$numberDouble" -> ScalarType.DOUBLE.parse(text);
            case "$numberDecimal" -> new Decimal((BigDecimal) ScalarType.DECIMAL.parse(text));
            case "$uuid" -> ScalarType.UUID.parse(text);
            case "$undefined" -> null;
            case "$binary" ->
                value instanceof Map<?, ?> parts && parts.get("base64") instanceof String base64
                        ? binary(base64, parts.get("subType"))
                        : fields;
            default -> fields;
        };
    }

    /** Kindred's own exports have a day under the same name. */
    private static Object date(String text) {
        Object time = TimeFormats.ISO.read(text);
        return time instanceof OffsetDateTime moment
                ? moment.toInstant()
                : time instanceof LocalDate ? time : ScalarType.INSTANT.parse(text);
    }

    private static Object binary(String base64, @Nullable Object subtype) {
        Bytes bytes = (Bytes) ScalarType.BYTES.parse(base64);
        if (bytes.length() != UUID_BYTES || !String.valueOf(subtype).matches("0?4")) {
            return bytes;
        }
        ByteBuffer halves = ByteBuffer.wrap(bytes.toArray());
        return new UUID(halves.getLong(), halves.getLong());
    }
}
