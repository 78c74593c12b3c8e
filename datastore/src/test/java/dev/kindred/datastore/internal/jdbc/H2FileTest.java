package dev.kindred.datastore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.h2.tools.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2FileTest {
    private static final Entity NOTE =
            Entity.builder(Key.of("Note", 1)).set("n", 1).build();

    @TempDir
    Path directory;

    @Test
    void aUserWithoutAdminRightsCommitsDurably() throws IOException {
        String url = "jdbc:h2:" + directory.resolve("db");
        Datastore.open(url).close();
        Backend.execute(url, "CREATE USER clerk PASSWORD 'limited'; GRANT ALL ON kindred TO clerk");
        try (Datastore datastore = Datastore.open(url + ";USER=clerk;PASSWORD=limited")) {
            datastore.put(NOTE);
            // The file as a crash would leave it.
            Files.copy(directory.resolve("db.mv.db"), directory.resolve("copy.mv.db"));
        }
        try (Datastore copy = Datastore.open("jdbc:h2:" + directory.resolve("copy"))) {
            assertThat(copy.get(NOTE.key())).contains(NOTE);
        }
    }

    @Test
    void anInterruptLeavesTheFileOpenAndTheFlagSet() {
        String url = "jdbc:h2:" + directory.resolve("db") + ";CACHE_SIZE=0";
        try (Datastore datastore = Datastore.open(url)) {
            for (int n = 0; n < 20; n++) {
                Thread.currentThread().interrupt();
                try {
                    datastore.put(NOTE.with("n", n));
                    assertThat(datastore.get(NOTE.key())).contains(NOTE.with("n", n));
                } finally {
                    assertThat(Thread.interrupted()).isTrue();
                }
            }
        }
    }

    @Test
    void aFileBehindAnH2ServerIsRefusedAndMemoryIsNot() {
        assertThat(Jvm.run(Jvm.command(ThroughServer.class, directory)))
                .satisfiesExactly(
                        memory -> assertThat(memory).isEqualTo("1"),
                        file -> assertThat(file).contains("H2 server", "kindred:file:"));
    }

    /** In a JVM of its own, since H2 reads the address to listen on only once. */
    static final class ThroughServer {
        public static void main(String[] arguments) throws SQLException {
            System.setProperty("h2.bindAddress", "127.0.0.1");
            Server server = Server.createTcpServer(
                            "-tcpPort", "0", "-tcpDaemon", "-ifNotExists", "-baseDir", arguments[0])
                    .start();
            for (String name : List.of("mem:db", "./db")) {
                try (Datastore datastore = Datastore.open("jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/" + name)) {
                    datastore.put(NOTE);
                    System.out.println(datastore.count(Query.kind("Note")));
                } catch (StoreException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }
}
