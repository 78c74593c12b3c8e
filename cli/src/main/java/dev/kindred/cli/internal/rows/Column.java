package dev.kindred.cli.internal.rows;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.DeleteRule;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.datastore.internal.table.SqlType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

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

    /**
     * What the options and the catalog say of a column.
     *
     * @param type null if the cells must tell
     * @param given whether the user gave the type
     * @param json whether a table's cells are values as in an export
     * @param target the keys that bare ids and names stand for
     * @param hasDefault whether a missing property reads as something other than null
     * @param mapped the table's column, if a mapping has one of this name
     */
    record Spec(
            String property,
            @Nullable ScalarType type,
            boolean given,
            boolean list,
            boolean json,
            boolean indexed,
            @Nullable KindKeys target,
            boolean hasDefault,
            @Nullable MappedColumn mapped) {
        ColumnSource.@Nullable IdPart id() {
            return mapped == null ? null : mapped.id();
        }

        boolean isMappedAs(Predicate<SqlType> test) {
            return mapped != null && test.test(mapped.column().type().sql());
        }
    }

    /**
     * What holds for all of a file's columns.
     *
     * @param serials whether numbers in a column of dates count days, as in a spreadsheet
     */
    record FileTraits(
            boolean isTable,
            boolean marksNulls,
            boolean serials,
            @Nullable ZoneId zone,
            String namespace) {}

    final String name;
    final Spec spec;
    final TypeInference inference;
    /** Where a mapping keeps the column's value, by property; empty for a column that no mapping has. */
    final Map<String, MappedColumn> places;

    private final NullWords nullWords;
    private final boolean mayHaveNullWords;
    private final boolean inTable;
    private final CellReader reader;
    private @Nullable ScalarType type;

    /** The type that holds all of a JSON column's numbers: 2 and 2.5 would not sort together. */
    private @Nullable ScalarType numbers;

    private boolean hasLongInteger;
    private boolean hasInnerList;
    private long firstTextLine;

    Column(String name, Spec spec, TypeInference inference, FileTraits file) {
        this.name = name;
        this.spec = spec;
        this.inference = inference;
        this.places = spec.mapped() == null ? Map.of() : spec.mapped().places();
        this.inTable = file.isTable();
        this.nullWords = new NullWords(file.marksNulls());
        this.mayHaveNullWords =
                inTable && !spec.property().equals(Query.KEY) && !(spec.given() && spec.type() == ScalarType.STRING);
        this.reader = new CellReader(spec, file);
        this.type = spec.type();
    }

    void inspect(@Nullable Object cell, long line) {
        if (cell instanceof String text) {
            if (text.isBlank() || (mayHaveNullWords && nullWords.setAside(text.strip(), line)) || isJson(text)) {
                return;
            }
            if (isSqlArray(text)) {
                SqlSpellings.elements(text).stream()
                        .filter(Objects::nonNull)
                        .forEach(element -> inspectText(element, line));
            } else {
                inspectText(text.strip(), line);
            }
            firstTextLine = firstTextLine == 0 ? line : firstTextLine;
        } else if (cell instanceof List<?> list) {
            for (Object element : list) {
                hasInnerList |= element instanceof List;
                inspect(element, line);
            }
        } else if (cell instanceof ExtendedJson.Decimal) {
            numbers = ScalarType.DECIMAL;
        } else if (cell instanceof Number number) {
            inference.serials().add(number, line);
            ScalarType own = requireNonNull(Conversions.typeOf(cell, false));
            numbers = numbers == null ? own : Conversions.join(numbers, own);
            hasLongInteger |= Conversions.isLongInteger(cell);
        }
    }

    private boolean isJson(String text) {
        return inTable && (spec.json() || (spec.list() && text.startsWith("[")));
    }

    private boolean isSqlArray(String text) {
        return inTable && spec.list() && SqlSpellings.isArray(text);
    }

    private void inspectText(String text, long line) {
        ScalarType known = spec.type();
        if (known == null) {
            if (inTable) {
                inference.add(text, line);
            }
        } else if (WITH_FORMATS.contains(known)) {
            inference.narrow(text, line, value -> reader.fits(value, known));
        }
    }

    void chooseType(List<String> notes) {
        if (type == null && numbers != null && firstTextLine > 0) {
            notes.add("Column '%s' has numbers and also text, first in line %d. --types makes them one type."
                    .formatted(name, firstTextLine));
        }
        if (type != null) {
            reader.useFormat(inference.format(name));
        } else if (inTable && !spec.json()) {
            TypeInference.Finding finding = inference.infer(name, notes);
            type = finding.type();
            reader.useFormat(finding.format());
        } else if (numbers == ScalarType.DOUBLE && hasLongInteger) {
            numbers = ScalarType.DECIMAL;
        }
        if (spec.type() == null
                && !spec.given()
                && type != ScalarType.STRING
                && !spec.property().equals(Query.KEY)) {
            inference.serials().check(name, notes);
        }
        if (hasInnerList && !spec.isMappedAs(SqlType.JSON::equals)) {
            notes.add("In column '%s', each array inside an array is an embedded entity with the list '%s'."
                    .formatted(name, Conversions.INNER_LIST));
        }
    }

    Set<String> certainNulls() {
        return nullWords.certain(isText());
    }

    void resolveNulls(Set<String> inFile, List<String> notes) {
        nullWords.resolve(name, isText(), inFile, notes);
    }

    private boolean isText() {
        return type == ScalarType.STRING
                || (type == ScalarType.KEY
                        && spec.target() != null
                        && spec.target().type() != ScalarType.INTEGER);
    }

    /** In a table, a null gives no property, as an empty cell does, unless that would read as a default. */
    boolean storesNull() {
        return (!inTable || spec.json() || spec.hasDefault())
                && !spec.property().equals(DeleteRule.CLASS_PROPERTY);
    }

    /** The type of the values, or null if they are as JSON has them. */
    @Nullable
    ScalarType type() {
        return type;
    }

    @Nullable
    Object read(@Nullable Object cell) {
        try {
            Object value = value(cell instanceof String text && isNull(text) ? null : cell);
            return spec.mapped() != null && spec.property().equals(DeleteRule.CLASS_PROPERTY)
                    ? spec.mapped().classOf(value)
                    : value;
        } catch (IllegalArgumentException e) {
            String origin = spec.type() == null || spec.given() || spec.mapped() != null
                    ? ""
                    : " The kind's entities have that type; --types can set another.";
            throw new IllegalArgumentException("Column '" + name + "': " + e.getMessage() + origin, e);
        }
    }

    private boolean isNull(String text) {
        return nullWords.isNull(text)
                || (inTable && (type != ScalarType.STRING || spec.list() || spec.id() != null) && text.isBlank());
    }

    private @Nullable Object value(@Nullable Object cell) {
        if (cell instanceof String text) {
            if (isJson(text)) {
                Object value = EntityJson.parseValue(text);
                return value instanceof List<?> list && spec.type() != null ? elements(list) : value;
            }
            if (isSqlArray(text)) {
                return elements(SqlSpellings.elements(text));
            }
        } else if ((cell instanceof Map || cell instanceof List)
                && spec.mapped() != null
                && type != null
                && !spec.list()) {
            if (type == ScalarType.STRING && spec.isMappedAs(SqlType.JSON::equals)) {
                return JsonMapper.shared().writeValueAsString(cell);
            }
            throw new IllegalArgumentException(
                    "The mapping has one " + type.label() + " here, and no object or array.");
        } else if (cell instanceof List<?> list) {
            return elements(list);
        }
        return spec.list() && cell != null ? Collections.singletonList(single(cell)) : single(cell);
    }

    private List<@Nullable Object> elements(List<?> list) {
        List<@Nullable Object> values = new ArrayList<>(list.size());
        for (Object element : list) {
            values.add(element instanceof List<?> inner ? Conversions.element(elements(inner)) : single(element));
        }
        return values;
    }

    private @Nullable Object single(@Nullable Object cell) {
        if (cell instanceof ExtendedJson.Decimal decimal) {
            return single(decimal.value());
        }
        if (cell == null || (!(cell instanceof String) && (cell instanceof Map || cell instanceof EmbeddedEntity))) {
            return Conversions.natural(cell);
        }
        if (type == null) {
            Object number = numbers != null && cell instanceof Number ? Conversions.convert(cell, numbers, null) : null;
            return number != null ? number : cell;
        }
        if (type == ScalarType.STRING) {
            return cell instanceof Bytes ? ScalarType.BYTES.format(cell) : cell.toString();
        }
        if (!(cell instanceof String) && type != ScalarType.KEY) {
            Object converted = reader.converted(cell, type);
            return converted != null ? converted : reader.fromText(cell.toString(), type);
        }
        return cell instanceof Key ? cell : reader.fromText(cell.toString().strip(), type);
    }
}
