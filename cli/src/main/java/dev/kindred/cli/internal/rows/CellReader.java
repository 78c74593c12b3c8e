package dev.kindred.cli.internal.rows;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.table.SqlType;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one value of a column as a certain type, or says which option would let it. */
final class CellReader {
    private static final Set<ScalarType> WITH_ZONES =
            EnumSet.of(ScalarType.INSTANT, ScalarType.OFFSET_DATE_TIME, ScalarType.ZONED_DATE_TIME);
    private static final Pattern LEADING_ZERO = Pattern.compile("-?0[0-9]+");

    private final Column.Spec spec;
    private final boolean serials;
    private final @Nullable ZoneId zone;
    private final String namespace;
    private @Nullable CellFormat format;

    CellReader(Column.Spec spec, Column.FileTraits file) {
        this.spec = spec;
        this.serials = file.serials() && hasDays(spec.type());
        this.zone = file.zone() != null || spec.mapped() == null || !WITH_ZONES.contains(spec.type())
                ? file.zone()
                : spec.mapped().column().type().zone();
        this.namespace = file.namespace();
    }

    private static boolean hasDays(@Nullable ScalarType type) {
        return type == ScalarType.DATE || type == ScalarType.DATE_TIME || WITH_ZONES.contains(type);
    }

    /** Takes the format that fits all the column's cells, if there is one. */
    void useFormat(@Nullable CellFormat found) {
        format = found;
    }

    boolean fits(Object value, ScalarType wanted) {
        return Conversions.convert(value, wanted, zone) != null;
    }

    @Nullable
    Object converted(Object value, ScalarType wanted) {
        if (wanted == ScalarType.DOUBLE && !spec.given() && Conversions.losesDigitsAsDouble(value)) {
            throw new IllegalArgumentException("'" + TypeInference.shown(value.toString())
                    + "' would lose digits as double. To round it, name that type in --types.");
        }
        return Conversions.convert(value, wanted, zone);
    }

    @Nullable
    Object fromText(String text, ScalarType wanted) {
        if (text.isEmpty()) {
            return null;
        }
        if (wanted == ScalarType.KEY) {
            Key key =
                    spec.target() == null ? KeyText.parse(text) : spec.target().parse(text);
            return key.namespace().isEmpty() ? key.inNamespace(namespace) : key;
        }
        Object value = format == null ? null : format.read(text);
        Object converted = value == null ? null : converted(value, wanted);
        if (converted != null) {
            return converted;
        }
        Object spelt = otherSpelling(text, wanted);
        converted = spelt == null ? null : converted(spelt, wanted);
        if (converted != null) {
            return converted;
        }
        if (hasDays(wanted) && !serials && DateSerials.time(CellFormat.POINT.read(text)) != null) {
            throw new IllegalArgumentException("'" + text + "' is no " + wanted.label()
                    + ". If it is a spreadsheet's number for a date, give --date-format excel.");
        }
        if (zone == null
                && hasDays(wanted)
                && !WITH_ZONES.contains(wanted)
                && TimeFormats.ISO.read(text) instanceof OffsetDateTime) {
            throw new IllegalArgumentException("'" + text + "' is no " + wanted.label()
                    + ", since it has an offset. Give --zone, such as UTC, to say whose clock counts.");
        }
        if (zone == null && WITH_ZONES.contains(wanted) && !text.matches("[^:]*+:.*[-+Z].*")) {
            throw new IllegalArgumentException("'" + TypeInference.shown(text) + "' is no " + wanted.label()
                    + ". If it is a time without an offset, give --zone, such as UTC.");
        }
        if (!spec.given()
                && wanted != ScalarType.BYTES
                && LEADING_ZERO.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "'" + text + "' would lose its leading zeros as " + wanted.label() + ".");
        }
        if (CellFormat.COMMA.equals(format) && text.contains(".")) {
            throw new IllegalArgumentException("'" + TypeInference.shown(text) + "' is no " + wanted.label()
                    + " with a decimal comma, as the other cells have.");
        }
        return wanted.parse(text);
    }

    private @Nullable Object otherSpelling(String text, ScalarType wanted) {
        if (serials) {
            return DateSerials.time(CellFormat.POINT.read(text.replace(',', '.')));
        }
        if (wanted == ScalarType.DURATION
                && spec.isMappedAs(SqlType::isNumber)
                && CellFormat.POINT.read(text) instanceof Long nanos) {
            return Duration.ofNanos(nanos);
        }
        return SqlSpellings.read(text, wanted);
    }
}
