package dev.kindred.cli.internal.rows;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One way to write numbers, times or booleans. A column is read in the one that fits all its cells.
 *
 * @param option what a user would give to choose it
 * @param reader gives a cell's value, or null if it is not in this format
 */
record CellFormat(String option, Function<String, @Nullable Object> reader) {
    static final CellFormat POINT = numbers("point", '.', ',');
    static final CellFormat COMMA = numbers("comma", ',', '.');

    private static final CellFormat BOOLEANS = new CellFormat(
            "",
            text -> (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) ? Boolean.valueOf(text) : null);

    /** The formats that a file may use. */
    static List<CellFormat> allowedBy(ImportOptions options) {
        List<CellFormat> all = new ArrayList<>(
                switch (String.valueOf(options.decimalMark)) {
                    case "null" -> List.of(POINT, COMMA);
                    case "point", "." -> List.of(POINT);
                    case "comma", "," -> List.of(COMMA);
                    default -> throw new IllegalArgumentException("--decimal-mark takes 'point' or 'comma'.");
                });
        all.add(BOOLEANS);
        all.addAll(TimeFormats.allowedBy(options.dateFormat));
        return all;
    }

    @Nullable
    Object read(String text) {
        return reader.apply(text);
    }

    /** Leading zeros, a plus sign and 12E3 are left to be text: they are codes more often than numbers. 1e20 is how MySQL writes a large double. */
    private static CellFormat numbers(String name, char mark, char grouping) {
        String groups = "[" + grouping + "\u00A0\u202F]";
        Pattern plain = Pattern.compile(
                "-?(?:0|[1-9][0-9]{0,99}|(?=[%1$c]))(?:[%1$c][0-9]{1,99}(?:[eE][-+]?[0-9]{1,3})?|[eE][-+][0-9]{1,3}|(?<![0-9]{2})e(?:1[5-9]|[2-9][0-9]))?"
                        .formatted(mark));
        Pattern grouped =
                Pattern.compile("-?[1-9][0-9]{0,2}(?:(?:%1$s[0-9]{3}){1,2}|(?:%1$s[0-9]{3}){1,9}[%2$c][0-9]{1,99})"
                        .formatted(groups, mark));
        return new CellFormat("--decimal-mark " + name, given -> {
            if (isShortInteger(given)) {
                return Long.valueOf(given);
            }
            String text = given.replace('\u2212', '-');
            if (!plain.matcher(text).matches()) {
                if (!grouped.matcher(text).matches()) {
                    return notFinite(text);
                }
                text = text.replaceAll(groups, "");
            }
            BigDecimal number = new BigDecimal(text.replace(mark, '.'));
            return number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE
                    ? (Object) number.longValue()
                    : number;
        });
    }

    /** As pandas, R and PostgreSQL spell them. */
    private static @Nullable Double notFinite(String text) {
        return switch (text) {
            case "inf", "Inf", "Infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-Inf", "-Infinity" -> Double.NEGATIVE_INFINITY;
            case "NaN" -> Double.NaN;
            default -> null;
        };
    }

    private static boolean isShortInteger(String text) {
        boolean digits = !text.isEmpty() && text.length() < 19 && text.charAt(0) != '0';
        for (int i = 0; digits && i < text.length(); i++) {
            digits = text.charAt(i) >= '0' && text.charAt(i) <= '9';
        }
        return digits;
    }
}
