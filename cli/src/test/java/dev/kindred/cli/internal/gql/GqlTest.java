package dev.kindred.cli.internal.gql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.GeoPoint;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.User;
import dev.kindred.datastore.Values;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Threads;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GqlTest {
    private static final Datastore DATASTORE = Backend.MEMORY.create().open();

    @BeforeAll
    static void fill() {
        Key a = Key.of("P", "a");
        DATASTORE.declare(
                List.of(KindSchema.of("Q").locatedById(), KindSchema.of("P").withReference("owned", "Q")));
        DATASTORE.putAll(List.of(
                post(a, 1, 0.5, "2026-01-01T10:00:00Z")
                        .set("tags", List.of("x", "y"))
                        .set("t", "it's")
                        .set("who", new User("a@x.org", "x.org", "1", null))
                        .set("opens", Instant.parse("1970-01-01T09:30:00.000007Z"))
                        .set("at", new GeoPoint(1, 2.5))
                        .build(),
                post(Key.of("P", "b"), 2, 5.0, "2026-01-02T00:00:00Z")
                        .set("tags", List.of("y"))
                        .set("ok", true)
                        .set(
                                "who",
                                List.of(
                                        new User("b@x.org", "y.org", null, null),
                                        new User("a@x.org.uk", "uk", null, null)))
                        .set("lunch", LocalTime.NOON)
                        .set("zip", "123")
                        .set("owned", Key.of("Q", "d"))
                        .set("by", Key.of("U", 7))
                        .build(),
                post(a.child("P", "c"), 3, 7.5, "2026-01-03T10:00:00Z")
                        .set("odd name", 1)
                        .set("order", 1)
                        .set(
                                "who",
                                List.of(
                                        new User("b@x.org", "z.org", null, null),
                                        new User("a@x.org", "x.org", "2", null)))
                        .set("e", EmbeddedEntity.builder().set("f", 1).build())
                        .build(),
                Entity.builder(a.child("Q", "d")).build(),
                Entity.builder(a.child("Q", "e").inNamespace("n")).build()));
    }

    private static Entity.Builder post(Key key, int n, double score, String time) {
        return Entity.builder(key)
                .set("n", n)
                .set("score", score)
                .set("price", BigDecimal.valueOf(score))
                .set("time", Instant.parse(time));
    }

    private static String names(String gql, String namespace) {
        return names(gql, namespace, Map.of());
    }

    private static String names(String gql, String namespace, Map<String, Object> bindings) {
        return DATASTORE.list(Gql.parse(gql, namespace, bindings, DATASTORE)).stream()
                .map(entity -> entity.key().name())
                .collect(joining());
    }

    private static String joined(int count, String part, String separator) {
        return IntStream.range(0, count).mapToObj(part::formatted).collect(joining(separator));
    }

    @Test
    void hugeQueriesAreAnsweredOrRefusedQuickly() {
        Threads.assertProcessorTimeBelow(Duration.ofSeconds(10), this::runHugeQueries);
    }

    private void runHugeQueries() {
        String where = "SELECT * FROM P WHERE ";
        String digits = "9".repeat(400_000);
        assertThat(names(where + "n NOT IN (" + joined(50_000, "3%d", ",") + ") AND n > 2", ""))
                .isEqualTo("c");
        assertThat(names(where + joined(1_000, "n = %d", " OR "), "")).hasSize(3);

        Map.of(
                        "n = " + digits,
                        "a number has at most 1000 characters",
                        "price = DECIMAL('" + digits + "')",
                        "at most 100000 characters",
                        "by = KEY('U(" + digits + ")')",
                        "is not a numeric id",
                        "by = KEY('" + "U(1)/".repeat(100_000) + "U(1)')",
                        "more than 256 levels",
                        "time = '" + "T".repeat(400_000) + "'",
                        "is no time",
                        "e.".repeat(200_000) + "f = 1",
                        "a name has at most",
                        joined(40_000, "n = %d", " AND "),
                        "at most 2000 times",
                        joined(101, "n = %d", " AND "),
                        "AND joins at most 100",
                        joined(10, "(n = %d OR ok = true)", " AND ") + " AND n IN (" + joined(5_000, "%d", ",") + ")",
                        "1000000 values",
                        "t = '" + digits.repeat(3) + "'",
                        "at most 1000000 characters")
                .forEach((condition, limit) -> assertThatThrownBy(() -> names(where + condition, ""))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(limit));
        assertThat(Values.comparedAs(Long.class, new BigDecimal("1e999999999"))).isInstanceOf(BigDecimal.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            SELECT * FROM P                                                        | acb
            select __key__ from P order by n desc;                                 | cba
            SELECT * FROM P WHERE n >= 2 AND n != 3                                | b
            SELECT * FROM P WHERE n IN (3, 1)                                      | ca
            SELECT * FROM P WHERE tags = 'x' AND tags = "y"                        | a
            SELECT * FROM P WHERE n = 1 OR n = 2 AND ok = FALSE                    | a
            SELECT * FROM P WHERE (n = 1 OR n = 2) AND ok = true                   | b
            SELECT * FROM P WHERE t = 'it''s'                                      | a
            SELECT * FROM P WHERE ok = NULL                                        | ac
            SELECT * FROM P WHERE ok IS NOT NULL                                   | b
            SELECT * FROM P WHERE score > 5                                        | c
            SELECT * FROM P WHERE price <= 5 AND price > .5                        | b
            SELECT * FROM P WHERE n = 2.0                                          | b
            SELECT * FROM P WHERE n > '1' AND price > '5' AND score > '5'          | c
            SELECT * FROM P WHERE ok = 'true'                                      | b
            SELECT * FROM P WHERE zip = 123                                        | b
            SELECT * FROM P WHERE owned = KEY('P', 'a', 'Q', 'd')                  | b
            SELECT * FROM P WHERE time > DATETIME(2026, 1, 2, 0, 0, 0)             | c
            SELECT * FROM P WHERE time < DATETIME('2026-01-01 10:00:01')           | a
            SELECT * FROM P WHERE time = DATE('2026-01-02')                        | b
            SELECT * FROM P WHERE time >= '2026-01-02'                             | bc
            SELECT * FROM P WHERE time = '2026-01-01T11:00+01:00'                  | a
            SELECT * FROM P WHERE at = GEOPT(1, 2.5)                               | a
            SELECT * FROM P WHERE `by` = KEY('U', 7)                               | b
            SELECT * FROM P WHERE __key__ > KEY('P', 'a', 'P', 'c')                | b
            SELECT * FROM P WHERE __key__ = 'P(b)'                                 | b
            SELECT * FROM P WHERE "odd name" = 1 AND order = 1 AND e.f = 1         | c
            SELECT * WHERE ANCESTOR IS KEY('P', 'a')                               | acd
            SELECT * FROM P WHERE __key__ HAS ANCESTOR KEY(P, 'a') AND (n=3 OR n=2)| c
            SELECT * FROM P WHERE n NOT IN (1, 3, 9)                               | b
            SELECT * FROM P WHERE tags NOT IN ('y', 'z') AND n IN 1                | a
            SELECT * FROM P WHERE who = USER('a@x.org')                            | ac
            SELECT * FROM P WHERE who IN (USER('no@x'), USER('b@x.org', 'y.org'))  | b
            SELECT * FROM P WHERE opens = TIME(9, 30, 0, 7)                        | a
            SELECT * FROM P WHERE lunch = TIME(12)                                 | b
            SELECT * FROM P WHERE time = DATETIME(2026, 1, 1, 10)                  | a
            SELECT * FROM P ORDER BY n LIMIT 2 HINT ORDER_FIRST;                   | ab
            SELECT tags FROM P WHERE tags > 'a'                                    | aab
            SELECT DISTINCT tags FROM P WHERE tags > 'a'                           | aa
            SELECT * FROM P ORDER BY n LIMIT 1, 1                                  | b
            SELECT * FROM P ORDER BY ok DESC, n ASC LIMIT 5 OFFSET 1               | ac
            """)
    void finds(String gql, String expected) {
        assertThat(names(gql, "")).isEqualTo(expected);
    }

    @Test
    void boundValuesAreOnlyEverValues() {
        assertThat(names("SELECT * FROM P WHERE t = :1 AND price < :most", "", Map.of("1", "it's", "most", 1L)))
                .isEqualTo("a");
        assertThat(names("SELECT * FROM P WHERE t = :t", "", Map.of("t", "x' OR n > '0")))
                .isEmpty();
        assertThat(names("SELECT * FROM P WHERE n IN :1 LIMIT :2", "", Map.of("1", List.of(3L, "2", 1L), "2", "2")))
                .isEqualTo("cb");
        assertThat(names(
                        "SELECT * FROM P WHERE n NOT IN :1",
                        "",
                        Map.of("1", LongStream.range(2, 200).boxed().toList())))
                .isEqualTo("a");
        assertThat(names("SELECT * FROM P WHERE by = KEY('U', :1)", "", Map.of("1", 7L)))
                .isEqualTo("b");
        assertThat(names("SELECT * WHERE ANCESTOR IS :1", "n", Map.of("1", Key.of("P", "a"))))
                .isEqualTo("e");
        assertThatThrownBy(() -> names("SELECT * FROM P", "", Map.of("n", 1L))).hasMessageContaining("has no :n");
        assertThatThrownBy(() -> names("SELECT * FROM P WHERE n = :1", "", Map.of("1", List.of(1L))))
                .hasMessageContaining("goes after IN");
    }

    @Test
    void keysAreInTheQuerysNamespace() {
        assertThat(names("SELECT * WHERE ANCESTOR IS KEY('P', 'a')", "n")).isEqualTo("e");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            DELETE FROM P                                          | character 1: expected SELECT
            SELECT * FROM P WHERE t = 'x                           | character 27: this quote is never closed
            SELECT * FROM P WHERE t = x                            | single quotes
            SELECT * FROM P WHERE t LIKE 'x%'                      | found 'LIKE'
            SELECT * FROM P WHERE n > 1.5                          | holds integers
            SELECT * FROM P WHERE n = 'x'                          | is no integer
            SELECT * FROM P WHERE ok = 1                           | such as true
            SELECT * FROM P WHERE Score > 1                        | spells it score
            SELECT * FROM P ORDER BY N                             | spells it n
            SELECT Tags FROM P                                     | spells it tags
            SELECT * FROM P WHERE z = 99999999999999999999         | is no integer
            SELECT * FROM P WHERE time > DATE(2026, 13, 1)         | MonthOfYear
            SELECT * FROM P WHERE n = 1 OR ANCESTOR IS KEY('P', 1) | cannot stand in an OR
            SELECT * FROM P WHERE n IN ()                          | expected a value
            SELECT * FROM P WHERE n = :1                           | :1 has no value
            SELECT * FROM P WHERE who = USER('b@x.org')            | domains y.org and z.org
            SELECT COUNT(*) FROM P                                 | --explain counts
            SELECT * FROM P HINT FAST                              | ORDER_FIRST
            SELECT * FROM P LIMIT -1                               | a number of results
            SELECT * FROM P GROUP BY n                             | found 'GROUP'
            """)
    void refuses(String gql, String message) {
        assertThatThrownBy(() -> names(gql, ""))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    @Test
    void everyStartOfAQueryRunsOrIsRefusedInWords() {
        String gql =
                "SELECT DISTINCT n FROM P WHERE ANCESTOR IS KEY('P', 'a') AND (n IN (1, 2) OR t IS NOT NULL) ORDER BY n DESC LIMIT 1, 2";
        for (int length = 0; length <= gql.length(); length++) {
            try {
                assertThat(Gql.parse(gql.substring(0, length), "", Map.of(), DATASTORE)
                                .namespace())
                        .isEmpty();
            } catch (IllegalArgumentException e) {
                assertThat(e).hasMessageStartingWith("GQL");
            }
        }
        assertThatThrownBy(() -> names("SELECT * WHERE " + "(".repeat(100_000), ""))
                .hasMessageContaining("levels of brackets");
    }
}
