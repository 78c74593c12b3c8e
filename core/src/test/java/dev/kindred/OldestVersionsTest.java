package dev.kindred;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.testing.Jvm;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PersistenceException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.Version;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kindred is compiled against the newest libraries, and runs on the oldest that it accepts, which the build copies. */
class OldestVersionsTest {
    @Entity(name = "Post")
    static class Post {
        @Id
        long id = 1;

        @OneToMany(cascade = CascadeType.ALL, orphanRemoval = true)
        List<Comment> comments = new ArrayList<>();
    }

    @Entity(name = "Comment")
    static class Comment {
        @Id
        @GeneratedValue
        Long id;

        String text = "x".repeat(100_000);
    }

    private static List<String> runWith(String libraries, Class<?> main, Object... arguments) {
        List<String> command = Jvm.command(main, arguments);
        int path = command.indexOf("-cp") + 1;
        command.set(path, "target/" + libraries + "/*" + File.pathSeparator + command.get(path));
        return Jvm.run(command);
    }

    @Test
    void everyCallIntoHibernateLinksAndEntitiesAreKept(@TempDir Path directory) {
        assertThat(runWith("oldest", OnOldest.class, directory)).containsExactly("7.4.1.Final", "100");
    }

    static final class OnOldest {
        public static void main(String[] arguments) {
            System.out.println(Version.getVersionString());
            for (JavaClass type : new ClassFileImporter().importPath("target/classes")) {
                type.getAccessesFromSelf().stream()
                        .filter(access -> access.getTargetOwner().getName().startsWith("org.hibernate."))
                        .filter(access -> access.getTarget().resolveMember().isEmpty())
                        .forEach(access -> System.out.println(access.getDescription()));
            }
            try (EntityManagerFactory factory = Kindred.open(
                    "kindred:file:" + arguments[0], Map.of("kindred.sync", false), Post.class, Comment.class)) {
                factory.runInTransaction(em -> em.persist(new Post()));
                // Enough for a checkpoint.
                System.out.println(factory.<Long>callInTransaction(em -> {
                    Post post = em.find(Post.class, 1L);
                    for (int i = 0; i < 100; i++) {
                        post.comments.add(new Comment());
                        em.persist(post.comments.get(i));
                    }
                    return em.createQuery("select count(*) from Comment", Long.class)
                            .getSingleResult();
                }));
            }
        }
    }

    @Test
    void anOlderH2IsRefusedOnOpening() {
        assertThat(runWith("too-old", OnTooOld.class))
                .hasSize(2)
                .allMatch(message -> message.startsWith("Kindred needs H2 2.3 or later, but finds 2.2"));
    }

    @Test
    void aUnitWithoutH2IsRefusedAtBoot() {
        List<String> command = Jvm.command(WithoutH2.class);
        int path = command.indexOf("-cp") + 1;
        command.set(
                path,
                Stream.of(command.get(path).split(File.pathSeparator))
                        .filter(entry ->
                                !Path.of(entry).getFileName().toString().startsWith("h2-"))
                        .collect(Collectors.joining(File.pathSeparator)));
        assertThat(Jvm.run(command)).singleElement().asString().contains("com.h2database:h2", "scope test");
    }

    static final class WithoutH2 {
        public static void main(String[] arguments) {
            try {
                Kindred.open("kindred:mem:none", Post.class, Comment.class).close();
            } catch (PersistenceException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    static final class OnTooOld {
        public static void main(String[] arguments) {
            for (String url : List.of("kindred:mem:old", "jdbc:h2:mem:old")) {
                try {
                    Datastore.open(url).close();
                } catch (RuntimeException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }
}
