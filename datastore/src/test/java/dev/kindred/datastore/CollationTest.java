package dev.kindred.datastore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Text that compares without case, through the native API. */
@ParameterizedClass
@EnumSource(Backend.class)
class CollationTest extends OnEachStore {
    private static final Index BY_NAME = Index.of("User", Sort.asc("name"));
    private static final KindSchema EXACT =
            KindSchema.of("User").withProperty("name").withIndex(BY_NAME);
    private static final KindSchema IGNORING = EXACT.withCollation("name", Collation.IGNORE_CASE);
    private static final Query USERS = Query.kind("User");

    @AfterEach
    void isSound() {
        if (datastore != null) {
            datastore.awaitIndexes();
            Soundness.assertSound(datastore);
        }
    }

    private void put(String id, String name) {
        datastore.put(entity(Key.of("User", id), "name", name));
    }

    private int format() {
        datastore.close();
        try (Store rows = store.openRows();
                Snapshot snapshot = rows.snapshot()) {
            return requireNonNull(snapshot.get(new byte[] {0, 1}))[Long.BYTES];
        } finally {
            datastore = store.open();
        }
    }

    @Test
    void answersAsAPlainModelDoesWithAndWithoutIndexes() {
        Random random = new Random(1);
        List<String> letters = List.of("a", "A", "á", "s", "S", "ß", "_", "Z", "z");
        Supplier<String> word = () -> random.ints(1 + random.nextInt(2), 0, letters.size())
                .mapToObj(letters::get)
                .collect(joining());
        Map<String, String> names = new TreeMap<>();
        IntStream.range(10, 60).forEach(id -> names.put("" + id, word.get()));
        datastore.runInTransaction(writer ->
                names.forEach((id, name) -> writer.put(entity(Key.of("User", id), "name", name))));
        for (Collation collation :
                List.of(Collation.IGNORE_CASE, Collation.IGNORE_CASE_AND_ACCENTS, Collation.BINARY)) {
            datastore.declare(List.of(EXACT.withCollation("name", collation)));
            for (int round = 0; round < 10; round++) {
                if (round == 5) {
                    datastore.awaitIndexes();
                }
                String wanted = word.get();
                Map<Filter, IntPredicate> filters = Map.of(
                        Filter.eq("name", wanted), order -> order == 0, Filter.gt("name", wanted), order -> order > 0);
                filters.forEach((filter, accepts) -> assertThat(
                                names(USERS.where(filter).orderBy(Sort.asc("name"))))
                        .as("%s in %s", filter, collation)
                        .isEqualTo(names.keySet().stream()
                                .filter(id -> accepts.test(collation
                                        .fold(requireNonNull(names.get(id)))
                                        .compareTo(collation.fold(wanted))))
                                .sorted(Comparator.comparing(id -> collation.fold(requireNonNull(names.get(id)))))
                                .collect(joining())));
            }
            assertThat(datastore.indexes())
                    .map(IndexStatus::index)
                    .containsExactly(Index.of("User", Sort.asc(collation.column("name"))));
        }
    }

    @Test
    void projectsTextAsItWasWrittenAndSeesOwnWrites() {
        datastore.declare(List.of(IGNORING));
        put("a", "Bob");
        put("b", "BOB");
        datastore.runInTransaction(transaction -> {
            transaction.put(entity(Key.of("User", "c"), "name", "ada"));
            assertThat(transaction.list(USERS.project("name").distinct()))
                    .map(user -> user.get("name"))
                    .containsExactly("ada", "Bob");
            assertThat(transaction.count(USERS.where(Filter.in("name", List.of("ADA", "bob")))))
                    .isEqualTo(3);
        });
    }

    @Test
    void aChangeThatWouldMakeUniqueValuesEqualChangesNothing() {
        datastore.declare(List.of(EXACT.withIndex(BY_NAME.asUnique())));
        put("a", "Bob");
        put("b", "BOB");
        int before = format();

        assertThatThrownBy(() -> datastore.declare(List.of(IGNORING)))
                .isInstanceOf(ConstraintException.class)
                .hasMessageContaining("User(\"a\") and User(\"b\")");
        assertThat(names(USERS.where(Filter.eq("name", "Bob")))).isEqualTo("a");
        assertThatThrownBy(() -> put("c", "Bob")).isInstanceOf(ConstraintException.class);
        assertThat(format()).isEqualTo(before);

        put("b", "Bobby");
        datastore.declare(List.of(IGNORING));
        assertThat(format()).as("older releases refuse it").isEqualTo(before + 2);
        assertThatThrownBy(() -> put("c", "bob")).isInstanceOf(ConstraintException.class);
        put("a", "BOB");

        datastore.declare(List.of(EXACT));
        put("c", "bob");
        assertThatThrownBy(() -> put("d", "bob")).isInstanceOf(ConstraintException.class);
        datastore.awaitIndexes();
        assertThat(format()).isEqualTo(before);
    }

    @Test
    void eachProgramComparesAsItDeclaredAndARenameKeepsTheIndex() {
        Assumptions.assumeTrue(backend != Backend.FILE, "a file has one owner");
        datastore.declare(List.of(EXACT));
        put("a", "Bob");
        put("b", "bob");
        try (Datastore next = store.open()) {
            next.declare(List.of(IGNORING));
            next.awaitIndexes();
            next.declare(List.of(
                    KindSchema.of("User").withProperty("nick", "name").withCollation("nick", Collation.IGNORE_CASE)));
            put("c", "BOB");

            assertThat(names(USERS.where(Filter.eq("name", "bob")))).isEqualTo("b");
            assertThat(next.count(USERS.where(Filter.eq("nick", "bob")))).isEqualTo(3);
            assertThat(next.indexes()).map(IndexStatus::state).containsExactly(IndexStatus.State.READY);
        }
    }

    @Test
    void onlyADeclarationShutsOutOlderReleases() {
        Assumptions.assumeFalse(backend.isServer(), "a journal has shut them out already");
        put("a", "Bob");
        Query folded = USERS.where(Filter.eq(Collation.IGNORE_CASE.column("name"), "BOB"));
        datastore.declareFor(List.of(folded));

        assertThat(names(folded)).isEqualTo("a");
        assertThat(format()).isEqualTo(1);
    }
}
