package dev.kindred.datastore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** An application's pool: small, with the driver's defaults or prepared statements, and with an isolation level of its own. */
@ParameterizedClass
@CsvSource({
    "H2, jdbc:h2:, ''",
    "MYSQL, jdbc:mysql:, ''",
    "MYSQL, jdbc:mysql:, &useServerPrepStmts=true&cachePrepStmts=true&prepStmtCacheSqlLimit=2048&cacheResultSetMetadata=true",
    "MYSQL, jdbc:mariadb:, ''",
    "MYSQL, jdbc:mariadb:, &useServerPrepStmts=true",
    "POSTGRESQL, jdbc:postgresql:, ''"
})
class DataSourceTest {
    private static final Key POST = Key.of("Post", 1);

    private final Backend backend;
    private final String scheme;
    private final String options;
    private final HikariDataSource pool = new HikariDataSource();
    private TestStore store;

    DataSourceTest(Backend backend, String scheme, String options) {
        this.backend = backend;
        this.options = options;
        this.scheme = scheme;
    }

    private Datastore open(int connections) {
        store = backend.create().direct();
        pool.setJdbcUrl(store.url().replaceFirst("jdbc:\\w+:", scheme) + options);
        pool.setMaximumPoolSize(connections);
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        if (backend == Backend.MYSQL) {
            pool.setConnectionInitSql(
                    "SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', completion_type = CHAIN, sql_select_limit = 1, sql_safe_updates = 1");
        } else if (backend == Backend.POSTGRESQL) {
            pool.setAutoCommit(false);
            pool.setConnectionInitSql("SELECT 1");
        }
        Datastore datastore = Datastore.open(pool, TestStore.SETTINGS);
        datastore.putAll(LongStream.rangeClosed(1, 3)
                .mapToObj(id -> Entity.builder(POST.withId(id)).set("n", 0).build())
                .toList());
        return datastore;
    }

    @AfterEach
    void close() {
        pool.close();
        if (store != null) {
            store.close();
        }
    }

