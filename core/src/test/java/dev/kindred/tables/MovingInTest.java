package dev.kindred.tables;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.TableCopy;
import dev.kindred.datastore.Checker;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import jakarta.persistence.*;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A unit's start beside its old tables, and imports that do not get to their end. */
class MovingInTest {
    private static final int ROWS = 6_000;

    @Entity(name = "Item")
    @Table(name = "item")
    static class Item {
        @Id
        long id;

        int size;

        @ElementCollection
        @CollectionTable(name = "tag", joinColumns = @JoinColumn(name = "item"))
        @Column(name = "tag")
        List<Integer> tags = new ArrayList<>();
    }

    private static final List<Class<?>> CLASSES = List.of(Item.class);

    static Database tables(Backend backend, int rows) {
        return new Database(backend)
                .execute(
                        "CREATE TABLE item (id BIGINT PRIMARY KEY, size INT)",
                        "CREATE TABLE tag (item BIGINT, tag INT)",
                        IntStream.rangeClosed(1, rows)
                                .mapToObj(id -> "(" + id + ", " + id % 7 + ")")
                                .collect(joining(", ", "INSERT INTO item VALUES ", "")),
                        "INSERT INTO tag SELECT id, size FROM item");
    }

    private static long count(EntityManagerFactory factory) {
        return factory.callInTransaction(
                manager -> manager.createQuery("select count(*) from Item where size >= 0", Long.class)
                        .getSingleResult());
    }

    private static long countAfterStart(Database database, String choice) {
        try (EntityManagerFactory factory = database.kindred(Map.of("kindred.tables", choice), CLASSES)) {
            return count(factory);
        }
    }

