package dev.kindred.benchmarks.features;

import dev.kindred.cli.internal.view.Links;
import dev.kindred.console.Console;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Settings;
import java.io.IOException;
import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.util.Locale;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The console's pages, as a browser on the same machine gets them. Only {@link #storage} reads the whole store. */
@SuppressWarnings("NullAway.Init") // JMH runs the set-up
public class ConsolePages extends Posts {
    @Param({"1000", "100000"})
    public int posts;

    private final HttpClient browser = HttpClient.newBuilder()
            .cookieHandler(new CookieManager())
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();
    private Console console;
    private String deepPage;

    @Setup
    public void start() throws IOException, SQLException, InterruptedException {
        open(Settings.DEFAULTS, KIND);
        fill(posts, Posts::post);
        console = Console.start(datastore);
        get(console.uri().toString(), "Post");
        deepPage = Links.to(
                "/kind",
                "name",
                "Post",
                "after",
                String.valueOf(datastore.page(ALL.offset(posts / 2), 1, null).next()));
    }

    private void get(String path, String expected) throws IOException, InterruptedException {
        HttpResponse<String> page = browser.send(
                HttpRequest.newBuilder(console.uri().resolve(path)).build(), HttpResponse.BodyHandlers.ofString());
        if (page.statusCode() != 200 || !page.body().contains(expected)) {
            throw new IllegalStateException("This page lacks \"" + expected + "\": " + page.body());
        }
    }

    @Benchmark
    public void overview() throws IOException, InterruptedException {
        get("/", "/kind?name=Post");
    }

    @Benchmark
    public void deepPage() throws IOException, InterruptedException {
        get(deepPage, "Post " + (posts / 2 + 51));
    }

    @Benchmark
    public void entity() throws IOException, InterruptedException {
        get(Links.to("/entity", Key.of("Post", posts)), "Post " + posts);
    }

    @Benchmark
    public void query() throws IOException, InterruptedException {
        get(Links.to("/query", "gql", "SELECT * FROM Post ORDER BY posted DESC"), "Post " + (posts - 49));
    }

    @Benchmark
    public void storage() throws IOException, InterruptedException {
        get("/storage", String.format(Locale.ROOT, "%,d", posts));
    }

    @TearDown
    @Override
    public void close() throws IOException, SQLException {
        console.close();
        super.close();
    }
}
