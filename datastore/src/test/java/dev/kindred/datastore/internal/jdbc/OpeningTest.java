package dev.kindred.datastore.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class OpeningTest {
    private static final Entity NOTE =
            Entity.builder(Key.of("Note", 1)).set("n", 1).build();

    @ParameterizedTest
    @EnumSource(names = {"H2", "MYSQL", "POSTGRESQL"})
    void severalProcessesMayCreateTheTableAtOnce(Backend backend) {
        try (TestStore store = backend.create()) {
            Threads.run(4, () -> {
                try (Datastore datastore = store.open()) {
                    datastore.put(NOTE.withKey(Key.incomplete("Note")));
                }
            });
            try (Datastore datastore = store.open()) {
                assertThat(datastore.count(Query.kind("Note"))).isEqualTo(4);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "MYSQL", "POSTGRESQL"})
    void anotherApplicationsTableIsRefused(Backend backend) {
        try (TestStore store = backend.create()) {
            Backend.execute(store.url(), "CREATE TABLE kindred (k VARCHAR(100) PRIMARY KEY, v VARCHAR(100))");
            assertThatThrownBy(store::open).isInstanceOf(StoreException.class).hasMessageContaining("kindred.table");
            assertThatThrownBy(() -> Datastore.open(store.url(), Settings.DEFAULTS.withTable("a; b")))
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MYSQL      | TABLE kindred (k VARBINARY(900) PRIMARY KEY, v MEDIUMBLOB) ENGINE=MyISAM   | engine MyISAM
            MYSQL      | VIEW kindred AS SELECT x'00' k, x'00' v                                    | a view
            MYSQL      | TABLE kindred (k VARBINARY(255) PRIMARY KEY, v MEDIUMBLOB)                 | column k
            MYSQL      | TABLE kindred (k BINARY(255) PRIMARY KEY, v MEDIUMBLOB)                    | column k
            MYSQL      | TABLE kindred (k VARBINARY(3072) PRIMARY KEY, v BLOB)                      | column v
            MYSQL      | TABLE kindred (k VARBINARY(3072), v MEDIUMBLOB)                            | primary key
            MYSQL      | TABLE kindred (k VARBINARY(3072), v MEDIUMBLOB, PRIMARY KEY (k(100)))      | primary key
            MYSQL      | TABLE kindred (k VARBINARY(3072) PRIMARY KEY, v MEDIUMBLOB, UNIQUE (v(9))) | primary key
            POSTGRESQL | UNLOGGED TABLE kindred (k BYTEA PRIMARY KEY, v BYTEA)                      | unlogged
            POSTGRESQL | VIEW kindred AS SELECT ''::bytea k, ''::bytea v                            | a view
            POSTGRESQL | TABLE kindred (k BYTEA PRIMARY KEY, v TEXT)                                | column v
            POSTGRESQL | TABLE kindred (k BYTEA, v BYTEA)                                           | primary key
            POSTGRESQL | TABLE kindred (k BYTEA, v BYTEA, PRIMARY KEY (k, v))                       | primary key
            POSTGRESQL | TABLE kindred (id INT)                                                     | lacks the columns
            H2         | GLOBAL TEMPORARY TABLE kindred (k VARBINARY PRIMARY KEY, v VARBINARY)      | temporary
            H2         | TABLE kindred (k VARBINARY(255) PRIMARY KEY, v VARBINARY)                  | column k
            H2         | TABLE kindred (k VARBINARY PRIMARY KEY, v VARBINARY(255))                  | column v
            H2         | TABLE kindred (k VARBINARY, v VARBINARY)                                   | primary key
            """)
    void aTableThatWouldTearOrTruncateDataIsRefused(Backend backend, String definition, String fault) {
        try (TestStore store = backend == Backend.H2
                ? new TestStore("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1", () -> {})
                : backend.create()) {
            Backend.execute(store.url(), "CREATE " + definition);
            assertThatThrownBy(store::open)
                    .isInstanceOf(StoreException.class)
                    .hasMessageContainingAll(fault, "alter it to match: CREATE TABLE");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void aUserWithoutDdlRightsGetsTheStatementForAnAdministrator(Backend backend) {
        try (TestStore store = backend.create()) {
            boolean mysql = backend == Backend.MYSQL;
            String space = store.url().replaceFirst(".*[/=](k\\w{32}).*", "$1");
            String name = space.substring(0, 20);
            String user = mysql ? name + "@'127.0.0.1'" : name;
            String url = store.url().replaceFirst("user=\\w+&password=\\w+", "user=" + name + "&password=limited");
            Consumer<String> administer = sql -> Backend.execute(store.url(), sql);
            administer.accept("CREATE USER " + user + (mysql ? " IDENTIFIED BY" : " PASSWORD") + " 'limited'");
            try {
                administer.accept(
                        (mysql ? "GRANT SELECT ON " + space + ".*" : "GRANT USAGE ON SCHEMA " + space) + " TO " + user);
                assertThatThrownBy(() -> Datastore.open(url))
                        .isInstanceOf(StoreException.class)
                        .satisfies(e -> administer.accept(
                                e.getMessage().substring(e.getMessage().indexOf("CREATE TABLE IF"))));

                administer.accept("GRANT SELECT ON kindred TO " + user);
                try (Datastore datastore = Datastore.open(url)) {
                    assertThatThrownBy(() -> datastore.put(NOTE))
                            .isInstanceOf(StoreException.class)
                            .hasMessageContaining("Nothing was committed");
                    administer.accept("GRANT INSERT, UPDATE, DELETE ON kindred TO " + user);
                    assertThat(datastore.get(datastore.put(NOTE))).contains(NOTE);
                }
            } finally {
                administer.accept(mysql ? "DROP USER " + user : "DROP OWNED BY " + user + "; DROP USER " + user);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "POSTGRESQL"})
    void passwordsAppearInNoMessageOrLog(Backend backend) {
        try (TestStore store = backend.create()) {
            String good = store.url();
            String bare = good.substring(0, good.indexOf('?'));
            List<String> urls = List.of(
                    good.replaceFirst("password=\\w+", "password=hunter2"),
                    good.replaceFirst("password=\\w+", "password=hunter2%zz"),
                    good.replaceFirst("password=\\w+", "PASSWORD=x;hunter2)"),
                    bare.replace("//", "//kindred:hunter2@"),
                    bare.replace("//", "//kindred:x?/hunter2@").replace("jdbc:", ""),
                    bare.replaceFirst(":\\d+/", ":port/") + "?password=hunter2",
                    bare.replace("jdbc:", "jdbc:unknown") + ";user=a;pwd=hunter2");

            ByteArrayOutputStream logged = new ByteArrayOutputStream();
            StreamHandler handler = new StreamHandler(logged, new SimpleFormatter());
            Logger.getLogger("").addHandler(handler);
            try {
                for (String url : urls) {
                    StringWriter trace = new StringWriter();
                    assertThatThrownBy(() -> Datastore.open(url).close(), url)
                            .satisfies(e -> e.printStackTrace(new PrintWriter(trace)));
                    handler.flush();
                    assertThat(trace + logged.toString(UTF_8)).as(url).doesNotContain("hunter2");
                }
            } finally {
                Logger.getLogger("").removeHandler(handler);
            }
        }
    }
}
