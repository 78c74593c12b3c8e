package dev.kindred.blog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.blog.Visitor.Answer;
import dev.kindred.blog.web.Show;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The blog as a process. */
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MainTest {
    private static final boolean LONG = Boolean.getBoolean("kindred.test.long");
    private static final int CLIENTS = 32;

    /** The two lines of the warning that memcached took over half a second, as it may on a busy machine. */
    private static final Predicate<String> SLOW_MEMCACHED = Pattern.compile(
                    "CacheLeases rest$|works again: (memcached does not answer|some writer could not reach memcached)")
            .asPredicate();

    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private Process run(Object... options) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Jvm.command(Main.class, options))
                .directory(directory.toFile())
                .redirectErrorStream(true);
        builder.environment().remove("BLOG_STORE");
        Process process = builder.start();
        started.add(process);
        return process;
    }

    private static URI address(Process blog, String of) throws IOException {
        String line = blog.inputReader(UTF_8)
                .lines()
                .filter(SLOW_MEMCACHED.negate())
                .findFirst()
                .orElse("");
        assertThat(line).startsWith("The " + of + " is at http://127.0.0.1:");
        return URI.create(line.substring(line.indexOf("http:")));
    }

    private static void assertFails(Process blog, String cause) throws InterruptedException {
        assertThat(blog.inputReader(UTF_8).lines())
                .singleElement()
                .asString()
                .startsWith("blog: ")
                .contains(cause)
                .doesNotContain("secret", "Exception");
        assertThat(blog.waitFor()).isNotZero();
    }

    /** Has all clients comment on one entry at once, through the servers in turn, and finds each comment once. */
    private static void flood(List<URI> servers) {
        String entry =
                new Visitor(servers.get(0)).signUp("ada").write("Popular", "").path();
        // The short run has clients share accounts, which is the harder case, and spares the hashing.
        for (int accounts : LONG ? List.of(CLIENTS, 1) : List.of(4)) {
            List<Visitor> users = IntStream.range(0, accounts)
                    .mapToObj(i -> new Visitor(servers.get(0)).signUp("user" + i + "of" + accounts))
                    .toList();
            Visitor reader = new Visitor(servers.get(servers.size() - 1));
            List<String> sent = Collections.synchronizedList(comments(reader, entry));
            int each = LONG ? 10 : 2;
            AtomicInteger clients = new AtomicInteger();
            long start = System.nanoTime();
            Threads.run(CLIENTS, () -> {
                int client = clients.getAndIncrement();
                for (int i = 0; i < each; i++) {
                    String text = UUID.randomUUID().toString();
                    Answer answer = users.get(client % accounts)
                            .at(servers.get((client + i) % servers.size()))
                            .comment(entry, text);
                    assertThat(answer.status()).isEqualTo(200);
                    sent.add(text);
                }
            });
            System.out.printf(
                    "%d processes, %d accounts: %d comments in %.1f s%n",
                    servers.size(), accounts, CLIENTS * each, (System.nanoTime() - start) / 1e9);
            assertThat(reader.get("/").texts(".count")).containsExactly(Show.count(sent.size(), "comment"));
            assertThat(comments(reader, entry)).containsExactlyInAnyOrderElementsOf(sent);
        }
    }

    private static List<String> comments(Visitor reader, String entry) {
        return reader.pages(entry, ".comment .text").stream()
                .flatMap(List::stream)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    @Test
    void takesAFloodOfCommentsOnTheEmbeddedStoreAndKeepsThemWhenKilled() throws Exception {
        Process blog = run("--port", 0);
        URI first = address(blog, "blog");
        flood(List.of(first));
        Visitor bob = new Visitor(first).signUp("bob");
        List<String> comments = comments(bob, "/entries/1");
        assertFails(run("--port", 0), "blog-data");
        assertQuiet(blog);
        blog.destroyForcibly().onExit().join();

        Process again = run("--port", 0, "--console", "--title", "Notes");
        Visitor returning = bob.at(address(again, "blog"));
        assertThat(returning.get("/").texts(".brand, .user, h2")).containsExactly("Notes", "bob", "Popular");
        assertThat(comments(returning, "/entries/1")).isEqualTo(comments);
        URI console = address(again, "console");
        assertThat(new Visitor(console).get(console.toString()).text()).contains("Comment", "SignIn");
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, false", "MYSQL, true", "POSTGRESQL, false", "MONGODB, false"})
    void twoProcessesOnOneDatabaseAgree(Backend backend, boolean cached) throws Exception {
        String memcached = System.getenv("KINDRED_TEST_MEMCACHED");
        Assumptions.assumeTrue(!cached || memcached != null, "KINDRED_TEST_MEMCACHED is not set");
        try (TestStore store = backend.create()) {
            Object[] options = Stream.of("--port", 0, "--url", store.url(), "--memcached", memcached)
                    .limit(cached ? 6 : 4)
                    .toArray();
            List<Process> blogs = List.of(run(options), run(options));
            List<URI> servers = List.of(address(blogs.get(0), "blog"), address(blogs.get(1), "blog"));
            if (LONG || !cached) {
                flood(servers);
            }
            FormsTest.clickTwice(servers);
            Visitor here = new Visitor(servers.get(0)).signUp("bob");
            Visitor there = here.at(servers.get(1));
            for (String title : List.of("One", "Two", "Three")) {
                here.write(title, "tea");
                assertThat(there.get("/").texts("h2")).startsWith(title);
                assertThat(there.get("/?tag=tea").texts("h2")).startsWith(title);
            }
            there.post("/sign-out");
            assertThat(here.write("Four", "").status()).isEqualTo(401);
            for (Process blog : blogs) {
                assertQuiet(blog);
            }
            stop();
        }
    }

    /** It has logged no warning. */
    private static void assertQuiet(Process blog) throws IOException {
        BufferedReader output = blog.inputReader(UTF_8);
        StringBuilder logged = new StringBuilder();
        while (output.ready()) {
            logged.append((char) output.read());
        }
        assertThat(logged.toString().lines().filter(SLOW_MEMCACHED.negate())).isEmpty();
    }

    @Test
    void explainsAFailedStartInOneLine() throws Exception {
        assertFails(run("--ulr=jdbc:unknown:blog?password=secret"), "--ulr");
        assertFails(run("--port", 70_000), "65535");
        assertFails(run("--public-url", "blog.example/path"), "--public-url");
        assertFails(run("--url", "jdbc:unknown:blog?password=secret"), "jdbc:unknown");
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertFails(run("--port", busy.getLocalPort(), "--url", "kindred:mem:blog"), "--port");
        }
        assertThat(directory).isEmptyDirectory();
    }
}
