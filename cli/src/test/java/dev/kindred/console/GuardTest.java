package dev.kindred.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.HistoryLimit;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.MapperRules;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the console refuses, asked in plain HTTP so that any header can be set. */
class GuardTest {
    private static final Key KEY = Key.of("A", 1);
    private static final List<String> PAGES = List.of(
            "/",
            "/kind?name=A",
            "/entity?key=A(1)",
            "/edit?key=A(1)",
            "/query?gql=SELECT+*",
            "/query?sql=select+*+from+a",
            "/indexes",
            "/storage",
            "/conflicts",
            "/export");

    private final Datastore datastore = Backend.MEMORY.create().open();
    private Console console;
    private String host;
    private String token;

    private void start(Console.Options options) {
        datastore.put(Entity.builder(KEY).set("secret", "s3cret").build());
        console = Console.start(datastore, options);
        host = console.uri().getAuthority();
        token = console.uri().getQuery().substring("token=".length());
    }

    @AfterEach
    void stop() {
        console.close();
    }

    private String send(String request, String body, String... headers) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), console.uri().getPort())) {
            socket.getOutputStream()
                    .write((request + " HTTP/1.0\r\nHost: " + host
                                    + "\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: "
                                    + body.length() + "\r\n"
                                    + Stream.of(headers)
                                            .map(header -> header + "\r\n")
                                            .collect(joining()) + "\r\n" + body)
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8).substring("HTTP/1.1 ".length());
        }
    }

    private static String find(String text, String regex) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private String logIn() throws IOException {
        String answer = send("GET /?token=" + token, "");
        assertThat(answer).startsWith("303").contains("HttpOnly", "SameSite");
        return "Cookie: " + find(answer, "Set-Cookie: ([^;]+)");
    }

    private String editForm(String cookie) throws IOException {
        return "version=" + datastore.get(KEY).orElseThrow().version() + "&name0=n&type0=integer&value0=1&csrf="
                + find(send("GET /edit?key=A(1)", "", cookie), "name=\"csrf\" value=\"(\\w+)");
    }

    @Test
    void nothingIsShownWithoutTheToken() throws IOException {
        start(Console.Options.DEFAULTS);
        String cookie = logIn();

        for (String page : PAGES) {
            assertThat(send("GET " + page, "")).as(page).startsWith("401").doesNotContain("s3cret");
            assertThat(send("GET " + page, "", cookie + "0")).as(page).startsWith("401");
            assertThat(send("GET " + page, "", cookie))
                    .as(page)
                    .startsWith("200")
                    .contains("default-src 'none'")
                    .doesNotContain(token);
        }
        assertThat(send("GET /?token=" + token.substring(1), "")).startsWith("401");
        assertThat(send("GET /api/export", "", cookie)).startsWith("401");
        assertThat(send("GET /api/export", "", "Authorization: Bearer " + token))
                .contains("s3cret");
        try (Console other = Console.start(datastore)) {
            assertThat(other.uri().getQuery()).doesNotContain(token);
        }
    }

    @Test
    void otherSitesAreRefused() throws IOException {
        start(Console.Options.DEFAULTS);
        String cookie = logIn();
        String form = editForm(cookie);

        assertThat(send("POST /edit?key=A(1)", form + "0", cookie)).startsWith("403");
        assertThat(send("POST /edit?key=A(1)", form, cookie, "Origin: http://127.0.0.1:1"))
                .startsWith("403");
        assertThat(send("POST /api/delete", "[\"A(1)\"]", "Authorization: Bearer " + token, "Origin: null"))
                .startsWith("403");
        assertThat(datastore.get(KEY).orElseThrow().has("n")).isFalse();
        assertThat(send("POST /edit?key=A(1)", form, cookie, "Origin: http://" + host))
                .startsWith("303");

        host = "localhost.example.org:" + console.uri().getPort();
        assertThat(send("GET /", "", cookie)).startsWith("403");
    }

    @Test
    void readOnlyRefusesEveryForm() throws IOException {
        start(Console.Options.DEFAULTS.withReadOnly(true));
        String cookie = logIn();

        for (String path : List.of("/edit", "/delete", "/revisions", "/indexes/build", "/indexes/drop")) {
            assertThat(send("POST " + path + "?key=A(1)", editForm(cookie), cookie))
                    .startsWith("403")
                    .contains("read-only");
        }
        assertThat(send("GET /entity?key=A(1)", "", cookie)).doesNotContain("/edit", "/delete");
    }

    @Test
    void theApiSaysWhatIsWrongWithARequest() throws IOException {
        start(Console.Options.DEFAULTS);
        String bearer = "Authorization: Bearer " + token;

        assertThat(send("POST /api/delete?dryrun=true", "[\"A(1)\"]", bearer))
                .startsWith("400")
                .contains("no parameter 'dryrun'");
        for (String path : List.of("get", "put", "query", "indexes/build", "indexes/drop")) {
            assertThat(send("POST /api/" + path + "?dryRun=true", "[]", bearer))
                    .startsWith("400")
                    .contains("no parameter 'dryRun'");
        }
        assertThat(send("GET /kind", "", logIn())).startsWith("400");
        for (String parameters : List.of("dryRun", "dryRun=", "dryRun=maybe", "dryRun=null")) {
            assertThat(send("POST /api/delete?" + parameters, "[\"A(1)\"]", bearer))
                    .as(parameters)
                    .startsWith("400");
        }
        for (String path : List.of("get", "put", "delete", "query", "indexes/build", "indexes/drop", "import")) {
            for (String body : List.of("", "null", "{}", "[null]", "[{}]", "[1", "[[]]")) {
                assertThat(send("POST /api/" + path, body, bearer))
                        .as(path + " " + body)
                        .startsWith("400")
                        .contains("{\"error\":");
            }
        }
        assertThat(send("POST /api/get", "[\"A(1)\"]", bearer))
                .endsWith("[{\"key\":[\"A\",1],\"properties\":{\"secret\":\"s3cret\"}}]");
    }

    @Test
    void formsRaiseTheVersionOfAMapper() throws IOException {
        datastore.declare(List.of(
                KindSchema.of("A").withHistory(HistoryLimit.ofRevisions(9)).withNote(MapperRules.VERSION, "v")));
        start(Console.Options.DEFAULTS);
        datastore.put(Entity.builder(KEY).set("v", 0).build());
        String cookie = logIn();

        assertThat(send("POST /edit?key=A(1)", editForm(cookie), cookie)).startsWith("303");
        assertThat(datastore.get(KEY).orElseThrow().properties()).isEqualTo(Map.of("v", 1L, "n", 1L));
        assertThat(send("POST /revisions?key=A(1)", editForm(cookie) + "&number=2", cookie))
                .startsWith("303");
        assertThat(datastore.get(KEY).orElseThrow().properties()).isEqualTo(Map.of("v", 2L));
    }

    @Test
    void aRestoreLeavesThePlaceInACollectionAsItIs() throws IOException {
        datastore.declare(List.of(KindSchema.of("A").withHistory(HistoryLimit.ofRevisions(9))));
        start(Console.Options.DEFAULTS);
        datastore.put(Entity.builder(KEY)
                .set("n", 1)
                .set("$list", 0)
                .set("$class", "Old")
                .build());
        datastore.put(Entity.builder(KEY)
                .set("n", 2)
                .set("$list", 5)
                .set("$class", "New")
                .build());
        String cookie = logIn();

        assertThat(send("POST /revisions?key=A(1)", editForm(cookie) + "&number=2", cookie))
                .startsWith("303");
        assertThat(datastore.get(KEY).orElseThrow().properties())
                .isEqualTo(Map.of("n", 1L, "$list", 5L, "$class", "Old"));

        datastore.declare(List.of(KindSchema.of("A").withNote(MapperRules.DERIVES, "true")));
        assertThat(send("POST /revisions?key=A(1)", editForm(cookie) + "&number=2", cookie))
                .startsWith("400")
                .contains("Only the application");
        assertThat(datastore.get(KEY).orElseThrow().getLong("$list")).isEqualTo(5);
    }

    @Test
    void theConflictsPageShowsWhoWaitsAsText() throws IOException, InterruptedException {
        start(Console.Options.DEFAULTS);
        String cookie = logIn();
        Thread waiter = new Thread(() -> datastore.delete(KEY), "<b>waiter");
        try (Transaction holder = datastore.begin()) {
            holder.lock(KEY, LockRequest.SHARED);
            waiter.start();
            Threads.await(() -> !datastore.locks().waiters().isEmpty());
            assertThat(send("GET /conflicts", "", cookie))
                    .contains(
                            "&lt;b&gt;waiter",
                            "exclusive",
                            "thread " + Thread.currentThread().getName());
        }
        waiter.join();

        assertThat(send("GET /conflicts", "", cookie)).contains("Nobody is waiting", "id=\"waits\"", "A(1)");
    }
}
