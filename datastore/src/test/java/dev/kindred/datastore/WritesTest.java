package dev.kindred.datastore;

import static dev.kindred.datastore.ConstraintException.Rule.ALREADY_EXISTS;
import static dev.kindred.datastore.ConstraintException.Rule.NOT_FOUND;
import static dev.kindred.datastore.ConstraintException.Rule.REFERENCE;
import static dev.kindred.datastore.ConstraintException.Rule.STALE_VERSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WritesTest extends OnEachStore {
    private static final Key POST = Key.of("Post", 1);
    private static final Key COMMENT = POST.child("Comment", 1);
    private static final Key VOTE = COMMENT.child("Vote", 1);
    private static final Key NOTE = POST.child("Note", 1);

    private static void assertBreaks(ConstraintException.Rule rule, Runnable write) {
        assertThatThrownBy(write::run)
                .isInstanceOfSatisfying(
                        ConstraintException.class, e -> assertThat(e.rule()).isEqualTo(rule));
    }

    private void putTree() {
        datastore.declare(List.of(
                KindSchema.of("Comment").ownedBy("Post").locatedById(),
                KindSchema.of("Vote").ownedBy("Comment")));
        datastore.putAll(Stream.of(POST, COMMENT, VOTE, NOTE)
                .map(key -> entity(key, "n", 1))
                .toList());
    }

    @Test
    void conditionalWritesChangeNothingWhenTheyFail() {
        assertBreaks(NOT_FOUND, () -> datastore.update(entity(POST)));
        datastore.insert(entity(POST, "n", 1));
        long first = datastore.get(POST).orElseThrow().version();
        assertBreaks(ALREADY_EXISTS, () -> datastore.insert(entity(POST, "n", 9)));
        datastore.update(entity(POST, "n", 2), first);
        assertBreaks(STALE_VERSION, () -> datastore.update(entity(POST, "n", 9), first));
        assertBreaks(STALE_VERSION, () -> datastore.delete(POST, first));
        assertBreaks(
                ALREADY_EXISTS,
                () -> datastore.runInTransaction(transaction -> {
                    transaction.put(entity(NOTE));
                    transaction.insert(entity(POST, "n", 9));
                }));
        assertThat(datastore.list(Query.anyKind())).containsExactly(entity(POST, "n", 2));

        long second = datastore.get(POST).orElseThrow().version();
        datastore.delete(POST, second);
        datastore.insert(entity(POST, "n", 3));
        assertBreaks(STALE_VERSION, () -> datastore.update(entity(POST, "n", 9), second));
        assertThatThrownBy(() -> datastore.update(entity(Key.incomplete("Post"))))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void eachDeleteTakesWhatItSays() {
        putTree();
        datastore.deleteWithoutCascade(List.of(POST));
        assertThat(keys(Query.anyKind())).containsExactly(COMMENT, VOTE, NOTE);

        putTree();
        datastore.runInTransaction(transaction -> {
            transaction.put(entity(POST.child("Comment", 2)));
            transaction.delete(POST);
            assertThat(transaction.get(VOTE)).isEmpty();
        });
        assertThat(keys(Query.anyKind())).containsExactly(NOTE);
        assertBreaks(REFERENCE, () -> datastore.put(entity(COMMENT)));

        putTree();
        datastore.putAll(LongStream.rangeClosed(2, 1_100)
                .mapToObj(id -> entity(NOTE.child("Note", id)))
                .toList());
        datastore.deleteTree(COMMENT);
        assertThat(datastore.count(Query.anyKind())).isEqualTo(1_101);
        datastore.deleteTree(POST);
        datastore.close();
        assertThat(store.dataRows()).isEmpty();
    }

    @Test
    void aLocatedEntityIsFoundByIdWhereverItMoves() {
        putTree();
        Key id = COMMENT.withParent(null);
        Key moved = id.withParent(datastore.put(entity(Key.of("Post", 2))));
        assertThat(datastore.locateAll(List.of(id, Key.of("Comment", 7)))).containsExactly(Map.entry(id, COMMENT));
        assertBreaks(ALREADY_EXISTS, () -> datastore.put(entity(moved)));

        datastore.runInTransaction(transaction -> {
            transaction.delete(COMMENT);
            assertThat(transaction.locateAll(List.of(id))).isEmpty();
            transaction.insert(entity(moved));
            assertThat(transaction.locateAll(List.of(id))).containsEntry(id, moved);
        });

        assertThat(datastore.locateAll(List.of(id))).containsEntry(id, moved);
        assertThat(datastore.put(entity(POST.incompleteChild("Comment"))).id()).isNotEqualTo(id.id());
        assertThatThrownBy(() -> datastore.locateAll(List.of(POST))).hasMessageContaining("locatedById");
    }

    @Test
    void aDefaultDeclaredLaterShowsInOldEntitiesQueries() {
        datastore.declare(Index.of("K", Sort.asc("n"), Sort.desc("late")));
        datastore.putAll(List.of(
                entity(Key.of("K", "a"), "n", 1),
                entity(Key.of("K", "b"), "n", 1, "late", -1),
                entity(Key.of("K", "c"), "n", 1, "late", null)));
        Query sorted = Query.kind("K").where(Filter.eq("n", 1)).orderBy(Sort.desc("late"));
        assertThat(names(sorted)).isEqualTo("bac");

        datastore.declare(List.of(KindSchema.of("K").withDefault("late", 0)));
        assertThat(names(sorted)).isEqualTo("acb");
        datastore.awaitIndexes();
        assertThat(names(sorted)).isEqualTo("acb");
        assertThat(names(Query.kind("K").where(Filter.eq("late", 0)))).isEqualTo("ac");

        reopen(settings().withStrict(true));
        assertThat(names(sorted)).isEqualTo("bc");
        assertThat(datastore.count(sorted)).isEqualTo(2);
    }
}
