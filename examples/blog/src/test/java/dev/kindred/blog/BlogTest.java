package dev.kindred.blog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.blog.Visitor.Answer;
import dev.kindred.blog.domain.Entries;
import dev.kindred.blog.web.BlogServer;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import jakarta.persistence.EntityManagerFactory;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The blog's pages and forms. The tests on one store share a server, and each writes entries of its own. */
@ParameterizedClass
@EnumSource(names = {"FILE", "MYSQL"})
class BlogTest {
    private static final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private static BlogServer server;
    private static Visitor visitor;

    @Parameter
    Backend backend;

    @BeforeParameterizedClassInvocation
    static void start(Backend backend) {
        TestStore store = backend.create();
        opened.push(store);
        EntityManagerFactory factory = Kindred.open(store.url());
        opened.push(factory);
        Entries entries = new Entries(factory);
        entries.createBlog(List.of());
        server = new BlogServer(entries, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        opened.push(server);
        visitor = new Visitor(server.uri());
    }

    @AfterParameterizedClassInvocation
    static void stop() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    @Test
    void writesEditsAndDeletesAnEntry() {
        Answer entry = visitor.submit(
                visitor.get("/entries/new"),
                Map.of(
                        "title",
                        "Grüße 🌍",
                        "body",
                        "One\r\n\r\n  Two",
                        "tags",
                        "First, c++ ,first,",
                        "name",
                        "Author",
                        "website",
                        "https://example.org/"));
        assertThat(entry.texts("h1")).containsExactly("Grüße 🌍");
        assertThat(entry.texts(".text")).containsExactly("One\n\n  Two");
        assertThat(entry.texts(".tags a")).containsExactly("first", "c++");
        assertThat(entry.html().select(".meta a").eachAttr("href"))
                .containsExactly("/?author=Author", "https://example.org/");
        assertThat(visitor.get("/").texts("h2")).startsWith("Grüße 🌍");
        assertThat(visitor.get("/?author=Author").texts("h2")).containsExactly("Grüße 🌍");
        assertThat(visitor.get("/?tag=C%2B%2B").texts("h2")).containsExactly("Grüße 🌍");

        Answer edited =
                visitor.submit(visitor.get(entry.path() + "/edit"), Map.of("title", "Edited", "tags", "second"));
        assertThat(edited.texts("h1, .text, .tags a")).containsExactly("Edited", "One\n\n  Two", "second");
        assertThat(visitor.get("/?tag=first").texts("h2")).isEmpty();
        assertThat(visitor.get("/?tag=second").texts("h2")).containsExactly("Edited");

        assertThat(visitor.submit(edited, Map.of("text", "Good", "name", "Reader"))
                        .texts(".comment .text"))
                .containsExactly("Good");
        assertThat(visitor.post(entry.path() + "/delete", "").texts("h2")).doesNotContain("Edited");
        assertThat(visitor.get(entry.path()).status()).isEqualTo(404);
        assertThat(visitor.get("/?tag=second").texts("h2")).isEmpty();
    }

    @Test
    void pagesWithoutGapOrRepeat() {
        List<String> titles = new ArrayList<>();
        for (int i = 0; i < 23; i++) {
            titles.add(0, "Paged " + i);
            visitor.write("Paged " + i, "a&b #1");
        }
        String tag = visitor.get("/").html().expectFirst(".tags a").attr("href");
        assertThat(visitor.pages(tag, "h2"))
                .containsExactly(titles.subList(0, 10), titles.subList(10, 20), titles.subList(20, 23));
        assertThat(visitor.pages("/", "h2").stream().flatMap(List::stream)).startsWith(titles.toArray(String[]::new));

        String second = visitor.get(tag).html().expectFirst("a[rel=next]").attr("href");
        visitor.write("Newer", "a&b #1");
        assertThat(visitor.get(second).texts("h2")).isEqualTo(titles.subList(10, 20));
    }

    @Test
    void keepsEveryConcurrentComment() {
        Answer entry = visitor.write("Popular", "");
        Answer editor = visitor.get(entry.path() + "/edit");
        AtomicInteger sent = new AtomicInteger();
        Threads.run(32, () -> {
            for (int i = 0; i < 2; i++) {
                Map<String, String> comment = Map.of("text", "No. " + sent.getAndIncrement(), "name", "Reader");
                assertThat(visitor.post(entry.path() + "/comments", comment).status())
                        .isEqualTo(200);
            }
        });
        // Comments do not make an open form stale.
        assertThat(visitor.submit(editor, Map.of("title", "Very popular")).status())
                .isEqualTo(200);
        assertThat(visitor.pages(entry.path(), ".comment .text").stream().flatMap(List::stream))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 64).mapToObj(i -> "No. " + i).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"title", "body", "tags", "name"})
    void refusesAStaleFormAndKeepsItsText(String changedField) {
        Answer entry = visitor.write("Contested", "old");
        Answer editor = visitor.get(entry.path() + "/edit");
        visitor.submit(editor, Map.of(changedField, "theirs"));

        Answer refused = visitor.submit(editor, Map.of("body", "\nMine"));
        assertThat(refused.status()).isEqualTo(409);
        assertThat(refused.value("body")).isEqualTo("\nMine");
        assertThat(refused.html().select("article").text()).contains("theirs");
        assertThat(visitor.get(entry.path()).html().text()).contains("theirs").doesNotContain("Mine");
        assertThat(visitor.submit(refused, Map.of()).texts(".text")).containsExactly("\nMine");
    }

    @Test
    void savesOneOfSeveralEditsMadeAtOnce() {
        Answer editor = visitor.get(visitor.write("Raced", "").path() + "/edit");
        List<Integer> statuses = Collections.synchronizedList(new ArrayList<>());
        Threads.run(
                4,
                () -> statuses.add(
                        visitor.submit(editor, Map.of("body", UUID.randomUUID().toString()))
                                .status()));
        assertThat(statuses).containsExactlyInAnyOrder(200, 409, 409, 409);
    }

    @Test
    void keepsTheTextOfAnEditToADeletedEntry() {
        Answer entry = visitor.write("Doomed", "");
        Answer editor = visitor.get(entry.path() + "/edit");
        visitor.post(entry.path() + "/delete", "");
        Answer refused = visitor.submit(editor, Map.of("body", "Mine"));
        assertThat(refused.status()).isEqualTo(404);
        assertThat(visitor.submit(refused, Map.of()).texts("h1, .text")).containsExactly("Doomed", "Mine");
        assertThat(visitor.submit(entry, Map.of("text", "Late", "name", "Reader"))
                        .status())
                .isEqualTo(404);
    }

    @Test
    void showsMarkupAsText() {
        String markup = "\"'></textarea><b id=x>&amp;";
        Answer entry = visitor.post(
                "/entries",
                Map.of(
                        "title",
                        markup,
                        "body",
                        markup,
                        "tags",
                        markup,
                        "name",
                        markup,
                        "website",
                        "http://example.org/\"><b/id=x>"));
        Answer commented = visitor.submit(entry, Map.of("text", markup, "name", markup));
        Answer editor = visitor.get(entry.path() + "/edit");
        Answer tagged = visitor.get(entry.html().expectFirst(".tags a").attr("href"));
        assertThat(commented.texts("h1, .text, .tags a, bdi")).hasSize(6).containsOnly(markup);
        assertThat(Stream.of("title", "body", "tags", "name").map(editor::value))
                .containsOnly(markup);
        assertThat(tagged.texts("h2, .excerpt")).containsExactly(markup, markup);
        assertThat(List.of(commented, editor, tagged))
                .allMatch(page -> page.html().select("b").isEmpty());
    }

    @Test
    void refusesBadInputAndKeepsWhatWasTyped() {
        Answer blank = visitor.get("/entries/new");
        for (Map.Entry<String, String> bad : List.of(
                Map.entry("title", ""),
                Map.entry("title", "x".repeat(201)),
                Map.entry("body", "x".repeat(50_001)),
                Map.entry("name", "x".repeat(81)),
                Map.entry("tags", "a,b,c,d,e,f,g,h,i,j,k"),
                Map.entry("tags", "x".repeat(31)),
                Map.entry("website", "javascript:alert(1)"))) {
            Map<String, String> typed = new HashMap<>(Map.of("title", "Refused", "body", "Kept", "name", "Refused"));
            typed.put(bad.getKey(), bad.getValue());
            Answer answer = visitor.submit(blank, typed);
            assertThat(answer.status()).isEqualTo(400);
            assertThat(answer.html().select("label:has(.problem) [name]").eachAttr("name"))
                    .containsExactly(bad.getKey());
            typed.forEach((field, value) -> assertThat(answer.value(field)).isEqualTo(value));
        }
        assertThat(visitor.get("/?author=Refused").texts("h2")).isEmpty();

        Answer longest =
                visitor.submit(blank, Map.of("title", "語".repeat(200), "body", "語".repeat(50_000), "name", "Writer"));
        assertThat(longest.texts(".text")).containsExactly("語".repeat(50_000));
        Answer comment = visitor.submit(longest, Map.of("text", "Unsigned"));
        assertThat(comment.status()).isEqualTo(400);
        assertThat(comment.value("text")).isEqualTo("Unsigned");
        assertThat(comment.texts(".comment")).isEmpty();
        assertThat(visitor.post("/entries", "title=%zz&body=%&name").status()).isEqualTo(400);
        assertError(visitor.post(longest.path() + "/edit", "version=x"), 400);
    }

    @Test
    void answersWrongAddressesWithAPage() throws IOException {
        assertThat(statusLine("HEAD /entries/99999 HTTP/1.1\r\nHost: localhost"))
                .contains("404");
        for (String path : List.of(
                "/nowhere",
                "/entries/0",
                "/entries/-1",
                "/entries/x/edit",
                "/entries/99999",
                "/entries/" + "9".repeat(30))) {
            assertError(visitor.get(path), 404);
        }
        assertError(visitor.post("/entries/99999/delete", ""), 404);
        assertError(visitor.get("/?after=garbled"), 400);
        assertError(visitor.get("/?tag=a&after=%00"), 400);
        assertError(visitor.get(visitor.write("Plain", "").path() + "?after=garbled"), 400);
    }

    @Test
    void refusesPostsFromOtherSites() throws IOException {
        Answer entry = visitor.write("Guarded", "");
        String delete = entry.path() + "/delete";
        assertError(visitor.post(delete, "", "Sec-Fetch-Site", "cross-site"), 403);
        assertError(visitor.post(delete, "", "Sec-Fetch-Site", "same-site"), 403);
        assertError(visitor.post(delete, "", "Origin", "https://example.org"), 403);
        assertError(visitor.post(delete, "", "Origin", "null"), 403);
        assertThat(statusLine("POST " + delete + " HTTP/1.1\r\nHost: example.org\r\nSec-Fetch-Site: same-origin"))
                .contains("403");
        assertThat(visitor.get(entry.path()).status()).isEqualTo(200);
        assertThat(visitor.post(delete, "", "Origin", "http://" + server.uri().getAuthority())
                        .status())
                .isEqualTo(200);
    }

    @Test
    void refusesRequestsThatNoFormSends() {
        assertError(visitor.post("/entries", "", "Content-Type", "multipart/form-data"), 415);
        assertError(
                visitor.post("/entries", "", "Content-Type", "application/x-www-form-urlencoded; charset=none"), 415);
        assertError(visitor.post("/entries", "body=" + "x".repeat(1_000_000)), 413);
    }

    private static String statusLine(String request) throws IOException {
        try (Socket socket = new Socket(server.uri().getHost(), server.uri().getPort())) {
            socket.getOutputStream().write((request + "\r\n\r\n").getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }

    private static void assertError(Answer answer, int status) {
        assertThat(answer.status()).as(answer.path()).isEqualTo(status);
        assertThat(answer.texts(".label")).containsExactly("Error " + status);
    }
}
