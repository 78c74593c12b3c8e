package dev.kindred.internal.plan.function;

import dev.kindred.datastore.Collation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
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
    private final Collation collation;

    /** The texts between the percent signs, if plain searches for them in turn decide; else null. */
    private final String @Nullable [] pieces;

    /** @param escape the character that makes the next one literal, or empty for none */
    public LikePattern(String pattern, String escape, Collation collation) {
        this.collation = collation;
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
        parts = read.build().map(part -> part < 0 ? part : collation.fold(part)).toArray();
        prefixLength = (int) Arrays.stream(parts).takeWhile(part -> part >= 0).count();
        pieces = pieces();
    }

    private String @Nullable [] pieces() {
        List<String> found = new ArrayList<>();
        for (int start = 0, end = 0; end <= parts.length; end++) {
            if (end == parts.length || parts[end] == ANY_RUN) {
                found.add(new String(parts, start, end - start));
                start = end + 1;
            } else if (parts[end] < 0 || Character.getType(parts[end]) == Character.SURROGATE) {
                return null;
            }
        }
        return collation == Collation.BINARY && found.size() > 1 ? found.toArray(String[]::new) : null;
    }

    private static boolean hasInTurn(String text, String[] pieces) {
        int at = text.startsWith(pieces[0]) ? pieces[0].length() : -1;
        for (int i = 1; i < pieces.length - 1 && at >= 0; i++) {
            at = text.indexOf(pieces[i], at);
            at += at < 0 ? 0 : pieces[i].length();
        }
        String last = pieces[pieces.length - 1];
        return at >= 0 && text.length() - at >= last.length() && text.endsWith(last);
    }

    public boolean matches(String text) {
        if (pieces != null) {
            return hasInTurn(text, pieces);
        }
        int at = 0;
        int part = 0;
        int partAfterRun = -1;
        int runEnd = 0;
        while (at < text.length()) {
            int next = text.codePointAt(at);
            if (part < parts.length && parts[part] == ANY_RUN) {
                partAfterRun = ++part;
                runEnd = at;
            } else if (part < parts.length && (parts[part] == collation.fold(next) || parts[part] == ANY_ONE)) {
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

    /** The first string that a collation leaves as it is, after all that start with the prefix in it; null if there is none. */
    public @Nullable String afterPrefix(Collation in) {
        int[] prefix = in.fold(prefix()).codePoints().toArray();
        for (int last = prefix.length - 1; last >= 0; last--) {
            for (int next = prefix[last] + 1; next <= Character.MAX_CODE_POINT; next++) {
                String letter = Character.toString(next);
                if (Character.getType(next) != Character.SURROGATE
                        && in.fold(letter).equals(letter)) {
                    return new String(prefix, 0, last) + letter;
                }
            }
        }
        return null;
    }
}
