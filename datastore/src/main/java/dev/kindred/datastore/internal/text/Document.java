package dev.kindred.datastore.internal.text;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.SearchFields;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The searchable text of one entity. It is split into words only when someone asks. */
public final class Document {
    // BM25's share of a term, with a fixed usual length: a weight must follow from the entity alone.
    private static final double SATURATION = 1.2;
    private static final double LENGTH_SHARE = 0.75;
    private static final double USUAL_LENGTH = 100;
    private static final int WEIGHT_UNIT = 1_000;
    private static final int HEAVIEST = 0xFFFF;

    /** Ends a folded word, so that only prefixes find it. */
    private static final String FOLDED = "*";

    private final SearchFields fields;
    private final Map<String, List<String>> texts = new LinkedHashMap<>();
    private @Nullable Map<String, Integer> weights;

    public Document(Entity entity, SearchFields fields) {
        this.fields = fields;
        for (String property : fields.weights().keySet()) {
            texts.put(
                    property,
                    PropertyValues.all(entity, property, null).stream()
                            .filter(String.class::isInstance)
                            .map(String.class::cast)
                            .toList());
        }
    }

    public boolean hasSameText(Document other) {
        return texts.equals(other.texts);
    }

    /** Each form of each word, with a weight from 1 to 65,535. It stops at one more than an entity may index. */
    public Map<String, Integer> weights() {
        if (weights == null) {
            Map<String, Integer> sums = new HashMap<>();
            fields.weights()
                    .forEach((property, weight) -> addWeights(requireNonNull(texts.get(property)), weight, sums));
            weights = sums;
        }
        return weights;
    }

    private void addWeights(List<String> values, int fieldWeight, Map<String, Integer> sums) {
        Map<String, Integer> counts = new HashMap<>();
        int[] length = {0};
        Splitter splitter = Languages.splitter(fields.language());
        for (String value : values) {
            splitter.split(value, word -> {
                length[0]++;
                if (counts.size() <= Limits.INDEX_ENTRIES) {
                    String written = word.written();
                    String folded = splitter.fold(word.text());
                    word.stems().forEach(stem -> counts.merge(stem, 1, Integer::sum));
                    if (!word.stems().contains(written)) {
                        counts.merge(written, 1, Integer::sum);
                    }
                    if (!written.startsWith(folded) && !word.stem().startsWith(folded)) {
                        counts.merge(folded + FOLDED, 1, Integer::sum);
                    }
                }
            });
        }
        double damping = SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * length[0] / USUAL_LENGTH);
        counts.forEach((term, count) -> sums.merge(
                term,
                (int) Math.ceil(WEIGHT_UNIT * fieldWeight * (count / (count + damping))),
                (sum, more) -> Math.min(HEAVIEST, sum + more)));
    }

    /** Whether one value has these terms in a row. */
    boolean hasPhrase(List<String> phrase) {
        return texts.values().stream().flatMap(List::stream).anyMatch(value -> hasPhrase(value, phrase));
    }

    private boolean hasPhrase(String value, List<String> phrase) {
        // Whether the words so far end in the phrase's first n terms; the last, once set, stays.
        boolean[] endsIn = new boolean[phrase.size() + 1];
        endsIn[0] = true;
        Languages.splitter(fields.language()).split(value, word -> {
            for (int n = phrase.size(); n > 0 && !endsIn[phrase.size()]; n--) {
                endsIn[n] = endsIn[n - 1] && word.is(phrase.get(n - 1));
            }
        });
        return endsIn[phrase.size()];
    }

    /** Whether one value has these letters from the start of a word on, in that word or running into the next. */
    boolean hasRun(String letters) {
        return texts.values().stream().flatMap(List::stream).anyMatch(value -> hasRun(value, letters));
    }

    private boolean hasRun(String value, String letters) {
        Splitter splitter = Languages.splitter(fields.language());
        // What is still missing of each run that has begun; empty, for good, once one is complete.
        List<String> missing = new ArrayList<>();
        splitter.split(value, word -> {
            String found = Word.lettersOf(splitter.fold(word.text()));
            missing.add(word.stem().startsWith(letters) ? "" : letters);
            missing.removeIf(rest -> !rest.startsWith(found) && !found.startsWith(rest));
            missing.replaceAll(rest -> rest.substring(Math.min(rest.length(), found.length())));
            if (missing.contains("")) {
                missing.clear();
                missing.add("");
            }
        });
        return missing.contains("");
    }
}
