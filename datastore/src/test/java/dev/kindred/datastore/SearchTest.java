package dev.kindred.datastore;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.Threads;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SearchTest extends OnEachStore {
    private static final Query DOCS = Query.kind("Doc");
    private static final SearchFields FIELDS = SearchFields.of("body").with("title", 3);

    private void declare(SearchFields fields) {
        datastore.declare(List.of(KindSchema.of("Doc").withSearch(fields)));
        datastore.awaitIndexes();
    }

    private void bodies(String... texts) {
        for (int i = 0; i < texts.length; i++) {
            datastore.put(entity(Key.of("Doc", Character.toString('a' + i)), "body", texts[i]));
        }
    }

    private String found(String text) {
        return names(DOCS.where(Filter.search(text)).orderBy(Sort.asc(Query.KEY)));
    }

    @AfterEach
    void leavesASoundStore() {
        if (datastore != null) {
            Soundness.assertSound(datastore);
        }
    }

    @Test
    void findsWordsPhrasesAndPrefixesInEnglish() {
        declare(FIELDS.inLanguage("en"));
        bodies("The quick foxes were running home.", "A fox's home is quick to find", "To be, or not to be", "");
        assertThat(found("FOX homes")).isEqualTo("ab");
        assertThat(found("fox runs")).isEqualTo("a");
        assertThat(found("\"quick fox\"")).isEqualTo("a");
        assertThat(found("“not to be")).isEqualTo("c");
        assertThat(found("\"be not\"")).isEmpty();
        assertThat(found("runni*")).isEqualTo("a");
        assertThat(found("fi* qui*")).isEqualTo("b");
        assertThat(found("* \"\" -(:) \ud800")).isEmpty();
        assertThatThrownBy(() -> found("x".repeat(501))).hasMessageContaining("at most 500");
        assertThatThrownBy(() -> names(Query.kind("Other").where(Filter.search("x"))))
                .hasMessageContaining("@Searchable");
        assertThatThrownBy(() -> declare(FIELDS.inLanguage("xx"))).hasMessageContaining("en, es");
    }

    @Test
    void rebuildsItsPostingsForJapaneseRussianAndPolish() {
        bodies(
                "東京で寿司を食べました",
                "京都の寿司",
                "Кошки спали на окнах",
                "Zażółć gęślą jaźń w Łodzi",
                "Żółwie z\u0307yją długo",
                "ёлками",
                "Елками");
        declare(FIELDS.inLanguage("ja"));
        assertThat(found("寿司")).isEqualTo("ab");
        assertThat(found("食べる　東京")).isEqualTo("a");
        assertThat(found("\"京都の寿司\"")).isEqualTo("b");
        assertThat(found("東京で寿*")).isEqualTo("a");
        declare(FIELDS.inLanguage("ru"));
        assertThat(found("кошка окно")).isEqualTo("c");
        assertThat(found("ёл*")).isEqualTo("fg");
        assertThat(found("ёлками*")).isEqualTo("fg");
        assertThat(found("\"КОШКА спала\" окна*")).isEqualTo("c");
        declare(FIELDS.inLanguage("pl"));
        assertThat(found("ŻÓŁW długi")).isEqualTo("e");
        assertThat(found("\"żółwiami żyją\" dłu*")).isEqualTo("e");
        assertThat(found("łódź gęśla")).isEqualTo("d");
        assertThat(found("żyć żółw dług")).isEmpty();
        declare(FIELDS);
        assertThat(found("кошка")).isEmpty();
        assertThat(found("ŁODZI zazolc")).isEqualTo("d");
        assertThat(found("żółw* \"żyją długo\"")).isEqualTo("e");
    }

    @Test
    void ranksFromPostingsAndReadsOnlyTheEntitiesThatItGives() {
        declare(FIELDS);
        datastore.putAll(IntStream.range(0, 300)
                .mapToObj(n -> entity(Key.of("Doc", n + 1), "body", "tea and cake"))
                .toList());
        bodies("tea tea tea and cake");
        datastore.put(entity(Key.of("Doc", "t"), "title", "Tea", "body", "cake"));
        Query best = DOCS.where(Filter.search("cake tea")).limit(2);

        assertThat(names(best)).isEqualTo("ta");
        assertThat(datastore.explain(best).entitiesRead()).isEqualTo(2);
        assertThat(datastore
                        .explain(DOCS.where(Filter.search("tea")).keysOnly())
                        .entitiesRead())
                .isZero();

        reopen(settings().withMaxRowsInMemory(50));
        assertThat(keys(DOCS.where(Filter.search("t*")))).hasSize(302).doesNotHaveDuplicates();
    }

    @Test
    void theCheckerFindsAndMendsLostAndStrayPostings() {
        declare(FIELDS);
        datastore.put(
                Entity.builder(Key.of("Doc", "a")).setUnindexed("body", "lost").build());
        datastore.close();
        try (Store raw = store.openRows()) {
            Row posting;
            try (Snapshot snapshot = raw.snapshot()) {
                posting = snapshot.scan(Range.prefixed(new byte[] {1, 3})).get(0);
            }
            byte[] stray = new String(posting.key(), StandardCharsets.ISO_8859_1)
                    .replace("lost", "left")
                    .getBytes(StandardCharsets.ISO_8859_1);
            raw.commit(new Batch().delete(posting.key()).put(stray, posting.value()));
        }
        datastore = store.open();

        assertThat(Checker.repair(datastore).problems())
                .extracting(Checker.Problem::fault)
                .containsExactly(Checker.Fault.MISSING_ROW, Checker.Fault.STRAY_ROW);

        assertThat(found("lost")).isEqualTo("a");
        assertThat(found("left")).isEmpty();
    }

    private static String words(Random random, int most) {
        return IntStream.range(0, random.nextInt(most + 1))
                .mapToObj(i -> List.of("ab", "abc", "b", "bc", "c", "d").get(random.nextInt(6)))
                .collect(joining(" "));
    }

    private static Entity randomDoc(Random random) {
        Key key = Key.of("Shelf", 1 + random.nextInt(2)).child("Doc", 1 + random.nextInt(20));
        return entity(
                key,
                "title",
                words(random, 2),
                "body",
                List.of(words(random, 6), words(random, 3)),
                "n",
                random.nextInt(3));
    }

    /** A part of a search, by plain string matching. */
    private static boolean has(Entity doc, String part) {
        String wanted = " " + part.replaceAll("[\"*]", "") + (part.endsWith("*") ? "" : " ");
        return Stream.concat(Stream.of(doc.getString("title")), doc.getList("body", String.class).stream())
                .anyMatch(text -> (" " + text + " ").contains(wanted));
    }

    private static void checkRandomSearch(Operations operations, Random random) {
        List<String> parts = IntStream.rangeClosed(0, random.nextInt(3))
                .mapToObj(i -> List.of("ab", "b", "c", "d", "a*", "b*", "\"ab c\"", "\"d d\"")
                        .get(random.nextInt(8)))
                .toList();
        String text = String.join(" ", parts);
        Query scope = List.of(
                        DOCS,
                        DOCS.under(Key.of("Shelf", 1)),
                        DOCS.where(Filter.eq("n", 1)),
                        DOCS.where(Filter.gt("n", 0)),
                        DOCS.where(Filter.or(Filter.eq("n", 0), Filter.eq("n", 2))))
                .get(random.nextInt(5));
        boolean ranked = random.nextInt(3) > 0;
        boolean widened = random.nextInt(5) == 0;
        Filter filter = widened ? Filter.or(Filter.search(text), Filter.eq("n", 2)) : Filter.search(text);
        Query query = ranked ? scope.where(filter) : scope.where(filter).orderBy(Sort.desc("n"));
        List<Entity> expected = operations.list(scope).stream()
                .filter(doc -> parts.stream().allMatch(part -> has(doc, part)) || (widened && doc.getLong("n") == 2))
                .sorted(Comparator.<Entity>comparingLong(doc -> -(ranked ? FIELDS.rank(doc, text) : doc.getLong("n")))
                        .thenComparing(Entity::key))
                .toList();
        Page<Entity> first = operations.page(query, 3, null);
        List<Entity> paged = new ArrayList<>(first.items());
        paged.addAll(operations.list(query.startAt(first.next())));

        assertThat(paged).as("%s", query).isEqualTo(expected);
        assertThat(operations.count(query)).as("%s", query).isEqualTo(expected.size());
    }

    @Test
    void agreesWithStringMatchingWithAndWithoutPostingsAndInATransaction() {
        Random random = new Random(backend.name().hashCode());
        declare(FIELDS);
        for (int round = 0; round < 3; round++) {
            datastore.putAll(Stream.generate(() -> randomDoc(random)).limit(25).toList());
            if (round == 2) {
                datastore.dropIndex(datastore.indexes().get(0).index());
            }
            datastore.runInTransaction(transaction -> {
                for (int i = 0; i < (backend == Backend.MEMORY ? 300 : 10); i++) {
                    checkRandomSearch(transaction, random);
                    if (i == 5) {
                        transaction.put(randomDoc(random));
                        transaction.delete(randomDoc(random).key());
                    }
                }
            });
        }
    }

    @Test
    void buildsItsPostingsUnderConcurrentWriters() {
        Random random = new Random(1);
        datastore.putAll(Stream.generate(() -> randomDoc(random)).limit(60).toList());
        AtomicInteger role = new AtomicInteger();
        Threads.run(4, () -> {
            if (role.getAndIncrement() == 1) {
                declare(FIELDS);
            }
            for (int i = 0; i < 15; i++) {
                datastore.put(randomDoc(random));
            }
        });
        assertThat(datastore.indexes()).extracting(IndexStatus::state).containsExactly(IndexStatus.State.READY);
        checkRandomSearch(datastore, random);
    }

    @Test
    void takesTextAsPeopleTypeAndPasteIt() {
        declare(FIELDS);
        bodies("Lodz brewing", "Łódź", "don’t", "Don't", "data\u00ADstore word\u200E");
        assertThat(found("Łód*")).isEqualTo("ab");
        assertThat(found("(brew*), lo*?")).isEqualTo("a");
        declare(FIELDS.inLanguage("en"));
        assertThat(found("don't")).isEqualTo("cd");
        assertThat(found("don’t")).isEqualTo("cd");
        assertThat(found("datastore word")).isEqualTo("e");
    }
}
