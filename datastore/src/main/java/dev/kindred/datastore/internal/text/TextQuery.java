package dev.kindred.datastore.internal.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a search asks for. An entity must have all of it.
 *
 * @param terms the stems of the whole words, those in phrases included
 * @param prefixes folded, and the longest first
 * @param runs the letters of each Japanese prefix. Where its words end shows only in the text that has it, so no more
 *     than its beginning is among the prefixes
 */
public record TextQuery(Set<String> terms, List<List<String>> phrases, List<String> prefixes, List<String> runs) {
    /** A phrase, whose closing quote may be missing, or else what stands before a space or ends in a star. */
    private static final Pattern PART = Pattern.compile("[\"“”„]([^\"“”„]*)[\"“”„]?|[^\\s\"“”„*]+\\*?");

    /** What is sure to lie in the first word of a run. */
    private static final Pattern BEGINNING = Pattern.compile("[a-z]+|[\\p{L}\\p{M}\\p{N}]");

    /** Reads what a person typed: words, {@code "a phrase"} and {@code prefix*}. All other punctuation is ignored. */
    public static TextQuery parse(List<String> texts, String language) {
        Splitter splitter = Languages.splitter(language);
        TextQuery query = new TextQuery(new LinkedHashSet<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (String text : texts) {
            for (Matcher part = PART.matcher(Splitter.normalize(text)); part.find(); ) {
                if (part.group(1) == null && part.group().endsWith("*")) {
                    query.addPrefix(part.group(), splitter);
                } else {
                    query.addWords(splitter.words(part.group()), part.group(1) != null);
                }
            }
        }
        query.prefixes.sort(Comparator.comparingInt(String::length).reversed());
        return query;
    }

    private void addWords(List<Word> words, boolean inARow) {
        List<String> stems = words.stream().map(Word::stem).toList();
        terms.addAll(stems);
        if (inARow && stems.size() > 1) {
            phrases.add(stems);
        }
    }

    private void addPrefix(String typed, Splitter splitter) {
        if (splitter.splitsByDictionary()) {
            String folded = splitter.fold(typed);
            Matcher beginning = BEGINNING.matcher(folded);
            if (beginning.find()) {
                prefixes.add(beginning.group());
                runs.add(Word.lettersOf(folded));
            }
            return;
        }
        List<Word> words = splitter.words(typed);
        if (!words.isEmpty()) {
            prefixes.add(splitter.fold(words.remove(words.size() - 1).text()));
            addWords(words, false);
        }
    }

    /** A search without words finds nothing. */
    public boolean isEmpty() {
        return terms.isEmpty() && prefixes.isEmpty();
    }

    /** Whether the postings of the terms decide it. */
    public boolean hasOnlyTerms() {
        return phrases.isEmpty() && prefixes.isEmpty();
    }

    public boolean matches(Document document) {
        return !isEmpty()
                && document.weights().keySet().containsAll(terms)
                && prefixes.stream().allMatch(prefix -> weightOf(prefix, document) > 0)
                && phrases.stream().allMatch(document::hasPhrase)
                && runs.stream().allMatch(document::hasRun);
    }

    /** The rank of a document that matches: the weights of the terms together, or without terms that of the prefix. */
    public long rank(Document document) {
        return terms.isEmpty()
                ? weightOf(prefixes.get(0), document)
                : terms.stream()
                        .mapToLong(term -> document.weights().getOrDefault(term, 0))
                        .sum();
    }

    private static int weightOf(String prefix, Document document) {
        return document.weights().entrySet().stream()
                .filter(term -> term.getKey().startsWith(prefix))
                .mapToInt(Map.Entry::getValue)
                .max()
                .orElse(0);
    }
}