    @Test
    void moreThreadsThanConnectionsNestTheirWorkWithoutDeadlock() {
        try (Datastore datastore = open(3)) {
            nestInTwelveThreads(datastore);
            Threads.await(() -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
            try (Datastore ownPool = Datastore.open(store.url(), TestStore.SETTINGS.withConnections(3))) {
                nestInTwelveThreads(ownPool);
            }
            assertThat(datastore.get(POST).orElseThrow().getLong("n")).isEqualTo(72);
            assertThat(datastore.count(Query.kind("Note"))).isEqualTo(72);
        }
    }

    private static void nestInTwelveThreads(Datastore datastore) {
        Threads.run(12, () -> {
            try (Stream<Entity> posts = datastore.stream(Query.kind("Post"))) {
                posts.forEach(post -> datastore.runInTransaction(transaction -> {
                    Entity first = transaction.get(POST).orElseThrow();
                    transaction.put(first.with("n", first.getLong("n") + 1));
                    // A third connection, while this thread holds two.
                    transaction.put(Entity.builder(Key.of("Note", datastore.allocateIds("Note", 1)))
                            .build());
                }));
            }
        });
    }

    @Test
    void snapshotsAreRepeatableAndTwoTablesAreTwoStores() {
        try (Datastore datastore = open(4);
                Datastore second = Datastore.open(pool, TestStore.SETTINGS.withTable("another"));
                Transaction reader = datastore.begin()) {
            assertThat(reader.get(POST)).isPresent();
            datastore.delete(POST.withId(2));
            assertThat(reader.get(POST.withId(2))).isPresent();
            assertThat(second.get(POST)).isEmpty();
            second.put(Entity.builder(POST).set("odd", "'\\\0").build());
            assertThatThrownBy(() -> second.insert(Entity.builder(POST).build()))
                    .isInstanceOf(ConstraintException.class);
            Soundness.assertSound(second);
        }
    }

    /** A connection goes from one transaction to the next without seeing its pool. */
    @Test
    void transactionsInQuickSuccessionEachHaveTheirOwnSnapshot() {
        try (Datastore datastore = open(6);
                Datastore writer = Datastore.open(store.url(), TestStore.SETTINGS)) {
            Threads.await(() -> pool.getHikariPoolMXBean().getIdleConnections() == 6);
            Key other = POST.withId(2);
            for (long n = 0; n < 30; n++) {
                try (Transaction reader = datastore.begin()) {
                    assertThat(reader.get(POST)).isPresent();
                    writer.put(Entity.builder(other).set("n", n + 1).build());
                    assertThat(reader.get(other).orElseThrow().getLong("n")).isEqualTo(n);
                }
            }
        }
    }

    @Test
    void aWriteAfterThePoolHasClosedIsKnownToHaveFailed() {
        try (Datastore datastore = open(6)) {
            Threads.await(() -> pool.getHikariPoolMXBean().getIdleConnections() == 6);
            Entity late = Entity.builder(POST.withId(20)).set("n", 0).build();
            datastore.insert(late.withKey(POST.withId(19)));
            assertThat(datastore.get(POST)).isPresent();
            pool.close();
            assertThatThrownBy(() -> datastore.insert(late)).isExactlyInstanceOf(StoreException.class);
        }
    }

    @Test
    void theLastConnectionIsBackAtOnceAndAsItWas() throws SQLException {
        try (Datastore datastore = open(1)) {
            assertThat(datastore.get(POST)).isPresent();
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
            try (Connection connection = pool.getConnection()) {
                assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
                assertThat(connection.getAutoCommit()).isEqualTo(pool.isAutoCommit());
            }
        }
    }

    @Test
    void theSessionsSettingsCutNoResultShort() {
        try (Datastore datastore = open(2)) {
            List<Key> keys = List.of(POST, POST.withId(2), POST.withId(3));
            assertThat(datastore.getAll(keys)).containsOnlyKeys(keys);
            assertThat(datastore.list(Query.kind("Post").where(Filter.in("n", List.of(0, 1)))))
                    .hasSize(3);
            assertThat(datastore.list(Query.kind("Post").orderBy(Sort.desc("n"))))
                    .hasSize(3);
        }
    }

    /** Statements that are used often are sent in another way, and the server may have to prepare them again. */
    @Test
    void commonStatementsGiveTheSameAnswersWhileTheTableIsMaintained() {
        try (Datastore datastore = open(3)) {
            for (int n = 1; n <= 40; n++) {
                if (n == 30 && backend == Backend.MYSQL) {
                    Backend.execute(store.url(), "ALTER TABLE kindred FORCE");
                }
                Entity changed =
                        Entity.builder(POST).set("n", n).set("odd", "'\\\0?é").build();
                datastore.update(changed);
                assertThatThrownBy(() -> datastore.insert(changed)).isInstanceOf(ConstraintException.class);
                assertThat(datastore.list(Query.kind("Post").where(Filter.eq("n", n))))
                        .containsExactly(changed);
                try (Transaction reader = datastore.begin()) {
                    assertThat(reader.count(Query.kind("Post"))).isEqualTo(3);
                    datastore.put(changed.with("n", -n));
                    assertThat(reader.get(POST)).contains(changed);
                }
            }
        }
    }

    @Test
    void aPoolOfOneWorksAndSaysWhenItCannot() {
        try (Datastore datastore = open(1)) {
            Threads.run(
                    4,
                    () -> datastore.put(Entity.builder(Key.incomplete("Note")).build()));
            assertThat(datastore.count(Query.kind("Note"))).isEqualTo(4);
            assertThatThrownBy(() -> datastore.transact(transaction ->
                            transaction.put(transaction.get(POST).orElseThrow().withKey(Key.incomplete("Copy")))))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("enlarge the pool");
        }
    }

    @Test
    void abandonedStreamsAndTransactionsGiveTheirConnectionsBack() {
        try (Datastore datastore = open(4)) {
            assertThat(datastore.stream(Query.kind("Post")).findFirst()).isPresent();
            assertThat(datastore.begin().get(POST)).isPresent();
            Threads.await(() -> {
                System.gc();
                return pool.getHikariPoolMXBean().getActiveConnections() == 0;
            });
        }
    }
}
