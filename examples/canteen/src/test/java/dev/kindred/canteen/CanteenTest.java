package dev.kindred.canteen;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.appengine.api.memcache.MemcacheServiceFactory;
import dev.kindred.appengine.DatastoreExport;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Test;

class CanteenTest {
    private static final String URL = "kindred:mem:canteen";

    private static final Query JOBS = Query.kind("_Cron");

    private final HttpClient client = HttpClient.newHttpClient();
    private URI site;

    private HttpResponse<String> request(String method, String path) throws Exception {
        return client.send(
                HttpRequest.newBuilder(site.resolve(path))
                        .method(method, HttpRequest.BodyPublishers.noBody())
                        .header("X-AppEngine-Cron", "true")
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private void awaitMenu(String line) throws Exception {
        for (Instant end = Instant.now().plusSeconds(120);
                !request("GET", "/").body().contains(line);
                Thread.sleep(20)) {
            assertThat(Instant.now()).as("the wait for " + line).isBefore(end);
        }
    }

    /** The cron job as the application stores it. It is due at the next full minute, which may be any moment. */
    private static Entity job() throws Exception {
        String scratch = URL + "-scratch";
        try (Datastore datastore = Datastore.open(scratch)) {
            Server server = Main.start("src/main/webapp", scratch, 0);
            try {
                while (datastore.count(JOBS) == 0) {
                    Thread.sleep(20);
                }
                return datastore.first(JOBS).orElseThrow();
            } finally {
                server.stop();
            }
        }
    }

    @Test
    void runsOnJettyFromItsExport() throws Exception {
        try (Datastore datastore = Datastore.open(URL)) {
            assertThat(DatastoreExport.load(datastore, Path.of("export")).stored())
                    .isEqualTo(3);
            // The job waits until the test lets it run.
            datastore.put(job().with("due", Instant.now().plusSeconds(3_600)));
            Server server = Main.start("src/main/webapp", URL, 0);
            try {
                site = server.getURI();

                String menu = request("GET", "/").body();
                assertThat(menu)
                        .contains("pie: 0 left, 12 of 12 orders served", "soup: 1 left, 41 of 41 orders served");
                assertThat(MemcacheServiceFactory.getMemcacheService().get("menu"))
                        .isEqualTo(menu);

                assertThat(request("POST", "/?dish=pie").body()).isEqualTo("Sold out.\n");
                assertThat(request("POST", "/?dish=tea").statusCode()).isEqualTo(404);
                assertThat(request("POST", "/?dish=soup").body()).isEqualTo("Ordered.\n");
                awaitMenu("soup: 0 left, 42 of 42 orders served");
                assertThat(datastore.get(Key.of("Dish", "pie")).orElseThrow().getLong("served"))
                        .isEqualTo(12);

                assertThat(request("GET", "/kitchen/restock").statusCode()).isEqualTo(403);
                datastore.put(datastore.first(JOBS).orElseThrow().with("due", Instant.now()));
                awaitMenu("soup: 5 left");
            } finally {
                server.stop();
            }
        }
    }
}
