package dev.kindred.datastore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Relay;
import dev.kindred.datastore.testing.TestStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"MYSQL", "POSTGRESQL"})
class RoundTripsTest {
    private static final int POSTS = 30;

    /** One trip for the rows, and one to end the snapshot. */
    private static final int READ = 2;

    private final Backend backend;
    private TestStore store;
    private Relay relay;
    private Datastore datastore;

    RoundTripsTest(Backend backend) {
        this.backend = backend;
    }

    @BeforeEach
    void open() throws IOException {
        store = backend.create().direct();
        relay = new Relay(store.url());
        datastore = Datastore.open(relay.url());
        datastore.declare(List.of(KindSchema.of("Comment").ownedBy("Post")));
        List<Entity> entities = new ArrayList<>();
        for (int id = 1; id <= POSTS; id++) {
            entities.add(Entity.builder(post(id)).set("n", id).build());
            for (int child = 1; child <= (id == POSTS ? 200 : 3); child++) {
                entities.add(Entity.builder(post(id).child("Comment", child)).build());
            }
        }
        datastore.putAll(entities);
    }

    @AfterEach
    void close() throws IOException {
        if (store != null) {
            datastore.close();
            relay.close();
            store.close();
        }
    }

    private static Key post(int id) {
        return Key.of("Post", id);
    }

    /** The pool opens, probes and rolls back connections now and then, which only adds trips. */
    private int fewestTrips(java.util.function.IntConsumer work) {
        int fewest = Integer.MAX_VALUE;
        for (int id = 1; id < POSTS; id++) {
            int before = relay.trips();
            work.accept(id);
            fewest = Math.min(fewest, relay.trips() - before);
        }
        return fewest;
    }

    private int commentsAfterPost(int id) {
        return datastore.transact(transaction -> {
            assertThat(transaction.get(post(id))).isPresent();
            return transaction.list(Query.kind("Comment").childrenOf(post(id))).size();
        });
    }

    @Test
    void aCommitTakesThePlaceOfItsSnapshotsEnd() {
        assertThat(fewestTrips(id -> assertThat(datastore.get(post(id))).isPresent()))
                .isEqualTo(READ);
        assertThat(fewestTrips(id -> datastore.runInTransaction(transaction ->
                        transaction.put(transaction.get(post(id)).orElseThrow().with("n", 0)))))
                .isEqualTo(2);
    }

    @Test
    void childrenThatAreUsuallyReadComeWithTheirOwner() {
        assertThat(fewestTrips(id -> assertThat(commentsAfterPost(id)).isEqualTo(3)))
                .isEqualTo(READ);
        assertThat(commentsAfterPost(POSTS)).isEqualTo(200);
    }

    @Test
    void entitiesComeWithTheirIndexEntries() {
        for (Sort sort : List.of(Sort.asc("n"), Sort.desc("n"))) {
            assertThat(fewestTrips(id -> assertThat(datastore.list(
                                    Query.kind("Post").orderBy(sort).limit(5)))
                            .extracting(post -> post.getLong("n"))
                            .containsExactlyElementsOf(LongStream.range(0, 5)
                                    .mapToObj(i -> sort.descending() ? POSTS - i : 1 + i)
                                    .toList())))
                    .isEqualTo(READ);
        }
    }

    @Test
    void aCountIsOneReadHoweverManyThereAre() {
        assertThat(fewestTrips(
                        id -> assertThat(datastore.count(Query.kind("Comment"))).isEqualTo(287)))
                .isEqualTo(READ);
    }

    @Test
    void aCascadingDeleteTakesTwo() {
        assertThat(fewestTrips(id -> datastore.delete(post(id)))).isEqualTo(2);
        datastore.delete(post(POSTS));
        assertThat(store.dataRows()).isEmpty();
    }
}
