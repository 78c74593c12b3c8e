package dev.kindred.cli.internal.rows;

import java.util.regex.Pattern;

/** Keeps a spreadsheet from running text as a formula, with an apostrophe that an import takes off again. */
public final class Formulas {
    private static final Pattern RISKY = Pattern.compile("(?U)'*+([\\t\\r\\n]|\\s*[-=+@\\uFF0D\\uFF1D\\uFF0B\\uFF20])");

    private Formulas() {}

    public static String defuse(String text) {
        return RISKY.matcher(text).lookingAt() ? "'" + text : text;
    }

    static String restore(String cell) {
        return cell.startsWith("'") && RISKY.matcher(cell).lookingAt() ? cell.substring(1) : cell;
    }
}
