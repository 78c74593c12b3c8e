package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Backend.class)
class ContentionTest {
    private final Backend backend;
    private TestStore store;

    /** Two with catalogs and ids of their own, as in two processes, where the store allows it. */
    private List<Datastore> datastores = List.of();

    ContentionTest(Backend backend) {
        this.backend = backend;
    }

    @BeforeEach
    void open() {
        store = backend.create();
        datastores = backend == Backend.FILE ? List.of(store.open()) : List.of(store.open(), store.open());
    }

    @AfterEach
    void close() {
        datastores.forEach(Datastore::close);
        if (store != null) {
            store.close();
        }
    }

    @Test
    void constraintsHoldInEverySnapshot() {
        Forum.fight(datastores, 8, Proofs.size(80, 2_500));
    }

    @Test
    void indexesAreBuiltWholeBesideWriters() {
        Forum.buildIndexesBesideWriters(datastores, 600, Proofs.size(1, 10));
    }

    @Test
    void addingChildrenToOneParentNeverConflicts() {
        Datastore first = datastores.get(0);
        first.declare(List.of(KindSchema.of("Comment").ownedBy("Post").locatedById()));
        Key post = first.put(Entity.builder(Key.of("Post", 1)).build());
        int each = Proofs.size(15, 300);
        AtomicInteger numbers = new AtomicInteger();
        Threads.run(16, () -> {
            Datastore datastore = datastores.get(numbers.incrementAndGet() % datastores.size());
            for (int i = 0; i < each; i++) {
                try (Transaction once = datastore.begin()) {
                    assertThat(once.get(post)).isPresent();
                    once.put(Entity.builder(post.incompleteChild("Comment"))
                            .set("n", i)
                            .build());
                    once.commit();
                }
            }
        });
        assertThat(first.count(Query.kind("Comment").childrenOf(post))).isEqualTo(16L * each);
        Soundness.assertSound(first);
    }
}
