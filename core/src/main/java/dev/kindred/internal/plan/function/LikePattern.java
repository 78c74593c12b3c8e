package dev.kindred.internal.plan.function;

import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pattern of SQL's LIKE. Matching takes at most the product of the two lengths, whatever the pattern. */
public final class LikePattern {
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;

    /** No character is this, so a pattern that ends in its escape character matches nothing. */
    private static final int NOTHING = -3;

    private final int[] parts;
    private final int prefixLength;

    /** @param escape the character that makes the next one literal, or empty for none */
    public LikePattern(String pattern, String escape) {
        if (escape.length() > 1) {
            throw new EvaluationException("The escape of LIKE must be one character, not '" + escape + "'.", null);
        }
        IntStream.Builder read = IntStream.builder();
        Iterator<Integer> characters = pattern.codePoints().iterator();
        while (characters.hasNext()) {
            int next = characters.next();
            if (escape.indexOf(next) == 0) {
                read.add(characters.hasNext() ? characters.next() : NOTHING);
            } else {
                read.add(next == '%' ? ANY_RUN : next == '_' ? ANY_ONE : next);
            }
        }
        parts = read.build().toArray();
        prefixLength = (int) Arrays.stream(parts).takeWhile(part -> part >= 0).count();
    }

    public boolean matches(String text) {
        int at = 0;
        int part = 0;
        int partAfterRun = -1;
        int runEnd = 0;
        while (at < text.length()) {
            int next = text.codePointAt(at);
            if (part < parts.length && parts[part] == ANY_RUN) {
                partAfterRun = ++part;
                runEnd = at;
            } else if (part < parts.length && (parts[part] == next || parts[part] == ANY_ONE)) {
                part++;
                at += Character.charCount(next);
            } else if (partAfterRun >= 0) {
                runEnd = text.offsetByCodePoints(runEnd, 1);
                at = runEnd;
                part = partAfterRun;
            } else {
                return false;
            }
        }
        return onlyRunsFrom(part);
    }

    private boolean onlyRunsFrom(int start) {
        int part = start;
        while (part < parts.length && parts[part] == ANY_RUN) {
            part++;
        }
        return part == parts.length;
    }

    /** What every match starts with. */
    public String prefix() {
        return new String(parts, 0, prefixLength);
    }

    /** Whether the prefix is the only match. */
    public boolean isLiteral() {
        return prefixLength == parts.length;
    }

    /** Whether everything that starts with the prefix matches. */
    public boolean isPrefix() {
        return !isLiteral() && onlyRunsFrom(prefixLength);
    }

    /** The first string after all that start with the prefix, or null if there is none. */
    public @Nullable String afterPrefix() {
        for (int last = prefixLength - 1; last >= 0; last--) {
            if (parts[last] < Character.MAX_CODE_POINT) {
                int next = parts[last] + 1 == Character.MIN_SURROGATE ? Character.MAX_SURROGATE + 1 : parts[last] + 1;
                return new String(parts, 0, last) + Character.toString(next);
            }
        }
        return null;
    }
}
