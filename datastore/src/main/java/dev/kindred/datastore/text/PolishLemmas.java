package dev.kindred.datastore.text;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import morfologik.stemming.polish.PolishStemmer;

/** Looks Polish words up in a dictionary. Lucene's stemmer for Polish guesses, and parts "film" from "filmy". */
final class PolishLemmas {
    private final PolishStemmer dictionary = new PolishStemmer();

    /** Every word that a lowercase one may be a form of. The first is what a search for it means: itself, if it can. */
    List<String> of(String word) {
        List<String> common = lookUp(word);
        Set<String> lemmas = new LinkedHashSet<>(common.contains(word) ? List.of(word) : List.of());
        lemmas.addAll(common);
        // The dictionary has names with their capitals.
        lemmas.addAll(lookUp(Character.toUpperCase(word.charAt(0)) + word.substring(1)));
        return lemmas.isEmpty() ? List.of(word) : List.copyOf(lemmas);
    }

    private List<String> lookUp(String form) {
        return dictionary.lookup(form).stream()
                .map(found -> found.getStem().toString().toLowerCase(Locale.ROOT))
                .toList();
    }
}
