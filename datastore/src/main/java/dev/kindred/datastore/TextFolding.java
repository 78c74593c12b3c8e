package dev.kindred.datastore;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Takes case and accents out of text, a character at a time. A text, its upper case and its lower case fold alike.
 *
 * <p>Index entries are deleted by folding the stored text again, so the result must never change. Each JVM knows more
 * letters than the last, and so only those that had a case in Unicode 13, which Java 17 has, are folded.
 */
final class TextFolding {
    /** The first and last of each range that holds such letters, and no later ones. */
    private static final int[] CASED = {
        0x80, 0x1C88, 0x1C90, 0x2C2E, 0x2C30, 0x2C5E, 0x2C60, 0xA7BF, 0xA7C2, 0xA7CA, 0xA7F5, 0xA7F6, 0xAB53, 0xABBF,
        0xFB00, 0xFB17, 0xFF21, 0xFF5A, 0x10400, 0x104FB, 0x10C80, 0x10CF2, 0x118A0, 0x118DF, 0x16E40, 0x16E7F, 0x1E900,
        0x1E943
    };

    /** Where Unicode's decomposition and MySQL's default collation disagree. */
    private static final Map<Character, String> PLAIN_LETTERS =
            Map.of('æ', "ae", 'œ', "oe", 'ø', "o", 'ł', "l", 'đ', "d", 'ð', "d", 'ħ', "h", 'й', "й");

    /** The letters of its own that latin1_swedish_ci has, in forms that sort as they do there. */
    private static final Map<String, String> SWEDISH_LETTERS =
            Map.of("å", "å", "ä", "æ", "æ", "æ", "ö", "ö", "ø", "ø", "ü", "y", "ÿ", "ÿ", "š", "š", "ž", "ž", "œ", "œ");

    /** Latin, Greek and Cyrillic, whose letters are worked out once. */
    private static final int COMMON = 0x530;

    private static final String[] WITHOUT_CASE = common(false);
    private static final String[] WITHOUT_ACCENTS = common(true);

    private static final String[] SWEDISH =
            IntStream.range(0, COMMON).mapToObj(TextFolding::swedish).toArray(String[]::new);

    private TextFolding() {}

    private static String[] common(boolean accents) {
        return IntStream.range(0, COMMON)
                .mapToObj(letter -> compute(letter, accents))
                .toArray(String[]::new);
    }

    static String fold(String text, Collation collation) {
        StringBuilder folded = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); ) {
            int next = text.codePointAt(at);
            folded.append(of(next, collation));
            at += Character.charCount(next);
        }
        int end = folded.length();
        if (collation == Collation.IGNORE_CASE_ACCENTS_AND_PADDING || collation == Collation.LATIN1_SWEDISH) {
            while (end > 0 && folded.charAt(end - 1) == ' ') {
                end--;
            }
        }
        return folded.substring(0, end);
    }

    static int fold(int codePoint, Collation collation) {
        String folded = of(codePoint, collation);
        if (folded.codePointCount(0, folded.length()) == 1) {
            return folded.codePointAt(0);
        }
        int lower = Character.toLowerCase(codePoint);
        return of(lower, collation).equals(folded) ? lower : codePoint;
    }

    private static String of(int codePoint, Collation collation) {
        if (collation == Collation.LATIN1_SWEDISH) {
            return codePoint < COMMON ? SWEDISH[codePoint] : swedish(codePoint);
        }
        boolean accents = collation != Collation.IGNORE_CASE;
        return codePoint < COMMON ? (accents ? WITHOUT_ACCENTS : WITHOUT_CASE)[codePoint] : compute(codePoint, accents);
    }

    private static String swedish(int codePoint) {
        return SWEDISH_LETTERS.getOrDefault(compute(codePoint, false), compute(codePoint, true));
    }

    private static String compute(int codePoint, boolean accents) {
        String letter = Character.toString(codePoint);
        if (codePoint >= CASED[0] && !isInCasedRange(codePoint)) {
            return letter;
        }
        StringBuilder folded = new StringBuilder();
        // Character's own lower case knows no final sigma.
        letter.toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT)
                .codePoints()
                .map(Character::toLowerCase)
                .forEach(lower -> folded.append(accents ? withoutAccents(lower) : Character.toString(lower)));
        return folded.toString();
    }

    private static boolean isInCasedRange(int codePoint) {
        int place = Arrays.binarySearch(CASED, codePoint);
        return place >= 0 || place % 2 == 0;
    }

    private static String withoutAccents(int lower) {
        if (lower >= COMMON && (lower < 0x1E00 || lower > 0x1FFF)) {
            return Character.toString(lower);
        }
        String listed = PLAIN_LETTERS.get((char) lower);
        if (listed != null) {
            return listed;
        }
        return Normalizer.normalize(Character.toString(lower), Normalizer.Form.NFD)
                .chars()
                .filter(part -> part < 0x300 || part > 0x36F)
                .mapToObj(part -> PLAIN_LETTERS.getOrDefault((char) part, Character.toString(part)))
                .collect(Collectors.joining());
    }
}
