package dev.kindred.cli.internal.rows;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The cells of one column that may stand for null. Among numbers or dates they do. Among text, NA may be Namibia, so there the
 * other columns must settle it.
 */
final class NullWords {
    private static final String SQL = "NULL";
    private static final String R = "NA";
    private static final Pattern ZERO_DATE = Pattern.compile("0000-00-00( 00:00:00(\\.0{1,9})?)?");

    private final boolean fileMarksNulls;
    private final Map<String, Long> firstLines = new LinkedHashMap<>();
    private boolean hasOthers;

    NullWords(boolean fileMarksNulls) {
        this.fileMarksNulls = fileMarksNulls;
    }

    /** Whether a cell is such a word, which then says nothing of its column's type. */
    boolean setAside(String text, long line) {
        boolean isWord = text.startsWith("0000-")
                ? ZERO_DATE.matcher(text).matches()
                : !fileMarksNulls && (text.equals(SQL) || text.equals(R));
        if (isWord) {
            firstLines.putIfAbsent(text, line);
        }
        hasOthers |= !isWord;
        return isWord;
    }

    /** The words that this column shows to be null. */
    Set<String> certain(boolean isText) {
        return firstLines.keySet().stream()
                .filter(word -> !isText || (!hasOthers && !word.equals(R)))
                .collect(Collectors.toSet());
    }

    /** Leaves only the words that are null here, given those that are {@link #certain} in any column. */
    void resolve(String column, boolean isText, Set<String> inFile, List<String> notes) {
        firstLines.forEach((word, line) -> {
            if (isText && (inFile.contains(word) ? word.equals(R) : word.equals(SQL))) {
                throw RowSource.error(
                        line,
                        "'%s' in column '%s' may be text or stand for no value. Give --null %s, or keep it with --types '%s=string'."
                                .formatted(word, column, word, column));
            }
        });
        firstLines.keySet().retainAll(inFile);
        firstLines
                .keySet()
                .forEach(word -> notes.add("In column '%s', %s stands for no value.".formatted(column, word)));
    }

    boolean isNull(String text) {
        return !firstLines.isEmpty() && firstLines.containsKey(text.strip());
    }
}
