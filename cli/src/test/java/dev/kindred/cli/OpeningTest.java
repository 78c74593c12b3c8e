package dev.kindred.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.console.Console;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jsoup.Connection;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class OpeningTest {
    @ParameterizedTest
    @ValueSource(strings = {"kindred:file:", "jdbc:h2:"})
    void readingCreatesNothingAtAMistypedPath(String scheme, @TempDir Path directory) {
        String url = scheme + directory.resolve("typo/db");

        for (String command : List.of(
                "query,SELECT *", "get,A(1)", "delete,A(1)", "kinds", "indexes", "check", "export", "console")) {
            Run.of(url, "", command.split(",")).assertFailed(1, "There is no store at");
        }
        assertThat(Run.of(url, "a,b\n1,x\n", "import", "--dry-run", "--kind", "A", "-")
                        .err())
                .contains("Would store 1 entity");
        Run.of(url, "", "import", directory.resolve("absent.csv").toString()).assertFailed(1, "There is no file");
        Run.of(url, "", "export", directory.resolve("out.jsonl").toString()).assertFailed(1, "There is no store at");

        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @EnumSource(names = {"FILE", "H2", "MYSQL", "POSTGRESQL"})
    void onlyAWriteCreatesAStore(Backend backend) {
        try (TestStore store = backend.create()) {
            Run.of(store.url(), "", "kinds").assertFailed(1, "There is no store at");
            Run.of(store.url(), "", "get", "A(1)").assertFailed(1, "There is no store at");
            Run.of(store.url(), "", "put", "A(1)", "{}").output();
            assertThat(Run.of(store.url(), "", "get", "A(1)").output())
                    .isEqualTo("{\"key\":[\"A\",1],\"properties\":{}}\n");
        }
    }

    @ParameterizedTest
    @CsvSource({"H2, true", "H2, false", "MYSQL, true", "MYSQL, false", "MONGODB, false"})
    void readingLeavesEveryRowAsItIs(Backend backend, boolean journal) {
        try (TestStore store = backend.create()) {
            try (Datastore datastore = Datastore.open(
                    store.url(), TestStore.SETTINGS.withJournal(journal).withBackgroundWrites(false))) {
                datastore.put(
                        Entity.builder(Key.of("A", 1)).set("a", 1).set("b", 2).build());
            }
            List<Row> before = store.dump();
            for (String command : List.of(
                    "query|SELECT * FROM A WHERE a = 1 ORDER BY b DESC",
                    "get|A(1)",
                    "delete|--dry-run|A(1)",
                    "kinds",
                    "indexes",
                    "check",
                    "export")) {
                Run.of(store.url(), "", command.split("\\|")).output();
            }
            assertThat(store.dump()).usingRecursiveComparison().isEqualTo(before);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FILE", "MYSQL", "POSTGRESQL"})
    void aReadOnlyConsoleLeavesEvenWhatHasExpired(Backend backend) throws IOException, InterruptedException {
        try (TestStore store = backend.create()) {
            try (Datastore datastore = Datastore.open(store.url(), TestStore.SETTINGS.withBackgroundWrites(false))) {
                datastore.declare(List.of(KindSchema.of("A").expiringAt("until")));
                datastore.put(Entity.builder(Key.of("A", 1))
                        .set("until", Instant.EPOCH)
                        .build());
                datastore.put(
                        Entity.builder(Key.of("A", 2)).set("a", 1).set("b", 2).build());
            }
            List<Row> before = store.dump();
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            Terminal terminal = new Terminal(
                    InputStream.nullInputStream(),
                    out,
                    OutputStream.nullOutputStream(),
                    Map.of("KINDRED_URL", store.url()),
                    false,
                    false);
            Thread console = new Thread(() -> Main.run(terminal, "console", "--read-only"));
            console.start();
            try {
                Threads.await(() -> out.toString(UTF_8).endsWith("\n"));
                URI uri = URI.create(out.toString(UTF_8).strip());
                Connection browser = Jsoup.newSession().timeout(120_000);
                browser.newRequest(uri.toString()).get();
                for (String page : List.of(
                        "/kind?name=A",
                        "/entity?key=A(2)",
                        "/delete?key=A(2)",
                        "/indexes",
                        "/storage",
                        "/conflicts",
                        "/query?sql=select+*+from+a",
                        "/query?gql=SELECT+*+FROM+A+WHERE+a%3D1+ORDER+BY+b")) {
                    assertThat(browser.newRequest(uri.resolve(page).toString())
                                    .get()
                                    .text())
                            .contains("read-only");
                }
            } finally {
                console.interrupt();
                console.join();
            }
            assertThat(store.dump()).usingRecursiveComparison().isEqualTo(before);
        }
    }

    @Test
    void anExportMovesAStoreToMongoDb(@TempDir Path directory) {
        try (TestStore target = Backend.MONGODB.create();
                TestStore source = Backend.H2.create()) {
            Run.of(target.url(), "", "--set", "table=absent", "kinds").assertFailed(1, "in table absent");
            Run.of(source.url(), "name,price\ntea,3\nrye,5\n", "import", "--kind", "Good", "-")
                    .output();
            Run.of(source.url(), "", "indexes", "build", "Good(name, price desc)")
                    .output();
            String file = directory.resolve("shop.jsonl").toString();
            Run.of(source.url(), "", "export", file).output();

            Run.of(target.url(), "", "import", file).output();

            for (String command :
                    List.of("export", "query|SELECT * FROM Good WHERE name = 'tea' ORDER BY price DESC")) {
                assertThat(Run.of(target.url(), "", command.split("\\|")).output())
                        .contains("tea")
                        .isEqualTo(
                                Run.of(source.url(), "", command.split("\\|")).output());
            }
            Run.of(target.url(), "", "check").output();
        }
    }

    @Test
    void mistakesGetOneLineWithoutSecrets() {
        Run.of("", "", "kinds").assertFailed(2, "--url or KINDRED_URL");
        Run.of("", "", "qeury").assertFailed(2, "qeury");
        Run.of("./data", "", "kinds").assertFailed(2, "is not the URL of a store");
        Run stray = Run.of("", "", "kinds", "jdbc:h2:mem:a;password=hunter2");
        stray.assertFailed(2, "kindred kinds --help");
        assertThat(stray.err()).doesNotContain("hunter2");
        assertThat(Run.of("", "", "import", "--help").output()).contains("--date-format", "--url");
    }

    @Test
    void aConsoleWantsItsTokenAndMayBeReadOnly() {
        try (Datastore datastore = Backend.MEMORY.create().open();
                Console console = Console.start(datastore, Console.Options.DEFAULTS.withReadOnly(true))) {
            String url = console.uri().toString();
            datastore.put(Entity.builder(Key.of("A", 1)).build());
            String export = Run.of(url, "", "export").output();

            Run.of(url + "0", "", "kinds").assertFailed(1, "token is missing or wrong");
            Run.of(url.substring(0, url.indexOf('?')), "", "kinds").assertFailed(2, "KINDRED_TOKEN");
            for (String command : List.of(
                    "put,A(2),{}",
                    "delete,A(1)",
                    "indexes,build,A(b)",
                    "indexes,drop,A(b)",
                    "check,--repair",
                    "import,-")) {
                Run.of(url, "{\"key\":\"A(3)\"}", command.split(",")).assertFailed(1, "read-only");
            }
            assertThat(Run.of(url, "", "delete", "--dry-run", "A(1)").output()).isEqualTo("A(1)\n");
            Run.of(url, "a,b\n1,x\n", "import", "--dry-run", "--kind", "A", "-").output();
            Run.of(url, "{\"key\":[\"B\"]}", "import", "--dry-run", "-").output();
            assertThat(Run.of(url, "", "export").output()).isEqualTo(export);
        }
    }
}
