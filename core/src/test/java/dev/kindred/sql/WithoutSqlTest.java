package dev.kindred.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Jvm;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A unit that uses no SQL does not pay for the engine. A JVM of its own shows which classes it loads. */
class WithoutSqlTest {
    private static final String FIRST_STATEMENT = "first statement";
    private static final Pattern OF_SQL = Pattern.compile(
            "dev\\.kindred\\.(datastore\\.internal|internal\\.hibernate)\\.sql\\..*|org\\.h2\\.(command|expression|jdbc|table)\\..*");

    @Entity(name = "Note")
    static class Note {
        @Id
        long id;

        String text;
    }

    public static void main(String[] arguments) {
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:notes", Map.of(), Note.class)) {
            factory.runInTransaction(em -> {
                em.persist(new Note());
                em.createQuery("from Note where text is null").getSingleResult();
                System.out.println(FIRST_STATEMENT);
                em.createNativeQuery("select text from Note").getSingleResult();
            });
        }
    }

    @Test
    void theEngineIsLoadedByTheFirstStatement() {
        List<String> command = new ArrayList<>(Jvm.command(WithoutSqlTest.class));
        command.add(1, "-Xlog:class+load:stdout:none");
        List<String> lines = Jvm.run(command);
        int first = lines.indexOf(FIRST_STATEMENT);

        // The setting's type, and a type in a signature.
        assertThat(classesOfSql(lines.subList(0, first))).isSubsetOf("SqlMode", "SqlEngine");
        assertThat(classesOfSql(lines.subList(first, lines.size()))).hasSizeGreaterThan(100);
    }

    private static List<String> classesOfSql(List<String> lines) {
        return lines.stream()
                .map(line -> line.split(" ", 2)[0])
                .filter(OF_SQL.asMatchPredicate())
                .map(name -> name.substring(name.lastIndexOf('.') + 1))
                .toList();
    }
}
