package dev.kindred.datastore;

import static dev.kindred.datastore.Transaction.Option.CROSS_GROUP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Threads;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The bridge's differential test compares these rules with Google's at random; here they are spelled out. */
class StrictTransactionsTest extends OnEachStore {
    private static final Key ROOT = Key.of("K", 1);
    private static final Key CHILD = ROOT.child("K", 1);
    private static final Key OTHER = Key.of("K", 2);

    @Override
    Settings settings() {
        return super.settings().withStrict(true);
    }

    private static List<Entity> roots(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> entity(Key.of("R", id)))
                .toList();
    }

    @Test
    void aTransactionTouchesOneGroupOrTwentyFive() {
        try (Transaction transaction = datastore.begin()) {
            transaction.put(entity(CHILD));
            assertThatThrownBy(() -> transaction.get(OTHER))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("cross-group");
            assertThatThrownBy(() -> transaction.putAll(List.of(entity(ROOT), entity(Key.incomplete("K")))))
                    .isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> transaction.list(Query.kind("K"))).hasMessageContaining("needs an ancestor");
            transaction.commit();
        }
        assertThatThrownBy(() ->
                        datastore.runInTransaction(transaction -> roots(26).forEach(transaction::put), CROSS_GROUP))
                .hasMessageContainingAll("25", "R(26)");
        assertThatThrownBy(() -> datastore.runInTransaction(transaction ->
                        IntStream.rangeClosed(1, 501).forEach(id -> transaction.put(entity(ROOT.child("C", id))))))
                .hasMessageContaining("500 writes");
        assertThat(keys(Query.anyKind())).containsExactly(CHILD);

        datastore.runInTransaction(transaction -> transaction.putAll(roots(25)), CROSS_GROUP);
        datastore.putAll(roots(600));
        assertThat(datastore.count(Query.kind("R"))).isEqualTo(600);
    }

    @Test
    void readsSeeTheGroupAsFirstTouchedWithoutOwnWrites() {
        try (Transaction transaction = datastore.begin(CROSS_GROUP)) {
            datastore.putAll(IntStream.rangeClosed(1, 300)
                    .mapToObj(id -> entity(ROOT.child("K", id), "n", 1))
                    .toList());
            transaction.insert(entity(ROOT));
            transaction.update(entity(ROOT, "n", 5));
            transaction.delete(CHILD);
            Results open = transaction.run(Query.kind("K").under(ROOT));
            datastore.put(entity(OTHER));

            assertThat(transaction.getAll(List.of(ROOT, CHILD, OTHER)).keySet()).containsExactly(CHILD, OTHER);
            assertThat(transaction.get(Key.of("K", 3))).isEmpty();
            assertThat(open).toIterable().hasSize(300);
            transaction.commit();
        }
        assertThat(datastore.getAll(List.of(ROOT, CHILD)).values()).containsExactly(entity(ROOT, "n", 5));
    }

    @Test
    void aSnapshotReadsAnyGroupsAndWritesNothing() {
        List<Key> keys = datastore.putAll(roots(30));
        try (Transaction snapshot = datastore.begin(Transaction.Option.SNAPSHOT)) {
            assertThat(snapshot.count(Query.kind("R"))).isEqualTo(30);
            datastore.deleteAll(keys);

            assertThat(snapshot.getAll(keys)).hasSize(30);
            assertThatThrownBy(() -> snapshot.put(entity(ROOT))).hasMessageContaining("read-only");
        }
    }

    @Test
    void anyWriteToATouchedGroupConflicts() {
        List<Runnable> rivals = List.of(
                () -> datastore.delete(ROOT.child("Absent", 1)),
                () -> datastore.put(entity(ROOT.child("Sibling", 1))),
                () -> datastore.put(entity(ROOT)),
                () -> datastore.deleteTree(ROOT));
        for (Runnable rival : rivals) {
            try (Transaction blind = datastore.begin();
                    Transaction writingElsewhere = datastore.begin(CROSS_GROUP);
                    Transaction growing = datastore.begin(CROSS_GROUP);
                    Transaction reading = datastore.begin()) {
                blind.put(entity(CHILD));
                List.of(writingElsewhere, growing, reading).forEach(transaction -> transaction.get(CHILD));
                writingElsewhere.put(entity(OTHER));
                rival.run();

                assertThatThrownBy(blind::commit)
                        .isInstanceOf(ConflictException.class)
                        .hasMessageContaining("K(1)");
                assertThatThrownBy(writingElsewhere::commit).isInstanceOf(ConflictException.class);
                assertThatThrownBy(() -> growing.get(OTHER)).isInstanceOf(ConflictException.class);
                assertThatThrownBy(growing::commit).isInstanceOf(ConflictException.class);
                reading.commit();
            }
        }
        assertThat(keys(Query.anyKind())).isEmpty();
    }

    @Test
    void concurrentTransfersBetweenGroupsLoseNothing() {
        reopen(settings().withAttempts(1_000));
        datastore.putAll(List.of(entity(CHILD, "n", 0), entity(OTHER, "n", 0)));
        Threads.run(
                4,
                () -> IntStream.range(0, 15)
                        .forEach(i -> datastore.runInTransaction(
                                transaction -> {
                                    long from =
                                            transaction.get(CHILD).orElseThrow().getLong("n");
                                    long to =
                                            transaction.get(OTHER).orElseThrow().getLong("n");
                                    assertThat(from + to).isZero();
                                    transaction.putAll(
                                            List.of(entity(CHILD, "n", from - 1), entity(OTHER, "n", to + 1)));
                                },
                                CROSS_GROUP)));

        assertThat(datastore.get(OTHER)).contains(entity(OTHER, "n", 60));
    }

    @Test
    void constraintsAreNotDeclaredButThoseOfTheDefaultModeHold() {
        Function<String, List<KindSchema>> schema = kind -> List.of(
                KindSchema.of(kind)
                        .withIndex(Index.of(kind, Sort.asc("n")).asUnique())
                        .withReference("to", "Target"),
                KindSchema.of("Part").ownedBy(kind).locatedById());
        datastore.declare(schema.apply("K"));
        datastore.putAll(List.of(
                entity(ROOT, "n", 1), entity(OTHER, "n", 1, "to", Key.of("Target", 1)), entity(ROOT.child("Part", 1))));
        datastore.runInTransaction(transaction -> transaction.delete(transaction
                .locateAll(List.of(Key.of("Part", 1)))
                .get(Key.of("Part", 1))
                .root()));
        assertThat(keys(Query.anyKind())).containsExactly(OTHER);

        reopen(settings().withStrict(false));
        datastore.declare(schema.apply("L"));
        reopen(settings());
        assertThatThrownBy(() ->
                        datastore.putAll(List.of(entity(Key.of("L", 1), "n", 1), entity(Key.of("L", 2), "n", 1))))
                .isInstanceOf(ConstraintException.class);
    }
}
