package dev.kindred.datastore.internal.text;

import dev.kindred.datastore.DatastoreException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The languages in which text can be searched. */
public final class Languages {
    private static final List<String> CODES =
            List.of("ar bg ca cs da de el en es fi fr hu it ja lt lv nl no pl pt ro ru sv tr".split(" "));
    private static final String COMMON = "org.apache.lucene:lucene-analysis-common:9.12.3";
    private static final Map<String, String> LIBRARIES = Map.of(
            "ja",
            "org.apache.lucene:lucene-analysis-kuromoji:9.12.3",
            "pl",
            COMMON + " and org.carrot2:morfologik-polish:2.1.9");
    private static final Map<String, Splitter> SPLITTERS = new ConcurrentHashMap<>();

    private Languages() {}

    /** Fails unless this process can split text of the language into words. */
    public static void require(String code) {
        Splitter unused = splitter(code);
    }

    static Splitter splitter(String code) {
        return SPLITTERS.computeIfAbsent(code, Languages::load);
    }

    private static Splitter load(String code) {
        if (!code.isEmpty() && !CODES.contains(code)) {
            throw new IllegalArgumentException(
                    "Search has no rules for the language '%s'. Use one of %s, or none, which suits any."
                            .formatted(code, String.join(", ", CODES)));
        }
        try {
            Splitter splitter = new Splitter(code);
            // This loads any dictionary.
            List<Word> unused = splitter.words("a");
            return splitter;
        } catch (NoClassDefFoundError | ReflectiveOperationException e) {
            throw new DatastoreException(
                    "Searching or changing searchable text needs its language's rules. Add %s to the class path."
                            .formatted(LIBRARIES.getOrDefault(code, COMMON)),
                    e);
        }
    }
}
