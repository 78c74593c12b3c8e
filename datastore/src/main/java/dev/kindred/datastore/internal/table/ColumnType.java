package dev.kindred.datastore.internal.table;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.ScalarType;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A column's type in SQL, and the form in which its values are stored.
 *
 * @param stored null for an array, a document, or values of any type
 * @param precision of a {@code NUMERIC}; 0 leaves it and the scale to each value
 * @param zone whose clock a {@code TIMESTAMP} or {@code TIME} shows; null for the JVM's
 * @param parts an array's one element, or a document's fields, each with its source in the element or document
 * @param collation how its text compares
 */
public record ColumnType(
        SqlType sql,
        @Nullable ScalarType stored,
        int precision,
        int scale,
        @Nullable ZoneId zone,
        List<TableColumn> parts,
        Collation collation) {
    public ColumnType(
            SqlType sql,
            @Nullable ScalarType stored,
            int precision,
            int scale,
            @Nullable ZoneId zone,
            List<TableColumn> parts) {
        this(sql, stored, precision, scale, zone, parts, Collation.BINARY);
    }

    /** The same type for text in a collation. */
    public ColumnType collated(Collation other) {
        return other == Collation.BINARY || stored != ScalarType.STRING
                ? this
                : new ColumnType(SqlType.VARCHAR, stored, precision, scale, zone, parts, other);
    }

    public static ColumnType of(SqlType sql, @Nullable ScalarType stored) {
        return new ColumnType(sql, stored, 0, 0, null, List.of());
    }

    /** The type that shows stored values most directly. */
    public static ColumnType of(ScalarType stored) {
        return of(
                switch (stored) {
                    case STRING, KEY, POINT -> SqlType.VARCHAR;
                    case INTEGER -> SqlType.BIGINT;
                    case DOUBLE -> SqlType.DOUBLE;
                    case DECIMAL -> SqlType.NUMERIC;
                    case BOOLEAN -> SqlType.BOOLEAN;
                    case INSTANT, OFFSET_DATE_TIME, ZONED_DATE_TIME -> SqlType.TIMESTAMP_WITH_TIME_ZONE;
                    case DATE -> SqlType.DATE;
                    case TIME -> SqlType.TIME;
                    case DATE_TIME -> SqlType.TIMESTAMP;
                    case OFFSET_TIME -> SqlType.TIME_WITH_TIME_ZONE;
                    case DURATION -> SqlType.INTERVAL;
                    case UUID -> SqlType.UUID;
                    case BYTES -> SqlType.VARBINARY;
                },
                stored);
    }

    public static ColumnType arrayOf(ColumnType element) {
        return new ColumnType(
                SqlType.ARRAY,
                null,
                0,
                0,
                null,
                List.of(new TableColumn("", element, true, new ColumnSource.Element(List.of(), null))));
    }

    /** An embedded entity as a JSON object or, given the part of an array, a list as a JSON array. */
    public static ColumnType document(List<TableColumn> fields) {
        return new ColumnType(SqlType.JSON, null, 0, 0, null, List.copyOf(fields));
    }

    public boolean isList() {
        return parts.size() == 1 && parts.get(0).name().isEmpty();
    }

    /** Whether the datastore compares stored values as SQL compares what the column shows of them. */
    public boolean keepsOrder() {
        return stored != null
                && switch (stored) {
                    case INTEGER, DOUBLE, DECIMAL -> sql.isNumber();
                    case DURATION -> sql == SqlType.INTERVAL || sql == SqlType.NUMERIC;
                    case INSTANT, OFFSET_DATE_TIME, ZONED_DATE_TIME ->
                        sql == SqlType.TIMESTAMP_WITH_TIME_ZONE || sql == SqlType.TIMESTAMP;
                    case STRING -> sql == SqlType.VARCHAR || sql == SqlType.CHAR;
                    case TIME -> sql == SqlType.TIME && zone == null;
                    case BOOLEAN, DATE, DATE_TIME, UUID, BYTES -> sql == of(stored).sql;
                    case KEY, POINT, OFFSET_TIME -> false;
                };
    }

    /** Whether the column shows moments on a clock that is put back at times, so that two of them may look alike. */
    public boolean repeatsHours() {
        return sql == SqlType.TIMESTAMP
                && (stored != ScalarType.DATE_TIME || zone != null)
                && !(clock().getRules().isFixedOffset()
                        && (stored != ScalarType.DATE_TIME
                                || ZoneId.systemDefault().getRules().isFixedOffset()));
    }

    public ZoneId clock() {
        return zone == null ? ZoneId.systemDefault() : zone;
    }
}
