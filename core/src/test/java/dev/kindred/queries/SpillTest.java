package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Queries give the same when their sorts, groups, joins and sets go through temporary files. */
class SpillTest {
    private static final String SORT = "select n.id from Note n order by lower(n.text)";

    @TestFactory
    Stream<DynamicTest> theQueryFilesGiveHibernatesResultsWithTwoRowsInMemory() throws IOException {
        Providers providers = new Providers(Backend.MEMORY, Map.of("kindred.max_rows_in_memory", 2));
        List<Stream<DynamicTest>> files = new ArrayList<>();
        for (String file : List.of("joins", "subqueries", "groups", "types", "fetches", "plans")) {
            files.add(QueryFilesTest.each(file, (hql, unused) -> providers.agree(hql)));
        }
        QueryGenerator generator = new QueryGenerator(Long.getLong("seed", 1));
        files.add(Stream.generate(generator::next)
                .limit(Integer.getInteger("queries", 150))
                .map(hql -> QueryFilesTest.test(hql, () -> providers.agree(hql))));
        return files.stream().flatMap(Function.identity()).onClose(providers::close);
    }

    @Test
    void aStreamGivesEachResultOfAFetchJoinOnceAndInOrder() {
        withNotes(Map.of("kindred.max_rows_in_memory", 5), 40, em -> {
            try (Stream<Object[]> results = em.createQuery(
                            "select n, n.status from Note n join fetch n.replies r where r.posted > 0 order by r.posted, n.posted desc",
                            Object[].class)
                    .getResultStream()) {
                assertThat(results.map(result -> (Notes.Note) result[0]).toList())
                        .allMatch(note -> note.replies.size() == 2)
                        .extracting(note -> note.id)
                        .containsExactlyElementsOf(
                                LongStream.range(0, 40).map(i -> 40 - i).boxed().toList());
            }
        });
    }

    @Test
    void temporaryFilesHaveNoNameAndEndWithTheirQuery(@TempDir Path directory) {
        Assumptions.assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")));
        withNotes(Map.of("kindred.max_rows_in_memory", 5, "kindred.spill_directory", directory.toString()), 40, em -> {
            for (String hql : List.of(
                    SORT,
                    "select n.id from Note n order by n.text",
                    "select n.text from Note n group by n.text",
                    "select n.id from Note n join Note m on lower(m.text) = n.text",
                    "select n.id from Note n where lower(n.text) in (select m.text from Note m)")) {
                try (Stream<Object> results = em.createQuery(hql, Object.class).getResultStream()) {
                    assertThat(results.iterator().next()).isNotNull();
                    assertThat(directory).isEmptyDirectory();
                    assertThat(permissionsOfOpenFiles(directory)).as(hql).containsOnly("rw-------");
                }
                assertThat(permissionsOfOpenFiles(directory)).as(hql).isEmpty();
            }
        });
    }

    private static List<String> permissionsOfOpenFiles(Path directory) {
        List<String> found = new ArrayList<>();
        for (java.io.File descriptor : new java.io.File("/proc/self/fd").listFiles()) {
            try {
                if (Files.readSymbolicLink(descriptor.toPath()).startsWith(directory.toRealPath())) {
                    found.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(descriptor.toPath())));
                }
            } catch (IOException closedMeanwhile) {
                // The listing has its own descriptor among them.
            }
        }
        return found;
    }

    @Test
    void aQueryPastTheBoundOnFilesFailsAndGivesItsPartBack() {
        withNotes(Map.of("kindred.max_rows_in_memory", 5, "kindred.spill_megabytes", 1), 40, em -> {
            assertThatThrownBy(
                            () -> em.createQuery("select n.id from Note n order by repeat(n.text, 10000)", Long.class)
                                    .getResultList())
                    .isInstanceOf(PersistenceException.class)
                    .hasMessageContaining("kindred.spill_megabytes");
            assertThat(em.createQuery(SORT, Long.class).getResultList()).hasSize(40);
        });
    }

    @Test
    void aMissingDirectoryIsNamed(@TempDir Path directory) {
        String missing = directory.resolve("missing").toString();
        withNotes(
                Map.of("kindred.max_rows_in_memory", 5, "kindred.spill_directory", missing),
                10,
                em -> assertThatThrownBy(() -> em.createQuery(SORT, Long.class).getResultList())
                        .isInstanceOf(PersistenceException.class)
                        .hasMessageContaining(missing)
                        .hasMessageContaining("kindred.spill_directory"));
    }

    private static void withNotes(Map<String, ?> settings, int notes, Consumer<EntityManager> work) {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Notes.open(store, settings);
                EntityManager em = factory.createEntityManager()) {
            Notes.fill(factory, 3, notes, 3);
            work.accept(em);
        }
    }
}
