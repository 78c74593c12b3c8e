package dev.kindred.datastore;

import static dev.kindred.datastore.OnEachStore.entity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeleteRulesTest {
    private static final Key POST = Key.of("Post", 1);
    private static final Query REPLIES = Query.kind("Reply");
    private static final KindSchema CASCADING =
            KindSchema.of("Reply").onDelete(DeleteRule.of("post", "Post", DeleteRule.Action.CASCADE));

    private final Datastore datastore = Backend.MEMORY.create().open();

    @AfterEach
    void close() {
        datastore.close();
    }

    private void reply(KindSchema schema) {
        datastore.declare(List.of(schema));
        datastore.putAll(List.of(entity(POST), entity(Key.of("Reply", 1), "post", POST)));
    }

    @Test
    void aTransactionSeesItsCascadeAndMayMoveAnEntityBeforeIt() {
        datastore.declare(List.of(KindSchema.of("Post").locatedById()));
        reply(CASCADING.withReference("post", "Post"));
        Key moved = POST.withParent(Key.of("Blog", 1));

        datastore.runInTransaction(transaction -> {
            transaction.delete(POST);
            transaction.put(entity(moved));
            assertThat(transaction.count(REPLIES)).isOne();
            transaction.delete(moved);
            assertThat(transaction.count(REPLIES)).isZero();
        });

        assertThat(datastore.count(Query.anyKind())).isZero();
    }

    @Test
    void aReferrerThatArrivesOrTurnsAwayMeanwhileIsAConflict() {
        reply(CASCADING.withReference("post", "Post"));
        for (Entity meanwhile : List.of(entity(Key.of("Reply", 2), "post", POST), entity(Key.of("Reply", 1)))) {
            try (Transaction transaction = datastore.begin()) {
                transaction.delete(POST);
                transaction.count(REPLIES);
                datastore.put(meanwhile);
                assertThatThrownBy(transaction::commit).isInstanceOf(ConflictException.class);
            }
        }
        datastore.delete(POST);

        assertThat(datastore.list(Query.anyKind())).containsExactly(entity(Key.of("Reply", 1)));
    }

    @Test
    void expiryAndTheBridgesDeleteApplyRules() {
        reply(CASCADING);
        datastore.deleteAll(List.of(POST), DeleteOption.KEEP_OWNED);
        assertThat(datastore.count(REPLIES)).isZero();

        reply(KindSchema.of("Post").expiringAt("ends"));
        datastore.put(entity(POST, "ends", Instant.EPOCH));
        datastore.sweep();
        assertThat(datastore.count(REPLIES)).isZero();
    }

    @Test
    void aRuleFollowsARenameAndEndsWhenItsPropertyIsDeclaredWithoutIt() {
        for (KindSchema schema :
                List.of(CASCADING, KindSchema.of("Reply").withNote("__on_delete__", "true\tPost\tpost"))) {
            reply(schema);
            datastore.delete(POST);
            assertThat(datastore.count(REPLIES)).isZero();

            reply(KindSchema.of("Reply").withProperty("post"));
            datastore.delete(POST);
            assertThat(datastore.count(REPLIES)).isOne();
        }
        reply(CASCADING);
        datastore.declare(List.of(KindSchema.of("Reply")
                .withProperty("topic", "post")
                .onDelete(DeleteRule.of("topic", "Post", DeleteRule.Action.SET_NULL))));
        datastore.delete(POST);

        assertThat(datastore.count(REPLIES.where(Filter.eq("topic", null)))).isOne();
    }

    @Test
    void aLongRingOfReferrersGoesInOneDelete() {
        int count = 10_000;
        datastore.declare(List.of(KindSchema.of("Reply")
                .withReference("to", "Reply")
                .onDelete(DeleteRule.of("to", "Reply", DeleteRule.Action.CASCADE))));
        datastore.putAll(IntStream.rangeClosed(1, count)
                .mapToObj(id -> entity(Key.of("Reply", id), "to", Key.of("Reply", id % count + 1)))
                .toList());

        Threads.assertProcessorTimeBelow(Duration.ofSeconds(20), () -> datastore.delete(Key.of("Reply", 1)));

        assertThat(datastore.count(REPLIES)).isZero();
    }
}
