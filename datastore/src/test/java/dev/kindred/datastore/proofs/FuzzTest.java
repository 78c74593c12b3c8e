package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.Jazzer;
import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.internal.codec.UsualProperties;
import dev.kindred.datastore.internal.embedded.LogBytes;
import dev.kindred.datastore.internal.query.ForgedCursors;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jazzer feeds our decoders. It runs in a JVM of its own, since its agent would slow every later test. */
class FuzzTest {
    private static final Key KEY = Key.of("Post", "name").child("Comment", 7);

    @TempDir
    Path directory;

    /** The first byte chooses the decoder. */
    public static final class Target {
        private static final Datastore DATASTORE = Datastore.open("kindred:mem:fuzz");
        private static final List<Query> QUERIES = List.of(
                Query.kind("Comment"),
                Query.anyKind().under(KEY.root()),
                Query.kind("Comment").orderBy(Sort.desc("a")),
                Query.kind("Comment").under(KEY.root()).orderBy(Sort.asc("a"), Sort.desc("b")),
                Query.kind("Comment").where(Filter.in("a", List.of(1, 2))).where(Filter.eq("b", "x")),
                Query.kind("Comment").project("a", "b").distinct().orderBy(Sort.asc("a"), Sort.asc("b")));

        static {
            DATASTORE.declare(Index.of("Comment", Sort.asc("a"), Sort.desc("b")).byAncestor());
            for (int id = 1; id <= 4; id++) {
                DATASTORE.put(Entity.builder(KEY.withId(id))
                        .set("a", List.of(id, 2))
                        .set("b", id < 3 ? "x" : "y".repeat(200))
                        .build());
            }
        }

        public static void fuzzerTestOneInput(byte[] input) {
            if (input.length == 0) {
                return;
            }
            byte[] bytes = Arrays.copyOfRange(input, 1, input.length);
            String text = Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
            Query query = QUERIES.get((input[0] & 0xFF) / 8 % QUERIES.size());
            try {
                switch (input[0] & 7) {
                    case 0, 1 -> {
                        Entity entity = Bodies.decode(
                                KEY, bytes, List.of(), id -> "p" + id % 4, new UsualProperties(), name -> true);
                        entity.properties()
                                .keySet()
                                .forEach(name ->
                                        PropertyValues.indexed(entity, name).forEach(OrderedValues::encode));
                    }
                    case 2 -> KeyPaths.decode("", bytes, 0);
                    case 3 -> Key.fromWebSafe(text);
                    case 4 -> LogBytes.decode(bytes);
                    case 5 -> DATASTORE.list(query.startAt(Cursor.parse(text)));
                    case 6 -> DATASTORE.list(query.startAt(ForgedCursors.of(DATASTORE, query, bytes)));
                    default -> DATASTORE.list(query.endAt(ForgedCursors.of(DATASTORE, query, bytes)));
                }
            } catch (IllegalArgumentException | DatastoreException e) {
                // The JDK throws IllegalArgumentException too, as for a bad array range.
                if (!e.getStackTrace()[0].getClassName().startsWith("dev.kindred.")) {
                    throw e;
                }
            }
        }
    }

    private void seed(int choice, byte[] bytes) throws IOException {
        byte[] input = ByteArrays.concat(new byte[] {(byte) choice}, bytes);
        Files.write(directory.resolve("seed" + Arrays.hashCode(input)), input);
    }

    @Test
    void onlyOurOwnExceptionsComeOut() throws IOException {
        for (Object value : Samples.VALUES) {
            seed(
                    0,
                    Bodies.encode(
                                    Bodies.payload(
                                            Entity.builder(KEY).set("p", value).build(), name -> 0),
                                    1)
                            .head());
        }
        seed(2, KeyPaths.encode(KEY));
        seed(3, Base64.getUrlDecoder().decode(KEY.inNamespace("n").toWebSafe()));
        seed(4, LogBytes.sample());
        for (int i = 0; i < Target.QUERIES.size(); i++) {
            byte[] cursor = Base64.getUrlDecoder()
                    .decode(Target.DATASTORE
                            .page(Target.QUERIES.get(i), 1, null)
                            .next()
                            .toString());
            seed(8 * i + 5, cursor);
            seed(8 * i + 6, Arrays.copyOfRange(cursor, 8, cursor.length));
            seed(8 * i + 7, Arrays.copyOfRange(cursor, 8, cursor.length));
        }
        List<String> command = Jvm.command(
                Jazzer.class,
                "--target_class=" + Target.class.getName(),
                "--instrumentation_includes=dev.kindred.**",
                "--reproducer_path=" + directory,
                "-artifact_prefix=" + Path.of("target").toAbsolutePath() + "/",
                "-seed=1",
                "-timeout=60",
                "-runs=" + Proofs.size(20_000, 500_000),
                directory);
        Jvm.run(command);
        try (Stream<Path> corpus = Files.list(directory)) {
            assertThat(corpus)
                    .as("inputs that reached new code")
                    .anyMatch(file -> !file.getFileName().toString().startsWith("seed"));
        }
    }
}
