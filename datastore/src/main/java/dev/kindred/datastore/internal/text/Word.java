package dev.kindred.datastore.internal.text;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * One word of a text. It is indexed as written too, since a prefix of a word is often no prefix of its stem.
 *
 * @param stems several where the word may be a form of several; the first is the one to search by
 * @param text as it stands in the text
 */
record Word(List<String> stems, String text) {
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]");

    static String lettersOf(String text) {
        return PUNCTUATION.matcher(text).replaceAll("");
    }

    String stem() {
        return stems.get(0);
    }

    String written() {
        return text.toLowerCase(Locale.ROOT);
    }

    boolean is(String term) {
        return stems.contains(term) || written().equals(term);
    }
}
