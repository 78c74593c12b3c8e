package dev.kindred.cli.internal.rows;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import dev.kindred.datastore.ScalarType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One column of a file as a property. It {@linkplain #inspect inspects} all cells, {@linkplain #chooseType chooses its type}, and then reads them. */
final class Column {
    private static final Set<ScalarType> WITH_FORMATS = EnumSet.of(
            ScalarType.INTEGER,
            ScalarType.DOUBLE,
            ScalarType.DECIMAL,
            ScalarType.BOOLEAN,
            ScalarType.DATE,
            ScalarType.DATE_TIME,
            ScalarType.INSTANT,
            ScalarType.OFFSET_DATE_TIME,
            ScalarType.ZONED_DATE_TIME);
    private static final Set<ScalarType> WITH_ZONES =
            EnumSet.of(ScalarType.INSTANT, ScalarType.OFFSET_DATE_TIME, ScalarType.ZONED_DATE_TIME);
    private static final Pattern LEADING_ZERO = Pattern.compile("-?0[0-9]+");

    /**
     * What the options and the catalog say of a column.
     *
     * @param type null if the cells must tell
     * @param given whether the user gave the type
     * @param json whether a table's cells are values as in an export
     * @param target the kind that bare ids and names are keys of
     */
    record Spec(
            String property,
            @Nullable ScalarType type,
            boolean given,
            boolean list,
            boolean json,
            boolean indexed,
            @Nullable String target) {}

    final String name;
    final Spec spec;
    final TypeInference inference;
    private final boolean inTable;
    private final @Nullable ZoneId zone;
    private final String namespace;
    private @Nullable ScalarType type;
    private @Nullable CellFormat format;

    /** The type that holds all of a JSON column's numbers: 2 and 2.5 would not sort together. */
    private @Nullable ScalarType numbers;

    private boolean hasLongInteger;
    private long firstTextLine;

    Column(String name, Spec spec, TypeInference inference, boolean inTable, @Nullable ZoneId zone, String namespace) {
        this.name = name;
        this.spec = spec;
        this.inference = inference;
        this.inTable = inTable;
        this.zone = zone;
        this.namespace = namespace;
        this.type = spec.type();
    }

    void inspect(@Nullable Object cell, long line) {
        if (cell instanceof String text && !text.isBlank() && !isJson(text)) {
            inspectText(text.strip(), line);
            firstTextLine = firstTextLine == 0 ? line : firstTextLine;
        } else if (cell instanceof List<?> list) {
            list.forEach(element -> inspect(element, line));
        } else if (cell instanceof Long || cell instanceof BigDecimal) {
            ScalarType own = requireNonNull(Conversions.typeOf(cell, false));
            numbers = numbers == null ? own : Conversions.join(numbers, own);
            hasLongInteger |= Conversions.isLongInteger(cell);
        }
    }

    private boolean isJson(String text) {
        return inTable && (spec.json() || (spec.list() && text.startsWith("[")));
    }

    private void inspectText(String text, long line) {
        ScalarType known = spec.type();
        if (known == null) {
            if (inTable) {
                inference.add(text, line);
            }
        } else if (WITH_FORMATS.contains(known)) {
            inference.narrow(text, line, value -> Conversions.convert(value, known, zone) != null);
        }
    }

    void chooseType(List<String> notes) {
        if (type == null && numbers != null && firstTextLine > 0) {
            notes.add("Column '%s' has numbers and also text, first in line %d. --types makes them one type."
                    .formatted(name, firstTextLine));
        }
        if (type != null) {
            format = inference.format(name);
        } else if (inTable && !spec.json()) {
            TypeInference.Finding finding = inference.infer(name, notes);
            type = finding.type();
            format = finding.format();
        } else if (numbers == ScalarType.DOUBLE && hasLongInteger) {
            numbers = ScalarType.DECIMAL;
        }
    }

    /** The type of the values, or null if they are as JSON has them. */
    @Nullable
    ScalarType type() {
        return type;
    }

    @Nullable
    Object read(@Nullable Object cell) {
        try {
            if (cell instanceof String text && isJson(text)) {
                Object value = EntityJson.parseValue(text);
                return value instanceof List<?> list && spec.type() != null
                        ? list.stream().map(this::single).toList()
                        : value;
            }
            if (cell instanceof List<?> list) {
                return list.stream().map(this::single).toList();
            }
            return spec.list() && cell != null ? Collections.singletonList(single(cell)) : single(cell);
        } catch (IllegalArgumentException e) {
            String origin = spec.type() == null || spec.given()
                    ? ""
                    : " The kind's entities have that type; --types can set another.";
            throw new IllegalArgumentException("Column '" + name + "': " + e.getMessage() + origin, e);
        }
    }

    private @Nullable Object single(@Nullable Object cell) {
        if (cell == null || cell instanceof Map || cell instanceof List || cell instanceof EmbeddedEntity) {
            return Conversions.natural(cell);
        }
        if (type == null) {
            return numbers != null && cell instanceof Number ? Conversions.convert(cell, numbers, null) : cell;
        }
        if (type == ScalarType.STRING) {
            return cell.toString();
        }
        if (!(cell instanceof String) && type != ScalarType.KEY) {
            Object converted = converted(cell, type);
            return converted != null ? converted : type.parse(cell.toString());
        }
        return cell instanceof Key ? cell : fromText(cell.toString().strip(), type);
    }

    private @Nullable Object converted(Object value, ScalarType wanted) {
        if (wanted == ScalarType.DOUBLE && !spec.given() && Conversions.losesDigitsAsDouble(value)) {
            throw new IllegalArgumentException("'" + TypeInference.shown(value.toString())
                    + "' would lose digits as double. To round it, name that type in --types.");
        }
        return Conversions.convert(value, wanted, zone);
    }

    private @Nullable Object fromText(String text, ScalarType wanted) {
        if (text.isEmpty()) {
            return null;
        }
        if (wanted == ScalarType.KEY) {
            Key key = spec.target() == null || text.endsWith(")")
                    ? KeyText.parse(text)
                    : CellFormat.POINT.read(text) instanceof Long id
                            ? Key.of(spec.target(), id)
                            : Key.of(spec.target(), text);
            return key.namespace().isEmpty() ? key.inNamespace(namespace) : key;
        }
        Object value = format == null ? null : format.read(text);
        Object converted = value == null ? null : converted(value, wanted);
        if (converted != null) {
            return converted;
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
}
