package dev.kindred.datastore;

import static dev.kindred.datastore.testing.Soundness.assertSound;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class DropNamespaceTest extends OnEachStore {
    private static final Key POST = Key.of("Post", 1).inNamespace("old");
    private static final Query POSTS = Query.kind("Post").inNamespace("old");

    private void fill(String namespace) {
        datastore.declare(List.of(
                KindSchema.of("Post").withIndex(Index.of("Post", Sort.asc("n")).asUnique()),
                KindSchema.of("Comment").ownedBy("Post").locatedById()));
        byte[] large = new byte[300_000];
        new Random(1).nextBytes(large);
        List<Entity> entities = new ArrayList<>();
        for (int n = 1; n <= 300; n++) {
            Key post = Key.of("Post", n).inNamespace(namespace);
            entities.add(entity(post, "n", n));
            entities.add(entity(post.child("Comment", n), "text", n == 1 ? large : "Hello"));
        }
        datastore.putAll(entities);
    }

    private void awaitReclaimed() {
        Threads.await(() -> Engine.catalogsOf(datastore).refresh().dropped().isEmpty());
    }

    @Test
    void freesTheNameAtOnceAndTheSpaceLaterEvenAfterACrash() {
        datastore.put(entity(Key.of("Post", 1), "n", 0));
        fill("kept");
        datastore.close();
        List<String> kept = store.dataRows();
        reopen(settings());
        fill("old");

        // All that a process leaves if it dies just after the drop.
        Engine.catalogsOf(datastore)
                .change((before, declarations, batch) -> declarations.dropNamespace(before.namespaceId("old")));
        assertThat(Checker.check(datastore).entities()).isEqualTo(601);
        assertSound(datastore);
        assertThat(datastore.namespaces()).containsExactly("", "kept");
        assertThat(datastore.get(POST)).isEmpty();
        assertThat(datastore.count(POSTS)).isZero();
        datastore.insert(entity(POST, "n", 2));
        assertThat(datastore.list(POSTS.where(Filter.eq("n", 2)))).containsExactly(entity(POST, "n", 2));

        reopen(settings());
        awaitReclaimed();
        assertThat(datastore.count(POSTS)).isOne();
        datastore.dropNamespace("old");
        datastore.dropNamespace("never-written");
        assertThatThrownBy(() -> datastore.dropNamespace("")).hasMessageContaining("Truncate");
        awaitReclaimed();
        datastore.close();
        assertThat(store.dataRows()).isEqualTo(kept);
    }

    @Test
    void openTransactionsKeepTheirSnapshotAndConflictIfTheyRelyOnIt() {
        Key comment = POST.child("Comment", 1);
        Key elsewhere = Key.of("Note", 1);
        datastore.putAll(List.of(entity(POST, "n", 1), entity(comment, "n", 1), entity(POST.withId(2), "n", 2)));
        try (Transaction byKey = datastore.begin();
                Transaction byAncestor = datastore.begin();
                Transaction byQuery = datastore.begin();
                Transaction blind = datastore.begin()) {
            byKey.get(POST);
            byKey.put(entity(elsewhere));
            byAncestor.list(Query.kind("Comment").under(POST));
            byAncestor.put(entity(elsewhere));
            byQuery.put(byQuery.list(POSTS).get(0).with("n", 5));
            blind.get(elsewhere);
            blind.delete(comment);
            blind.put(entity(POST.withId(2), "n", 7));

            datastore.dropNamespace("old");
            awaitReclaimed();

            assertThat(blind.get(POST.withId(3))).isEmpty();
            assertThat(byKey.get(comment)).isPresent();
            for (Transaction reader : List.of(byKey, byAncestor, byQuery)) {
                assertThatThrownBy(reader::commit).isInstanceOf(ConflictException.class);
            }
            blind.commit();
        }
        assertThat(datastore.list(Query.anyKind().inNamespace("old"))).containsExactly(entity(POST.withId(2), "n", 7));
        assertSound(datastore);
    }

    @Test
    void anotherProcessSeesTheDropAtOnce() {
        Assumptions.assumeTrue(backend != Backend.FILE, "one process has the files");
        datastore.put(entity(POST, "n", 1));
        try (Datastore reader = store.open();
                Datastore mixedReader = store.open();
                Datastore writer = store.open()) {
            datastore.dropNamespace("old");
            datastore.put(entity(POST, "n", 2));

            assertThat(reader.get(POST)).contains(entity(POST, "n", 2));
            assertThat(mixedReader.getAll(List.of(POST, Key.of("Unknown", 1))).values())
                    .containsExactly(entity(POST, "n", 2));
            writer.put(entity(POST.withId(2), "n", 3));
            assertThat(datastore.count(POSTS)).isEqualTo(2);
        }
    }

    /** Each transaction counts one child in their parent, so any that straddled a drop would show. */
    @Test
    void noTransactionStraddlesADrop() {
        AtomicInteger threads = new AtomicInteger();
        Threads.run(5, () -> {
            boolean drops = threads.getAndIncrement() == 0;
            for (int i = 0; i < 20; i++) {
                datastore.runInTransaction(transaction -> {
                    long counted =
                            transaction.get(POST).map(post -> post.getLong("n")).orElse(0L);
                    assertThat(transaction.count(Query.kind("Comment").under(POST)))
                            .isEqualTo(counted);
                    transaction.put(entity(POST, "n", counted + 1));
                    transaction.insert(entity(POST.child("Comment", counted + 1), "n", 1));
                });
                if (drops) {
                    datastore.dropNamespace("old");
                }
            }
        });
        assertSound(datastore);
        datastore.dropNamespace("old");
        awaitReclaimed();
        datastore.close();
        assertThat(store.dataRows()).isEmpty();
    }
}
