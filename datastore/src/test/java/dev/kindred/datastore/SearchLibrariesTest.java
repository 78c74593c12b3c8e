package dev.kindred.datastore;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SearchLibrariesTest {
    private static final Key DOC = Key.of("Doc", 1);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ar", "bg", "ca", "cs", "da", "de", "el", "es", "fi", "fr", "hu", "it", "lt", "lv", "nl", "no", "pt",
                "ro", "sv", "tr"
            })
    void hasAnAnalyzerFor(String language) {
        Entity doc = Entity.builder(DOC).set("body", "Kindred datastore").build();
        assertThat(SearchFields.of("body").inLanguage(language).rank(doc, "\"kindred datastore\""))
                .isPositive();
    }

    @ParameterizedTest
    @CsvSource({
        "film, filmów",
        "kot, Kotami",
        "kotom, kot",
        "polska, w Polsce",
        "miasto, mieście",
        "Kraków, KRAKOWIE",
        "człowiek, ludzie",
        "kindred, Kindred"
    })
    void findsAPolishWordInItsOtherForms(String search, String text) {
        SearchFields polish = SearchFields.of("body").inLanguage("pl");
        assertThat(polish.rank(Entity.builder(DOC).set("body", text).build(), search))
                .isPositive();
        assertThat(polish.rank(Entity.builder(DOC).set("body", "filtr kotlet").build(), search))
                .isZero();
    }

    @Test
    void aWriterWithoutLuceneChangesAnythingButSearchableText() {
        try (TestStore store = Backend.FILE.create()) {
            try (Datastore datastore = store.open()) {
                datastore.declare(List.of(KindSchema.of("Doc").withSearch(SearchFields.of("body"))));
                datastore.put(Entity.builder(DOC).set("body", "old words").build());
            }
            List<String> command = Jvm.command(WithoutLucene.class, store.url());
            command.replaceAll(part -> Stream.of(part.split(File.pathSeparator))
                    .filter(entry -> !entry.matches(".*(lucene|folsom)[^/]*\\.jar"))
                    .collect(joining(File.pathSeparator)));

            assertThat(Jvm.run(command)).hasSize(3).allMatch(line -> line.contains("lucene-analysis-common"));

            try (Datastore datastore = store.open()) {
                assertThat(datastore
                                .first(Query.kind("Doc").where(Filter.search("old")))
                                .orElseThrow()
                                .getLong("views"))
                        .isOne();
                Soundness.assertSound(datastore);
            }
        }
    }

    static final class WithoutLucene {
        public static void main(String[] arguments) {
            try (Datastore datastore = Datastore.open(arguments[0])) {
                Entity doc = datastore.get(DOC).orElseThrow();
                datastore.put(doc.with("views", 1));
                for (Runnable refused : List.<Runnable>of(
                        () -> datastore.put(doc.with("body", "new words")),
                        () -> datastore.delete(DOC),
                        () -> Checker.repair(datastore))) {
                    try {
                        refused.run();
                    } catch (DatastoreException e) {
                        System.out.println(e.getMessage());
                    }
                }
            }
        }
    }
}