    private static String logOf(Runnable work) {
        StringBuilder log = new StringBuilder();
        Logger logger = Logger.getLogger("dev.kindred.TableCopy");
        Handler handler = new java.util.logging.StreamHandler() {
            @Override
            public synchronized void publish(LogRecord record) {
                log.append(record.getMessage());
            }
        };
        logger.addHandler(handler);
        try {
            work.run();
        } finally {
            logger.removeHandler(handler);
        }
        return log.toString();
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "MYSQL", "POSTGRESQL"})
    void refusesUntilToldAndImportsOnce(Backend backend) {
        try (Database database = tables(backend, 3)) {
            for (int start = 0; start < 2; start++) {
                assertThatThrownBy(() -> countAfterStart(database, "refuse"))
                        .hasMessageContainingAll("kindred.tables=import", "kindred.tables=ignore");
            }
            assertThat(logOf(() -> {
                        try (EntityManagerFactory factory =
                                database.kindred(Map.of("kindred.tables", "import"), CLASSES)) {
                            assertThat(count(factory)).isEqualTo(3);
                            factory.runInTransaction(manager ->
                                    manager.createQuery("delete from Item").executeUpdate());
                            assertThat(Kindred.importTables(factory, database.source)
                                            .rows())
                                    .isEmpty();
                        }
                    }))
                    .containsIgnoringCase("tag_before_kindred");
            assertThat(logOf(() ->
                            assertThat(countAfterStart(database, "import")).isZero()))
                    .contains("still stand");
            assertThat(database.rows(List.of("item"))).hasSize(3);
            database.execute("ALTER TABLE item RENAME TO item_old");
            assertThat(logOf(() -> countAfterStart(database, "refuse"))).isEmpty();
        }
    }

    @Test
    void whatIsIgnoredStaysSo() {
        try (Database database = tables(Backend.H2, 3)) {
            assertThatThrownBy(() -> countAfterStart(database, "yes"))
                    .hasMessageContaining("Use refuse, import or ignore");
            assertThat(Stream.of("ignore", "refuse", "import").map(choice -> countAfterStart(database, choice)))
                    .containsOnly(0L);
            try (EntityManagerFactory factory = database.kindred(Map.of(), CLASSES)) {
                factory.runInTransaction(manager -> manager.persist(new Item()));
                assertThatThrownBy(() -> Kindred.importTables(factory, database.source))
                        .hasMessageContaining("has Item entities already");
            }
        }
    }

    @Test
    void aDatabaseInMemoryIsImportedUnasked() {
        try (Database database = tables(Backend.MEMORY, 3).execute("ALTER TABLE item ADD unmapped INT DEFAULT 1")) {
            assertThat(logOf(() ->
                            assertThat(countAfterStart(database, "refuse")).isEqualTo(3)))
                    .contains("left behind");
        }
    }

    private static void interrupt(EntityManagerFactory factory, Database database, String table) {
        assertThatThrownBy(() -> Kindred.importTables(
                        factory, database.source, TableCopy.Options.DEFAULTS.withProgress(progress -> {
                            if (progress.table().equals(table) && progress.rows() > ROWS / 2) {
                                throw new IllegalStateException("stop");
                            }
                        })))
                .hasMessage("stop");
    }

    @Test
    void halfACopyNeverServesAndGoesOnFromChangedTables() {
        try (Database database = tables(Backend.H2, ROWS)) {
            try (EntityManagerFactory factory = database.kindred(Map.of("kindred.tables", "ignore"), CLASSES)) {
                interrupt(factory, database, "tag");
                assertThatThrownBy(() -> count(factory)).hasMessageContaining("has not finished");
            }
            assertThatThrownBy(() -> countAfterStart(database, "refuse")).hasMessageContaining("has not finished");
            assertThatThrownBy(() -> countAfterStart(database, "ignore")).hasMessageContaining("has not finished");
            database.execute("DELETE FROM tag WHERE item = 1", "DELETE FROM item WHERE id = 1");
            assertThat(countAfterStart(database, "import")).isEqualTo(ROWS - 1);
        }
    }

    @Entity(name = "Note")
    @Table(name = "note")
    static class Note {
        @Id
        long id;

        @org.hibernate.annotations.TenantId
        Integer tenant;
    }

    @Test
    void takesEveryTenantOfAColumn() {
        try (Database database = new Database(Backend.MEMORY)
                        .execute(
                                "CREATE TABLE note (id BIGINT PRIMARY KEY, tenant INT NOT NULL)",
                                "INSERT INTO note VALUES (1, 7), (2, 8)");
                Database copy = new Database(Backend.MEMORY);
                EntityManagerFactory factory =
                        Kindred.open(Backend.MEMORY.create().url(), Note.class)) {
            Kindred.importTables(factory, database.source);
            try (var session = factory.unwrap(org.hibernate.SessionFactory.class)
                    .withOptions()
                    .tenantIdentifier((Object) 8)
                    .openSession()) {
                assertThat(session.createQuery("select id from Note", Long.class)
                                .list())
                        .containsExactly(2L);
            }
            assertThat(Kindred.exportTables(factory, copy.source).rows()).containsEntry("note", 2L);
        }
    }

    @Test
    void copiesOneTenantOfANamespaceAtATime() {
        TableCopy.Options acme = TableCopy.Options.DEFAULTS.withTenant("acme");
        TableCopy.Options bolt = TableCopy.Options.DEFAULTS.withTenant("bolt");
        try (Database first = tables(Backend.MEMORY, 3);
                Database second = tables(Backend.MEMORY, 5);
                Database copy = new Database(Backend.MEMORY);
                EntityManagerFactory factory = Kindred.open(
                        Backend.MEMORY.create().url(), Map.of("kindred.tenants", "namespace"), Item.class)) {
            assertThatThrownBy(() -> Kindred.importTables(factory, first.source))
                    .hasMessageContaining("withTenant");
            Kindred.importTables(factory, first.source, acme);
            assertThatThrownBy(() -> Kindred.importTables(factory, second.source, bolt.withProgress(progress -> {
                        throw new IllegalStateException("stop");
                    })))
                    .hasMessage("stop");
            assertThatThrownBy(() -> Kindred.importTables(factory, first.source, acme))
                    .hasMessageContaining("'bolt' has not finished");

            second.execute("DELETE FROM tag WHERE item = 1", "DELETE FROM item WHERE id = 1");
            assertThat(Kindred.importTables(factory, second.source, bolt).rows())
                    .containsEntry("item", 4L);
            assertThat(Kindred.importTables(factory, second.source, acme).rows())
                    .as("imported once")
                    .isEmpty();

            assertThat(Kindred.exportTables(factory, copy.source, acme).findings())
                    .isEmpty();
            assertThat(copy.rows(List.of("item", "tag"))).isEqualTo(first.rows(List.of("item", "tag")));
            Datastore datastore = factory.unwrap(Datastore.class);
            assertThat(Stream.of("", "acme", "bolt")
                            .map(name -> datastore.count(
                                    dev.kindred.datastore.Query.kind("Item").inNamespace(name))))
                    .containsExactly(0L, 3L, 4L);
            assertThat(Checker.check(datastore).problems()).isEmpty();

            datastore.put(dev.kindred.datastore.Entity.builder(Key.of("Memo", 1).inNamespace("used"))
                    .build());
            assertThatThrownBy(() -> Kindred.importTables(factory, first.source, acme.withTenant("used")))
                    .hasMessageContaining("has entities already");
        }
    }

    /** Imports into a directory, and halts in the middle. */
    public static void main(String[] arguments) {
        var source = new org.h2.jdbcx.JdbcDataSource();
        source.setURL(arguments[0]);
        Kindred.importTables(
                Kindred.open(arguments[1], Item.class), source, TableCopy.Options.DEFAULTS.withProgress(progress -> {
                    if (progress.table().equals("tag")) {
                        Runtime.getRuntime().halt(0);
                    }
                }));
    }

    @Test
    void resumesAfterACrash() {
        try (Database database = tables(Backend.H2, ROWS);
                TestStore store = Backend.FILE.create()) {
            database.source.close();
            Jvm.run(Jvm.command(MovingInTest.class, database.url(), store.url()));
            var source = new org.h2.jdbcx.JdbcDataSource();
            source.setURL(database.url());
            Set<String> read = new HashSet<>();
            try (EntityManagerFactory factory = Kindred.open(store.url(), Item.class)) {
                assertThatThrownBy(() -> count(factory)).hasMessageContaining("has not finished");
                Kindred.importTables(
                        factory,
                        source,
                        TableCopy.Options.DEFAULTS.withProgress(progress -> read.add(progress.table())));
                assertThat(read).containsExactly("tag");
                assertThat(count(factory)).isEqualTo(ROWS);
                assertThat(Checker.check(factory.unwrap(Datastore.class)).problems())
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MEMORY, UPDATE item SET size = 9 WHERE id = 1, item",
        "MEMORY, DELETE FROM tag, tag",
        "MYSQL, UPDATE item SET size = 9 WHERE id = 1, item",
        "POSTGRESQL, DELETE FROM tag, tag"
    })
    void aWriteDuringTheImportIsNotLost(Backend backend, String write, String table) {
        try (Database database = tables(backend, 3);
                Database copy = new Database(Backend.MEMORY);
                EntityManagerFactory factory =
                        Kindred.open(Backend.MEMORY.create().url(), Item.class)) {
            assertThatThrownBy(() -> Kindred.importTables(
                            factory,
                            database.source,
                            TableCopy.Options.DEFAULTS.withProgress(progress -> database.execute(write))))
                    .hasMessageContaining("The table " + table + " was written to during the import");
            assertThatThrownBy(() -> count(factory)).hasMessageContaining("has not finished");

            Kindred.importTables(factory, database.source);
            Kindred.exportTables(factory, copy.source);
            assertThat(copy.rows(List.of("item", "tag"))).isEqualTo(database.rows(List.of("item", "tag")));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "MYSQL"})
    void ofTwoProcessesThatStartTogetherOneWaits(Backend backend) {
        try (Database database = tables(backend, ROWS)) {
            Datastore.open(database.source, TestStore.SETTINGS).close();
            database.source.setMaximumPoolSize(12);
            Threads.run(2, () -> assertThat(countAfterStart(database, "import")).isEqualTo(ROWS));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "UPDATE item SET size = NULL WHERE id = 2|Item(2) differs in size",
                "INSERT INTO tag VALUES (9, 1)|A row belongs to Item(9), which does not exist"
            })
    void theComparisonNamesARowThatDidNotArrive(String change, String message) {
        try (Database database = tables(Backend.MEMORY, 3).execute(change);
                EntityManagerFactory factory =
                        Kindred.open(Backend.MEMORY.create().url(), Item.class)) {
            assertThatThrownBy(() -> Kindred.importTables(factory, database.source))
                    .hasMessageContaining(message);
            assertThatThrownBy(() -> count(factory)).hasMessageContaining("has not finished");
        }
    }
}
