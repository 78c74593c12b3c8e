package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Writers that each add a row to a table and an entity in one transaction, and raise a counter that all share on both sides. */
final class JoinedLedger {
    static final Key COUNTER = Key.of("Counter", 1);

    private JoinedLedger() {}
    /** Prints the id of each entry once it is committed, until it is killed. */
    public static void main(String[] arguments) {
        Datastore datastore = Datastore.open(arguments[0], TestStore.SETTINGS.withAttempts(1_000));
        Threads.run(3, () -> {
            while (true) {
                System.out.println(append(datastore) + " done");
            }
        });
    }

    static void create(String url) {
        Backend.execute(url, "CREATE TABLE entry (id BIGINT PRIMARY KEY)");
    }

    static long append(Datastore datastore) {
        long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        datastore.runInTransaction(transaction -> append(transaction, id));
        return id;
    }

    static void append(Transaction transaction, long id) {
        execute(transaction, "INSERT INTO entry VALUES (" + id + ")");
        transaction.put(Entity.builder(Key.of("Entry", id)).build());
        transaction.put(Entity.builder(COUNTER).set("n", count(transaction) + 1).build());
    }

    private static long count(Operations reader) {
        return reader.get(COUNTER)
                .map(counter -> counter.require("n", Long.class))
                .orElse(0L);
    }

    static void execute(Transaction transaction, String sql) {
        try (Statement statement = transaction.connection().createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
    /** The ids of the entries, which must be the same on both sides. */
    static List<Long> verify(Datastore datastore) {
        List<Long> rows = new ArrayList<>();
        try (Transaction transaction = datastore.begin();
                Statement statement = transaction.connection().createStatement();
                ResultSet result = statement.executeQuery("SELECT id FROM entry ORDER BY id")) {
            while (result.next()) {
                rows.add(result.getLong(1));
            }
            assertThat(transaction.list(Query.kind("Entry")).stream()
                            .map(entry -> entry.key().id()))
                    .containsExactlyElementsOf(rows);
            assertThat(count(transaction)).isEqualTo(rows.size());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return rows;
    }
}
