package datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.console.Console;
import dev.kindred.datastore.Backup;
import dev.kindred.datastore.Checker;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Page;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.Transaction;
import dev.kindred.junit.KindredTest;
import frames.Printing;
import java.io.IOException;
import java.io.OutputStream;
import java.net.CookieManager;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

@KindredTest
class NativeTest extends Printing {
    @Test
    void storesAPostAndItsComment() {
        // sample docs/native-api.md: try (Datastore
        assertThat(printed()).singleElement().asString().contains("Post(1)", "Hello");
    }

    @Test
    void declaresIndexes(Datastore datastore) {
        // sample docs/native-api.md: datastore.declare(Index
        assertThat(datastore.indexes()).map(status -> status.index().kind()).contains("Post", "Comment");
    }

    @Test
    void aDeclaredOwnerMustExist(Datastore datastore) {
        // sample docs/native-api.md: datastore.declare(List
        Entity orphan = Entity.builder(Key.of("Post", 1).child("Comment", 1)).build();
        assertThatThrownBy(() -> datastore.put(orphan)).isInstanceOf(ConstraintException.class);
    }

    @Test
    void commitsChecksAndCopies(Datastore datastore) throws IOException {
        Key key = datastore.put(Entity.builder(Key.of("Account", 1)).set("balance", 50).build());
        // sample docs/transactions.md: datastore.runInTransaction
        // sample docs/locks.md: try (Transaction
        // sample docs/stores.md: Checker.Report
        assertThat(report.entities()).isEqualTo(1);
        assertThat(printed()).isEmpty();
        try (Datastore other = Datastore.open("kindred:file:data")) {
            // sample docs/export-format.md: try (OutputStream
            assertThat(other.get(key).orElseThrow().get("balance")).isEqualTo(50L);
        }
    }

    @Test
    void servesTheConsole(Datastore datastore) throws Exception {
        // sample docs/console.md: Console console
        try (console) {
            HttpClient browser = HttpClient.newBuilder()
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .cookieHandler(new CookieManager())
                    .followRedirects(HttpClient.Redirect.NORMAL)
                    .build();
            HttpRequest request = HttpRequest.newBuilder(console.uri()).build();
            assertThat(browser.send(request, HttpResponse.BodyHandlers.discarding()).statusCode()).isEqualTo(200);
        }
    }
}
