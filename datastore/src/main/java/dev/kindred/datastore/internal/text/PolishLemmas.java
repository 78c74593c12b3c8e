package dev.kindred.datastore.internal.text;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import morfologik.stemming.polish.PolishStemmer;

/** Looks Polish words up in a dictionary. Lucene's stemmer for Polish guesses, and parts "film" from "filmy". */
final class PolishLemmas {
    private final PolishStemmer dictionary = new PolishStemmer();

    /** Every word that a lowercase one may be a form of. The first is what a search for it means: itself, if it can. */
    List<String> of(String word) {
        // The dictionary has names with their capitals.
        List<String> lemmas = Stream.of(word, Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .flatMap(this::lookUp)
                .distinct()
                .sorted(Comparator.comparing(lemma -> !lemma.equals(word)))
                .toList();
        return lemmas.isEmpty() ? List.of(word) : lemmas;
    }

    private Stream<String> lookUp(String form) {
        return dictionary.lookup(form).stream()
                .map(found -> found.getStem().toString().toLowerCase(Locale.ROOT));
    }
}
