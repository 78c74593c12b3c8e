package dev.kindred.blog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.blog.Visitor.Answer;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The blog as a process. */
@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MainTest {
    private static final String READY = "The blog is at ";

    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private Process run(String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(options));
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        started.add(process);
        return process;
    }

    private static Visitor visit(Process blog) throws IOException {
        String first = blog.inputReader(UTF_8).readLine();
        assertThat(first).startsWith(READY + "http://127.0.0.1:");
        return new Visitor(URI.create(first.substring(READY.length())));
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

    /** Changes a new blog, kills it, and finds the changes after a restart. */
    private void assertSurvivesARestart(String... options) throws IOException {
        Process blog = run(options);
        Visitor visitor = visit(blog);
        List<String> samples = visitor.get("/").html().select("h2 a").eachAttr("href");
        assertThat(samples).hasSize(3);
        samples.forEach(sample -> visitor.post(sample + "/delete", ""));
        Answer entry = visitor.submit(visitor.write("Lasting", "kept"), Map.of("text", "Still here", "name", "Reader"));
        blog.destroyForcibly().onExit().join();

        Visitor returning = visit(run(options));
        assertThat(returning.get("/").texts("h2")).containsExactly("Lasting");
        assertThat(returning.get("/?tag=kept").texts("h2")).containsExactly("Lasting");
        assertThat(returning.get(entry.path()).texts(".comment .text")).containsExactly("Still here");
    }

    @Test
    void keepsItsDataInADirectoryThatItHolds() throws Exception {
        assertSurvivesARestart("--port", "0");
        assertThat(directory.resolve("blog-data")).isNotEmptyDirectory();
        assertFails(run("--port", "0"), "blog-data");
    }

    @Test
    void keepsItsDataInOneTableOfMySql() throws Exception {
        try (TestStore store = Backend.MYSQL.create()) {
            assertSurvivesARestart("--port", "0", "--url", store.url());
            stop();
            try (Connection connection = DriverManager.getConnection(store.url());
                    Statement statement = connection.createStatement();
                    ResultSet tables = statement.executeQuery("SHOW FULL TABLES")) {
                assertThat(tables.next()).isTrue();
                assertThat(tables.next()).isFalse();
            }
        }
    }

    @Test
    void explainsAFailedStartInOneLine() throws Exception {
        assertFails(run("--ulr=jdbc:mysql://127.0.0.1/blog?password=secret"), "--ulr");
        assertFails(run("--port", "70000"), "65535");
        assertFails(run("--url", "jdbc:unknown://127.0.0.1/blog?password=secret"), "jdbc:unknown");
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertFails(run("--port", String.valueOf(busy.getLocalPort()), "--url", "kindred:mem:blog"), "--port");
        }
        assertThat(directory).isEmptyDirectory();
    }
}
