package dev.kindred.datastore.proofs;

import static dev.kindred.datastore.Isolation.READ_COMMITTED;
import static dev.kindred.datastore.Isolation.REPEATABLE_READ;
import static dev.kindred.datastore.Isolation.SERIALIZABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Provokes each anomaly at each level, and finds it at just those that docs/transactions.md lists. */
class AnomaliesTest {
    private static final Key A = Key.of("Doctor", "a");
    private static final Key B = Key.of("Doctor", "b");
    private static final Key WARD = Key.of("Ward", 1);

    private static Entity with(Key key, long n) {
        return Entity.builder(key).set("n", n).build();
    }

    private static long n(Transaction transaction, Key key) {
        return transaction.get(key).orElseThrow().getLong("n");
    }

    /** Whether two transactions both commit, of which each reads before either writes. */
    private static BiPredicate<Transaction, Transaction> bothCommit(
            Consumer<Transaction> read, Entity first, Entity second) {
        return (one, two) -> {
            read.accept(one);
            read.accept(two);
            one.put(first);
            two.put(second);
            one.commit();
            try {
                two.commit();
                return true;
            } catch (ConflictException e) {
                return false;
            }
        };
    }

    private static Map<String, BiPredicate<Transaction, Transaction>> anomalies() {
        Query onCall = Query.kind("Doctor").where(Filter.eq("n", 1));
        Entity bed = with(WARD.incompleteChild("Bed"), 1);
        Entity doctor = with(Key.incomplete("Doctor"), 1);
        return Map.of(
                "dirty read",
                        (one, two) -> {
                            one.put(with(A, 2));
                            return n(two, A) == 2;
                        },
                "read skew",
                        (one, two) -> {
                            n(two, A);
                            one.putAll(List.of(with(A, 2), with(B, 2)));
                            one.commit();
                            return n(two, A) + n(two, B) != 2;
                        },
                "phantom read",
                        (one, two) -> {
                            two.count(onCall);
                            one.put(doctor);
                            one.commit();
                            return two.count(onCall) != 2;
                        },
                "lost update", bothCommit(transaction -> transaction.get(A), with(A, 2), with(A, 2)),
                "lost update after a query",
                        bothCommit(transaction -> transaction.list(onCall), with(A, 2), with(A, 2)),
                "write skew by key",
                        bothCommit(transaction -> transaction.getAll(List.of(A, B)), with(A, 0), with(B, 0)),
                "write skew by ancestor",
                        bothCommit(
                                transaction ->
                                        transaction.count(Query.kind("Bed").under(WARD)),
                                bed,
                                bed),
                "write skew by query", bothCommit(transaction -> transaction.list(onCall), with(A, 0), with(B, 0)),
                "write skew by phantom", bothCommit(transaction -> transaction.count(onCall), doctor, doctor),
                "unrelated writes",
                        bothCommit(
                                transaction -> transaction.count(onCall),
                                with(Key.incomplete("Doctor"), 0),
                                with(Key.incomplete("Doctor"), 0)));
    }

    private static List<String> foundAt(Isolation level, TestStore store) {
        try (Datastore datastore = Datastore.open(store.url(), TestStore.SETTINGS.withIsolation(level))) {
            List<String> found = new ArrayList<>();
            anomalies().forEach((name, provoke) -> {
                datastore.deleteAll(datastore.list(Query.anyKind()).stream()
                        .map(Entity::key)
                        .toList());
                datastore.putAll(List.of(with(A, 1), with(B, 1)));
                try (Transaction one = datastore.begin();
                        Transaction two = datastore.begin()) {
                    if (provoke.test(one, two)) {
                        found.add(name);
                    }
                }
            });
            return found;
        }
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    void eachLevelAllowsWhatItSaysAndNoMore(Backend backend) {
        try (TestStore store = backend.create()) {
            assertThat(foundAt(READ_COMMITTED, store))
                    .containsExactlyInAnyOrder(
                            "unrelated writes",
                            "write skew by phantom",
                            "write skew by query",
                            "write skew by ancestor",
                            "write skew by key");
            assertThat(foundAt(REPEATABLE_READ, store))
                    .containsExactlyInAnyOrder("unrelated writes", "write skew by phantom", "write skew by query");
            assertThat(foundAt(SERIALIZABLE, store)).containsExactly("unrelated writes");
        }
    }
}
