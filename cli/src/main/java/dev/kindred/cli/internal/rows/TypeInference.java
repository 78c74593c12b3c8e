package dev.kindred.cli.internal.rows;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ScalarType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks at every text in a column, to find the format and the type that fit them all, or to say that none is certain. */
final class TypeInference {
    /** What a spreadsheet shows in a column of numbers or dates. */
    private static final Pattern FORMATTED = Pattern.compile(
            "(?U)[-(~<>\\u2212]?\\s?\\p{Sc}?\\s?-?(?:(?!0\\d)\\d{1,3}(?:\\d*|(?:[.,\\s'’]\\d{3}){1,30})(?:[.,\\uFF0E]\\d+)?|\\.\\d+)(?:\\s?[%\\p{Sc}*]|\\s\\p{L}{1,3})?[-)]?"
                    + "|\\d{1,4}([-/])\\d{1,2}\\1\\d{1,4}(?:[ T]\\d.*)?|\\d\\d\\.\\d\\d\\.\\d{4}|\\d\\d?-\\p{L}{3}-\\d\\d(?: \\d.*)?");

    /** What stands for a missing value, or a unit under the header. */
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?i)n/?a|nan|null|none|-?inf(inity)?|#[A-Z/0]+[!?]?|[-?\\u2013\\u2014]|[%\\p{Sc}]|[(\\[]\\S{1,8}[)\\]]");

    private record Sample(long line, String text) {}

    /** A format that has fitted every cell so far. */
    private static final class Candidate {
        final CellFormat format;

        @Nullable
        ScalarType type;

        boolean hasLongInteger;

        Candidate(CellFormat format) {
            this.format = format;
        }
    }

    /** How a column is to be read. Without a format, its cells are text. */
    record Finding(ScalarType type, @Nullable CellFormat format) {}

    private final List<Candidate> candidates;
    private final @Nullable Character delimiter;
    private final boolean markIsGiven;
    private @Nullable Sample ambiguous;

    /** A cell such as 1.234, which is in doubt only in a file that has decimal commas. */
    private @Nullable Sample perhapsGrouped;

    /** A cell such as 1.200. Beside a whole number it is in doubt, since a program would write 1.2 and 3, or 1.200 and 3.000. */
    private @Nullable Sample padded;

    private boolean hasWholeNumber;
    private @Nullable Sample withComma;
    private @Nullable Sample misfit;
    private @Nullable Sample placeholder;
    private long fitted;
    private boolean hasFormatted;
    private boolean hasProse;
    private boolean hasNumber;
    private final DateSerials serials = new DateSerials();

    /** Up to three different cells. Just t and f are PostgreSQL's booleans, while one of them alone may be any code. */
    private final Set<String> firstCells = new HashSet<>();

    TypeInference(List<CellFormat> formats, @Nullable Character delimiter) {
        this.candidates = formats.stream().map(Candidate::new).collect(Collectors.toCollection(ArrayList::new));
        this.delimiter = delimiter;
        this.markIsGiven = !formats.containsAll(List.of(CellFormat.POINT, CellFormat.COMMA));
    }

    /** Takes a cell of a column whose type is not known. */
    void add(String text, long line) {
        if (firstCells.size() < 3) {
            firstCells.add(text);
        }
        if (candidates.isEmpty() || !keepFitting(text, line, TypeInference::widen)) {
            candidates.clear();
            noteMisfit(text, line);
        }
    }

    /** Takes a cell of a column whose type is known. One that no format fits is left to that type's own parser. */
    void narrow(String text, long line, Predicate<Object> isOfType) {
        keepFitting(text, line, (candidate, value) -> isOfType.test(value));
    }

    /** Drops the candidates that the cell does not fit, unless it fits none. */
    private boolean keepFitting(String text, long line, BiPredicate<Candidate, Object> accepts) {
        List<Candidate> fitting = new ArrayList<>(2);
        Object first = null;
        for (Candidate candidate : candidates) {
            Object value = candidate.format.read(text);
            if (value != null && accepts.test(candidate, value)) {
                fitting.add(candidate);
                first = first == null ? value : first;
                if (!first.equals(value)) {
                    noteDoubt(new Sample(line, text), value);
                }
            }
        }
        if (fitting.isEmpty()) {
            return false;
        }
        candidates.retainAll(fitting);
        if (first instanceof Number number) {
            serials.add(number, line);
            hasWholeNumber |= number instanceof Long;
        }
        if (withComma == null && text.indexOf(',') >= 0) {
            withComma = new Sample(line, text);
        }
        fitted++;
        return true;
    }

    private void noteDoubt(Sample cell, Object value) {
        if (value instanceof Number && cell.text().indexOf(',') < 0) {
            perhapsGrouped = perhapsGrouped == null ? cell : perhapsGrouped;
            padded = padded == null && cell.text().endsWith("0") ? cell : padded;
        } else if (ambiguous == null) {
            ambiguous = cell;
        }
    }

    DateSerials serials() {
        return serials;
    }

    /** Whether some cell is a number only with a decimal comma. */
    boolean showsDecimalComma() {
        return withComma != null
                && candidates.size() == 1
                && candidates.get(0).format.equals(CellFormat.COMMA);
    }

    /** Says that the file may have decimal commas. */
    void doubtPoints() {
        ambiguous = ambiguous == null ? perhapsGrouped : ambiguous;
    }

    private static boolean widen(Candidate candidate, Object value) {
        ScalarType type = requireNonNull(Conversions.typeOf(value, true));
        candidate.type = candidate.type == null ? type : Conversions.join(candidate.type, type);
        candidate.hasLongInteger |= Conversions.isLongInteger(value);
        // Twenty digits are a card or an account rather than an amount.
        return candidate.type != null && !(value instanceof BigDecimal number && number.scale() == 0);
    }

    private void noteMisfit(String text, long line) {
        if (misfit == null) {
            misfit = new Sample(line, text);
        }
        hasNumber = hasNumber || (Character.isDigit(text.charAt(0)) && CellFormat.POINT.read(text) != null);
        if (!hasProse) {
            if (PLACEHOLDER.matcher(text).matches()) {
                placeholder = placeholder == null ? new Sample(line, text) : placeholder;
            } else if (text.length() < 40
                    && !text.matches("[0-9]{19,}")
                    && FORMATTED.matcher(text).matches()) {
                hasFormatted = true;
            } else {
                hasProse = true;
            }
        }
    }

    /** The format for a column whose type is known, or null if none is certain. */
    @Nullable
    CellFormat format(String column) {
        if (candidates.isEmpty() || fitted == 0) {
            return null;
        }
        CellFormat format = candidates.get(0).format;
        if (ambiguous != null && candidates.size() > 1) {
            throw doubt(
                    ambiguous,
                    column,
                    "can be read in two ways. Give " + format.option() + " or "
                            + candidates.get(1).format.option());
        }
        if (format.equals(CellFormat.COMMA) && !markIsGiven && !Objects.equals(delimiter, ';')) {
            if (withComma == null) {
                // Nothing shows that its points are between thousands.
                return null;
            }
            if (Objects.equals(delimiter, ',')) {
                throw doubt(withComma, column, "may be a number. If so, give " + format.option());
            }
        }
        return format;
    }

    /** The type and format for a column whose type is not known. */
    Finding infer(String column, List<String> notes) {
        if (ambiguous == null && hasWholeNumber) {
            ambiguous = padded;
        }
        CellFormat format = format(column);
        if (format != null) {
            Candidate best = candidates.get(0);
            return new Finding(
                    best.type == ScalarType.DOUBLE && best.hasLongInteger
                            ? ScalarType.DECIMAL
                            : requireNonNull(best.type),
                    format);
        }
        boolean areBits = !firstCells.isEmpty() && Set.of("\0", "\1").containsAll(firstCells);
        if (areBits || firstCells.equals(Set.of("t", "f"))) {
            return new Finding(ScalarType.BOOLEAN, null);
        }
        if (misfit != null && !hasProse && (fitted > 0 || hasFormatted)) {
            throw doubt(
                    placeholder != null ? placeholder : misfit,
                    column,
                    "is no plain number or date. Correct or empty the cell, or give --null, --decimal-mark or --date-format");
        }
        if (misfit != null && (fitted > 0 || hasNumber)) {
            notes.add("Column '%s' is text, because of '%s' in line %d."
                    .formatted(column, shown(misfit.text()), misfit.line()));
        }
        return new Finding(ScalarType.STRING, null);
    }

    private static IllegalArgumentException doubt(Sample cell, String column, String problem) {
        return RowSource.error(
                cell.line(),
                "'%s' in column '%s' %s; or keep the column as text with --types '%s=string'."
                        .formatted(cell.text(), column, problem, column));
    }

    static String shown(String text) {
        return text.length() > 60 ? text.substring(0, 60) + "..." : text;
    }
}
