package dev.kindred.internal.plan.function;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Limits;

/** SQL's string functions. Positions count from 1. */
final class Texts {
    private Texts() {}

    /** A negative start counts from the end. */
    static String substring(String text, long start, long length) {
        long from = start < 0 ? text.length() + start : Math.max(start, 1) - 1;
        long to = from + Math.min(length, Integer.MAX_VALUE);
        return text.substring(within(text, from), within(text, Math.max(from, to)));
    }

    private static int within(String text, long index) {
        return (int) Math.max(0, Math.min(text.length(), index));
    }

    static String right(String text, long length) {
        return text.substring(text.length() - within(text, length));
    }

    /** A negative start searches backwards from the end. */
    static long locate(String wanted, String text, long start) {
        return 1L
                + (start < 0
                        ? text.lastIndexOf(wanted, (int) Math.max(-1, text.length() + start))
                        : text.indexOf(wanted, within(text, start - 1)));
    }

    /** Folds text so that each letter keeps its position. */
    static String foldLetters(String text, Collation collation) {
        if (collation == Collation.BINARY) {
            return text;
        }
        int[] letters = text.codePoints().map(collation::fold).toArray();
        return new String(letters, 0, letters.length);
    }

    static String trim(String ends, String characters, String text) {
        int from = 0;
        int to = text.length();
        while (!ends.equals("trailing") && from < to && characters.indexOf(text.charAt(from)) >= 0) {
            from++;
        }
        while (!ends.equals("leading") && from < to && characters.indexOf(text.charAt(to - 1)) >= 0) {
            to--;
        }
        return text.substring(from, to);
    }

    static String pad(String text, long length, String filler, boolean leading) {
        if (length <= text.length()) {
            return substring(text, 1, length);
        }
        String padding = repeat(filler.isEmpty() ? " " : filler.substring(0, 1), length - text.length());
        return leading ? padding + text : text + padding;
    }

    static String repeat(String text, long times) {
        if (times > Limits.ENTITY_BYTES / Math.max(1, text.length())) {
            throw new IllegalArgumentException("the string would have over " + Limits.ENTITY_BYTES + " characters");
        }
        return text.repeat((int) Math.max(0, times));
    }

    static String overlay(String text, String replacement, long start, long length) {
        return substring(text, 1, start - 1) + replacement + substring(text, start + length, Long.MAX_VALUE);
    }
}
