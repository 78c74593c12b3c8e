package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PersistenceException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Queries and bulk statements over more than the heap can hold, in a JVM of their own. The build gives it 64 MB and wide
 * entities. At full length, with many small ones too, it is {@code -Dheap=256 -Dentities=10000000}.
 */
class SmallHeapQueriesTest {
    private static final int HEAP = Integer.getInteger("heap", 64);
    private static final String TEXT = "Lorem ipsum dolor sit amet, consectetur adipiscing. ".repeat(400);

    @Entity(name = "Doc")
    static class Doc {
        @Id
        long id;

        String title;
        int edits;

        @Lob
        String body;
    }

    @Entity(name = "Hit")
    static class Hit {
        @Id
        long id;

        long code;
    }

    @Entity(name = "Folder")
    static class Folder {
        @Id
        long id;

        @OneToMany(mappedBy = "folder", cascade = CascadeType.ALL)
        List<Sheet> sheets = new ArrayList<>();
    }

    @Entity(name = "Sheet")
    static class Sheet {
        @Id
        long id;

        @ManyToOne(fetch = FetchType.LAZY)
        Folder folder;
    }

    @Test
    void queriesSpillAndStatementsAreRefusedOrFit(@TempDir Path directory) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + HEAP + "m",
                        "-XX:+UseSerialGC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Dheap=" + HEAP,
                        "-Dentities=" + Integer.getInteger("entities", 0),
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapQueriesTest.class.getName(),
                        "kindred:file:" + directory)
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    public static void main(String[] arguments) {
        try (EntityManagerFactory factory = Kindred.open(
                arguments[0], Map.of("kindred.sync", false), Doc.class, Hit.class, Folder.class, Sheet.class)) {
            wideEntities(factory, HEAP * 60);
            wideCascade(factory, HEAP * 60);
            if (Integer.getInteger("entities") > 0) {
                cascades(factory, HEAP * 150);
                manyEntities(factory, Integer.getInteger("entities"));
            }
        }
    }

    private static void wideEntities(EntityManagerFactory factory, int count) {
        put(
                factory,
                count,
                50,
                id -> builder("Doc", id)
                        .set("title", "T" + id * 7919 % count)
                        .set("edits", 0)
                        .setUnindexed("body", id + TEXT));
        assertThat(total(factory, "select count(*) from Doc group by title")).isEqualTo(count);
        assertThat(total(factory, "select count(*) from Doc where body like '%amet%' group by title"))
                .isEqualTo(count);
        assertThat(total(factory, "select count(*) from Doc group by body")).isEqualTo(count);
        assertThat(total(factory, "select count(*) from Doc d join Doc e on lower(e.title) = lower(d.title)"))
                .isEqualTo(count);
        assertThat(total(factory, "select count(distinct e.body) from Doc d join Doc e on e.title = d.title"))
                .isEqualTo(count);
        for (String order : List.of("lower(title)", "title", "body")) {
            assertThat(factory.<List<Doc>>callInTransaction(
                            em -> em.createQuery("from Doc order by " + order, Doc.class)
                                    .setFirstResult(count / 2)
                                    .setMaxResults(20)
                                    .getResultList()))
                    .hasSize(20)
                    .isSortedAccordingTo(Comparator.comparing(doc -> order.equals("body") ? doc.body : doc.title));
        }
        changeInParts(factory, "update Doc set edits = edits + 1", count);
        changeInParts(factory, "delete from Doc", count);
    }

    private static void wideCascade(EntityManagerFactory factory, int count) {
        put(factory, 1, 1, id -> builder("Folder", id));
        put(
                factory,
                count,
                50,
                id -> dev.kindred.datastore.Entity.builder(Key.of("Folder", 1).child("Sheet", id))
                        .set("number", id)
                        .setUnindexed("body", TEXT));
        assertThat(execute(factory, "delete from Folder")).isOne();
        assertThat(total(factory, "select count(*) from Sheet")).isZero();
    }

    private static void cascades(EntityManagerFactory factory, int count) {
        Key folder = Key.of("Folder", 1);
        put(factory, 1, 1, id -> builder("Folder", id));
        put(factory, 4 * count, 2_000, id -> dev.kindred.datastore.Entity.builder(folder.child("Sheet", id)));
        assertThatThrownBy(() -> execute(factory, "delete from Folder"))
                .hasStackTraceContaining("several transactions");
        assertThat(total(factory, "select count(*) from Sheet")).isEqualTo(4L * count);
    }

    private static void manyEntities(EntityManagerFactory factory, int count) {
        long pairs = count / 2;
        put(factory, count, 2_000, id -> builder("Hit", id).set("code", id * 7919 % pairs));
        for (String order : List.of("code", "code + 0")) {
            try (EntityManager em = factory.createEntityManager();
                    Stream<Long> codes = em.createQuery("select code from Hit order by " + order, Long.class)
                            .getResultStream()) {
                long[] seen = {0};
                assertThat(codes.allMatch(code -> code == seen[0]++ / 2)).isTrue();
                assertThat(seen[0]).isEqualTo(count);
            }
            System.out.println("sorted by " + order);
        }
        assertThat(total(factory, "select count(*) from Hit group by code having count(*) = 2"))
                .isEqualTo(count);
        System.out.println("grouped");
        assertThat(total(factory, "select count(distinct code) from Hit")).isEqualTo(pairs);
        if (count <= 1_000_000) {
            assertThat(total(factory, "select count(*) from Hit a join Hit b on b.code = a.code"))
                    .isEqualTo(2L * count);
            assertThat(total(factory, "select count(*) from Hit where id in (select code from Hit)"))
                    .isEqualTo(pairs - 1);
        }
        largestThatIsNotRefusedFits(factory, "update Hit set code = code + 1", count);
        largestThatIsNotRefusedFits(factory, "delete from Hit", count);
    }

    /** The whole is refused, with nothing changed, and parts of it work. */
    private static void changeInParts(EntityManagerFactory factory, String statement, int count) {
        int part = largestThatIsNotRefusedFits(factory, statement, count);
        assertThat(execute(factory, statement + " where id > " + part + " and id <= " + 2 * part))
                .isEqualTo(part);
    }

    private static int largestThatIsNotRefusedFits(EntityManagerFactory factory, String statement, int count) {
        Throwable refusal = org.assertj.core.api.Assertions.catchThrowable(() -> execute(factory, statement));
        assertThat(refusal).isInstanceOf(PersistenceException.class).hasMessageContaining("Run it in parts");
        int most = Integer.parseInt(refusal.getMessage().replaceFirst("(?s)\\D*(\\d+).*", "$1")) - 1;
        assertThat(most).isLessThan(count);
        assertThat(execute(factory, statement + " where id <= " + most)).isEqualTo(most);
        System.out.println(statement + " fits for " + most);
        return most;
    }

    private static int execute(EntityManagerFactory factory, String statement) {
        return factory.callInTransaction(em -> em.createQuery(statement).executeUpdate());
    }

    private static long total(EntityManagerFactory factory, String hql) {
        return factory.callInTransaction(em -> {
            try (Stream<Long> counts = em.createQuery(hql, Long.class).getResultStream()) {
                return counts.mapToLong(Long::longValue).sum();
            }
        });
    }

    private static dev.kindred.datastore.Entity.Builder builder(String kind, long id) {
        return dev.kindred.datastore.Entity.builder(Key.of(kind, id));
    }

    private static void put(
            EntityManagerFactory factory,
            int count,
            int batch,
            LongFunction<dev.kindred.datastore.Entity.Builder> make) {
        for (long start = 1; start <= count; start += batch) {
            factory.unwrap(Datastore.class)
                    .putAll(LongStream.rangeClosed(start, Math.min(count, start + batch - 1))
                            .mapToObj(id -> make.apply(id).build())
                            .toList());
        }
    }
}
