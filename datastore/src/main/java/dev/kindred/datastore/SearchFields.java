package dev.kindred.datastore;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The properties of a kind that {@link Filter#search} looks in.
 *
 * @param language a code such as {@code en}, whose rules find the stems of words; empty to take words as they are,
 *     without case and accents
 * @param weights for each property, from 1 to 10, how much a word in it counts towards an entity's rank
 */
public record SearchFields(String language, Map<String, Integer> weights) {
    private static final int HEAVIEST = 10;

    public SearchFields {
        weights = Collections.unmodifiableMap(new TreeMap<>(weights));
        if (weights.isEmpty() || weights.values().stream().anyMatch(weight -> weight < 1 || weight > HEAVIEST)) {
            throw new IllegalArgumentException(
                    "A search needs at least one property, each with a weight from 1 to 10, not " + weights + ".");
        }
    }

    /** Properties of weight 1. */
    public static SearchFields of(String... properties) {
        return new SearchFields(
                "", Stream.of(properties).distinct().collect(Collectors.toMap(name -> name, name -> 1)));
    }

    /** Adds a property, or changes its weight. */
    public SearchFields with(String property, int weight) {
        Map<String, Integer> more = new HashMap<>(weights);
        more.put(property, weight);
        return new SearchFields(language, more);
    }

    public SearchFields inLanguage(String code) {
        return new SearchFields(code, weights);
    }

    /** The entity's {@link Query#RANK} in a search for a text: positive if the search finds it, and else 0. */
    public long rank(Entity entity, String text) {
        return ImplementationHolder.IMPLEMENTATION.rank(this, entity, new Filter.Search(text).text());
    }
}
