package dev.kindred.datastore.internal.text;

import dev.kindred.datastore.DatastoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.ja.JapaneseAnalyzer;
import org.apache.lucene.analysis.ja.JapaneseTokenizer;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.util.Version;
import org.jspecify.annotations.Nullable;

/** Splits text into words with one of Lucene's analyzers. It drops no stop words, so that any phrase can be found. */
final class Splitter {
    /** A write finds its entity's old postings by splitting the old text again, so the rules are part of the format. */
    private static final int LUCENE_MAJOR = 9;

    /** Soft hyphens, joiners and marks of direction, which come with pasted text and would become part of a word. */
    private static final Pattern INVISIBLE =
            Pattern.compile("[\\u00AD\\u200E\\u200F\\u202A-\\u202E\\u2060\\u2066-\\u2069\\uFEFF]");

    /** The accents that a language's stemmer ignores, although the normalization of its analyzer keeps them. */
    private static final Map<String, String> IGNORED_ACCENTS = Map.of(
            "ca",
            "\u0300\u0301\u0308",
            "es",
            "\u0300\u0301\u0302\u0308",
            "fr",
            "\u0300\u0301\u0302\u0327",
            "it",
            "\u0300\u0301\u0302\u0308",
            "nl",
            "\u0301\u0308",
            "pt",
            "\u0300\u0301\u0302\u0303\u0308\u0327",
            "ru",
            "\u0308");

    private final String language;
    private final Analyzer analyzer;
    private final @Nullable Pattern ignoredAccents;

    Splitter(String language) throws ReflectiveOperationException {
        if (Version.LATEST.major != LUCENE_MAJOR) {
            throw new DatastoreException(
                    "Search needs Lucene 9, but the class path has " + Version.LATEST + ". Pin Lucene to 9.12.");
        }
        String accents = IGNORED_ACCENTS.get(language);
        this.language = language;
        this.ignoredAccents = accents == null ? null : Pattern.compile("[" + accents + "]");
        this.analyzer = switch (language) {
            case "", "pl" -> new Plain(language.isEmpty());
            case "ja" -> Japanese.analyzer();
            default ->
                Class.forName("org.apache.lucene.analysis.%s.%sAnalyzer"
                                .formatted(
                                        language.equals("cs") ? "cz" : language,
                                        Locale.forLanguageTag(language).getDisplayLanguage(Locale.ENGLISH)))
                        .asSubclass(Analyzer.class)
                        .getConstructor(CharArraySet.class)
                        .newInstance(CharArraySet.EMPTY_SET);
        };
    }

    private static final class Plain extends Analyzer {
        private final boolean ignoresAccents;

        Plain(boolean ignoresAccents) {
            this.ignoresAccents = ignoresAccents;
        }

        @Override
        protected TokenStreamComponents createComponents(String field) {
            Tokenizer tokenizer = new StandardTokenizer();
            return new TokenStreamComponents(tokenizer, normalize(field, tokenizer));
        }

        @Override
        protected TokenStream normalize(String field, TokenStream words) {
            TokenStream lowercase = new LowerCaseFilter(words);
            return ignoresAccents ? new ASCIIFoldingFilter(lowercase) : lowercase;
        }
    }

    /** Apart, so that other languages do without its dictionary. */
    private static final class Japanese {
        static Analyzer analyzer() {
            return new JapaneseAnalyzer(null, JapaneseTokenizer.Mode.SEARCH, CharArraySet.EMPTY_SET, Set.of());
        }
    }

    /** Gives one form to composed and decomposed letters, wide and narrow ones, both apostrophes and both sigmas. */
    static String normalize(String text) {
        return Normalizer.normalize(INVISIBLE.matcher(text).replaceAll(""), Normalizer.Form.NFKC)
                .replace('’', '\'')
                .replace('ς', 'σ');
    }

    /** Whether the start of a word, on its own, may be split where the whole word is not. */
    boolean splitsByDictionary() {
        return language.equals("ja");
    }

    /** A word or its start, without the differences that the language ignores and with nothing cut off its end. */
    String fold(String text) {
        // In German, ae is ä.
        if (!language.equals("de") && text.chars().allMatch(letter -> letter >= 'a' && letter <= 'z')) {
            return text;
        }
        String folded = analyzer.normalize("", text).utf8ToString();
        return ignoredAccents == null
                ? folded
                : Normalizer.normalize(
                        ignoredAccents
                                .matcher(Normalizer.normalize(folded, Normalizer.Form.NFD))
                                .replaceAll(""),
                        Normalizer.Form.NFC);
    }

    private static String withoutAccents(String text) {
        if (text.chars().allMatch(letter -> letter < 0x80)) {
            return text;
        }
        // One letter may become four.
        char[] plain = new char[4 * text.length()];
        return new String(plain, 0, ASCIIFoldingFilter.foldToASCII(text.toCharArray(), 0, plain, 0, text.length()));
    }

    List<Word> words(String text) {
        List<Word> words = new ArrayList<>();
        split(text, words::add);
        return words;
    }

    void split(String text, Consumer<Word> words) {
        // English is typed without the accents of the words that it has borrowed.
        String normal = language.equals("en") ? withoutAccents(normalize(text)) : normalize(text);
        Function<String, List<String>> stems = language.equals("pl") ? new PolishLemmas()::of : List::of;
        try (TokenStream tokens = analyzer.tokenStream("", normal)) {
            CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
            OffsetAttribute place = tokens.addAttribute(OffsetAttribute.class);
            tokens.reset();
            while (tokens.incrementToken()) {
                words.accept(new Word(
                        stems.apply(term.toString()), normal.substring(place.startOffset(), place.endOffset())));
            }
            tokens.end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
