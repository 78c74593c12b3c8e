package dev.kindred.datastore.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Relay;
import dev.kindred.datastore.testing.TestStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reads that the cache cannot answer, by a process that holds no lease. Its cache is too small to keep what they bring. */
class MissesTest {
    private static final int POSTS = 200;
    private static final int MANY_COMMENTS = 200;
    private static final int POLL_AND_MISS = 2;

    private static Key post(int id) {
        return Key.of("Post", id);
    }

    private static Entity comment(int post, int id) {
        byte[] noise = new byte[post == POSTS ? 0 : 20_000];
        new Random(id).nextBytes(noise);
        return Entity.builder(post(post).child("Comment", id))
                .setUnindexed("noise", Bytes.copyOf(noise))
                .build();
    }

    /** The comments come first in the table, so that many of them crowd their post out of a shared limit. */
    private static void fill(TestStore store) {
        try (Datastore direct = store.direct().open()) {
            direct.declare(List.of(KindSchema.of("Comment")));
            direct.declare(List.of(KindSchema.of("Comment").ownedBy("Post")));
            List<Entity> entities = new ArrayList<>();
            for (int id = 1; id <= POSTS; id++) {
                entities.add(Entity.builder(post(id)).set("pair", id / 2).build());
                for (int child = 1; child <= (id == POSTS ? MANY_COMMENTS : 3); child++) {
                    entities.add(comment(id, child));
                }
            }
            direct.putAll(entities);
        }
    }

    /** The median, since background work adds trips and a hit saves one. */
    private static int usualTrips(Relay relay, int count, IntConsumer work) {
        return IntStream.range(1, count)
                .map(id -> {
                    int before = relay.trips();
                    work.accept(id);
                    return relay.trips() - before;
                })
                .sorted()
                .toArray()[count / 2];
    }

    private static List<Long> commentsAfterPost(Datastore datastore, int id) {
        return datastore.transact(transaction -> {
            assertThat(transaction.get(post(id))).isPresent();
            return transaction.list(Query.kind("Comment").childrenOf(post(id))).stream()
                    .map(comment -> comment.key().id())
                    .toList();
        });
    }

    private static List<Key> pair(Datastore datastore, int number) {
        return datastore
                .list(Query.kind("Post").where(Filter.eq("pair", number)).limit(5))
                .stream()
                .map(Entity::key)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void oneTripBringsChildrenWithTheirOwnerAndEntitiesWithTheirIndexEntries(Backend backend) throws IOException {
        try (TestStore store = backend.create();
                Relay relay = new Relay(store.url())) {
            fill(store);
            try (Datastore writer = Datastore.open(
                            store.url(), Settings.DEFAULTS.withJournal(true).withBackgroundWrites(false));
                    Datastore reader = Datastore.open(
                            relay.url(),
                            Settings.from(Map.of("kindred.cache_megabytes", 1)).withBackgroundWrites(false))) {
                assertThat(usualTrips(
                                relay,
                                POSTS,
                                id -> assertThat(commentsAfterPost(reader, id)).containsExactly(1L, 2L, 3L)))
                        .isEqualTo(POLL_AND_MISS);
                assertThat(commentsAfterPost(reader, POSTS)).hasSize(MANY_COMMENTS);
                assertThat(usualTrips(
                                relay,
                                POSTS / 2,
                                number -> assertThat(pair(reader, number))
                                        .containsExactly(post(2 * number), post(2 * number + 1))))
                        .isEqualTo(POLL_AND_MISS);

                // Nobody applies these, so the rows that come along are out of date.
                writer.delete(comment(1, 2).key());
                writer.put(comment(1, 4));
                writer.put(Entity.builder(post(2)).set("pair", 0).build());
                assertThat(commentsAfterPost(reader, 1)).containsExactly(1L, 3L, 4L);
                assertThat(pair(reader, 1)).containsExactly(post(3));
            }
        }
    }
}
