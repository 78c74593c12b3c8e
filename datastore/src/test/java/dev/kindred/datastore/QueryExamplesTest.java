package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The orders and cursors that the model in {@link QueryModelTest} leaves out. */
class QueryExamplesTest extends OnEachStore {
    private static final Query ALL = Query.kind("K");

    @BeforeEach
    void putLists() {
        Map.of("a", List.of(1, 9), "b", List.of(4, 5, 6, 7), "c", List.of(1, 2), "d", List.of(3, 3))
                .forEach((name, list) ->
                        datastore.put(entity(Key.of("K", name), "x", list, "y", name.compareTo("c") < 0)));
    }

    @Test
    void listsAndUnsortedQueriesComeInAppEnginesOrder() {
        for (boolean strict : List.of(false, true)) {
            reopen(settings().withStrict(strict));
            assertThat(names(ALL.where(Filter.eq("x", 1)).where(Filter.eq("x", 2))))
                    .isEqualTo("c");
            assertThat(names(ALL.where(Filter.gt("x", 1)).where(Filter.lt("x", 2))))
                    .isEmpty();
            assertThat(names(ALL.orderBy(Sort.asc("x")))).isEqualTo("acdb");
            assertThat(names(ALL.orderBy(Sort.desc("x")))).isEqualTo("abdc");
            assertThat(names(ALL.where(Filter.gt("x", 2)))).isEqualTo("dba");
            assertThat(names(ALL.where(Filter.lt("x", 5)).orderBy(Sort.desc("x"))))
                    .isEqualTo("bdca");
            assertThat(names(ALL.where(Filter.ne("x", 1)))).isEqualTo("cdba");
            assertThat(names(ALL.where(Filter.ne("x", 1)).where(Filter.ne("x", 2))))
                    .isEqualTo("dba");
            assertThat(names(ALL.where(Filter.in("x", List.of(9, 4, 2))).orderBy(Sort.asc("x"))))
                    .isEqualTo("cba");
            assertThat(names(ALL.where(Filter.in("x", List.of(3, 9, 4, 1))))).isEqualTo("dabc");
            assertThat(names(ALL.where(Filter.in("y", List.of(false, true))).where(Filter.in("x", List.of(4, 3, 1)))))
                    .isEqualTo("dcba");
            assertThat(names(ALL.where(Filter.or(Filter.eq("x", 3), Filter.eq("y", true)))))
                    .isEqualTo("abd");
            assertThat(datastore.count(ALL.project("x"))).isEqualTo(9);
            assertThat(datastore.list(ALL.project("x").where(Filter.gt("x", 5))))
                    .containsExactly(
                            entity(Key.of("K", "b"), "x", 6),
                            entity(Key.of("K", "b"), "x", 7),
                            entity(Key.of("K", "a"), "x", 9));
        }
    }

    @Test
    void aCursorIsAPositionThatOutlivesItsEntity() {
        Query listed = ALL.where(Filter.in("x", List.of(3, 9, 4, 1)));
        Page<Entity> first = datastore.page(listed, 2, null);
        Cursor end = datastore.page(ALL, 10, null).next();
        Query distinct = ALL.project("y").distinct();
        Cursor afterFalse = datastore.page(distinct, 1, null).next();
        datastore.deleteAll(List.of(Key.of("K", "a"), Key.of("K", "c")));
        datastore.putAll(
                List.of(entity(Key.of("K", "e"), "x", 3, "y", true), entity(Key.of("K", "f"), "x", 9, "y", true)));

        assertThat(first.next().toString()).matches("[\\w-]+");
        assertThat(names(listed.startAt(first.next()))).isEqualTo("fb");
        assertThat(names(ALL.startAt(end))).isEqualTo("ef");
        assertThat(names(distinct.endAt(afterFalse))).isEqualTo("d");
        assertThat(names(distinct.startAt(afterFalse))).isEqualTo("b");
    }

    @Test
    void aGarbledOrForeignCursorIsRefused() {
        Query query = ALL.where(Filter.gt("x", 0));
        Cursor cursor = datastore.page(query, 1, null).next();
        List<Query> wrong = new ArrayList<>(Stream.of(
                        ALL,
                        query.inNamespace("other"),
                        query.under(Key.of("K", "a")),
                        query.orderBy(Sort.desc("x")),
                        ALL.where(Filter.gt("x", 1)),
                        Query.kind("L").where(Filter.gt("x", 0)))
                .map(other -> other.startAt(cursor))
                .toList());
        String text = cursor.toString();
        for (int i = 0; i < text.length() - 1; i++) {
            wrong.add(query.endAt(Cursor.parse(text.substring(0, i))));
            wrong.add(query.startAt(
                    Cursor.parse(text.substring(0, i) + (text.charAt(i) == 'A' ? 'B' : 'A') + text.substring(i + 1))));
        }

        wrong.forEach(other -> assertThatThrownBy(() -> datastore.list(other))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("cursor"));
    }

    @Test
    void metadataDescribesWhatIsStoredNow() {
        Key elsewhere = datastore.put(Entity.builder(Key.of("L", 1).inNamespace("other"))
                .set(
                        "e",
                        EmbeddedEntity.builder()
                                .set("v", Arrays.asList(null, 1.5, "s", BigDecimal.ONE))
                                .build())
                .setUnindexed("hidden", 1)
                .build());
        Key group = Metadata.entityGroupKey(elsewhere);
        long version = datastore.get(group).orElseThrow().getLong(Metadata.VERSION);

        assertThat(keys(Query.kind(Metadata.NAMESPACE)))
                .containsExactly(Metadata.namespaceKey(""), Metadata.namespaceKey("other"));
        assertThat(names(Query.kind(Metadata.KIND))).isEqualTo("K");
        assertThat(names(Query.kind(Metadata.PROPERTY).under(Metadata.kindKey("K"))))
                .isEqualTo("xy");
        assertThat(datastore.list(Query.kind(Metadata.PROPERTY).inNamespace("other")))
                .containsExactly(entity(
                        Metadata.kindKey("L").child(Metadata.PROPERTY, "e.v").inNamespace("other"),
                        Metadata.REPRESENTATION,
                        List.of("DECIMAL", "DOUBLE", "NULL", "STRING")));
        assertThatThrownBy(() -> datastore.list(Query.kind(Metadata.ENTITY_GROUP)))
                .isInstanceOf(IllegalArgumentException.class);

        datastore.put(entity(elsewhere.child("L", 2)));
        assertThat(datastore.get(group).orElseThrow().getLong(Metadata.VERSION)).isGreaterThan(version);
        datastore.deleteTree(elsewhere);
        assertThat(keys(Query.kind(Metadata.NAMESPACE))).containsExactly(Metadata.namespaceKey(""));
        assertThat(datastore.count(Query.kind(Metadata.KIND).inNamespace("other")))
                .isZero();
    }
}
