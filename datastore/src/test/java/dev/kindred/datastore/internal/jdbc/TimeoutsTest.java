package dev.kindred.datastore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Relay;
import dev.kindred.datastore.testing.TestStore;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TimeoutsTest {
    /** Below every default, so a wait that nothing else ends fails the test. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(25);

    private static final Entity NOTE =
            Entity.builder(Key.of("Note", 1)).set("n", 1).build();

    private static Throwable failureOf(ThrowableAssert.ThrowingCallable wait) {
        return assertTimeout(LONGEST_WAIT, () -> catchThrowable(wait));
    }

    private static void assertTimesOut(Supplier<?> work) {
        assertThat(failureOf(() -> Deadline.after(Duration.ofMillis(100)).call(work)))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("did not answer in time");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aDeadlineEndsTheWaitForAFrozenServerAndLosesNothing(Backend backend) throws IOException {
        try (TestStore store = backend.create().direct();
                Relay relay = new Relay(store.url());
                Datastore datastore = Datastore.open(relay.url())) {
            datastore.put(NOTE);
            try (Transaction reader = datastore.begin();
                    Transaction writer = datastore.begin()) {
                assertThat(reader.get(Key.of("Note", 2))).isEmpty();
                datastore.put(NOTE.with("n", 2));
                writer.put(writer.get(NOTE.key()).orElseThrow().with("n", 3));
                relay.freeze(true);
                assertTimesOut(() -> {
                    writer.commit();
                    return true;
                });
                assertTimesOut(() -> reader.get(NOTE.key()));
                assertTimesOut(() -> datastore.get(NOTE.key()));
                relay.freeze(false);
                assertThat(reader.get(NOTE.key())).contains(NOTE);
            }
            datastore.runInTransaction(transaction -> {
                assertThat(transaction.lock(NOTE.key())).contains(NOTE.with("n", 2));
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, jdbc:mysql:, true", "MYSQL, jdbc:mariadb:, false", "POSTGRESQL, jdbc:postgresql:, true"})
    void withoutOneTheNetworkTimeoutDoes(Backend backend, String scheme, boolean ownPool) throws IOException {
        Settings settings = Settings.DEFAULTS.withNetworkTimeout(Duration.ofSeconds(6));
        try (TestStore store = backend.create().direct();
                Relay relay = new Relay(store.url());
                HikariDataSource pool = new HikariDataSource()) {
            store.open().close();
            pool.setJdbcUrl(relay.url().replaceFirst("jdbc:\\w+:", scheme));
            try (Datastore datastore =
                            ownPool ? Datastore.open(pool.getJdbcUrl(), settings) : Datastore.open(pool, settings);
                    Transaction reader = datastore.begin()) {
                assertThat(reader.get(Key.of("Note", 2))).isEmpty();
                relay.freeze(true);
                assertThat(failureOf(() -> reader.get(NOTE.key()))).isInstanceOf(StoreException.class);
                relay.freeze(false);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, jdbc:mysql:, &sessionVariables=max_statement_time=6",
        "MYSQL, jdbc:mariadb:, &sessionVariables=max_statement_time=6",
        "POSTGRESQL, jdbc:postgresql:, &options=-c%20statement_timeout=6000"
    })
    void theServersTimeoutBeforeTheCommitIsAPlainFailure(Backend backend, String scheme, String option)
            throws SQLException {
        try (TestStore store = backend.create().direct();
                Datastore datastore = store.open();
                Connection blocker = DriverManager.getConnection(store.url())) {
            Assumptions.assumeTrue(backend == Backend.POSTGRESQL || MariaDbDialect.fits(blocker));
            datastore.put(NOTE);
            try (Datastore limited = Datastore.open(store.url().replaceFirst("jdbc:\\w+:", scheme) + option)) {
                blocker.setAutoCommit(false);
                assertThat(Sql.of("SELECT k FROM kindred FOR UPDATE").worksOn(blocker))
                        .isTrue();
                assertThat(failureOf(() -> limited.put(NOTE.with("n", 2))))
                        .isInstanceOf(StoreException.class)
                        .hasMessageContaining("Nothing was committed");
                blocker.rollback();
                assertThat(limited.get(NOTE.key())).contains(NOTE);
            }
        }
    }
}
