package dev.kindred.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.kindred.benchmarks.subject.Contender;
import dev.kindred.benchmarks.subject.Location;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;

/** An application with 50 entity classes, which notes how long after the start of its JVM its first find returns. */
final class Boot {
    private static final int CLASSES = 50;

    private static final String SOURCE = """
            package boot;

            import jakarta.persistence.ElementCollection;
            import jakarta.persistence.Entity;
            import jakarta.persistence.FetchType;
            import jakarta.persistence.Id;
            import jakarta.persistence.ManyToOne;
            import jakarta.persistence.Version;

            @Entity
            public class Thing%d {
                @Id public long id = 1;
                @Version int version;
                String name = "first";
                java.time.Instant created;
                java.math.BigDecimal amount;
                @ManyToOne(fetch = FetchType.LAZY) public Thing%d other;
                @ElementCollection java.util.Set<String> tags = new java.util.HashSet<>();
            }
            """;

    private Boot() {}

    /** Compiles the classes and their persistence unit into a directory for the class path. */
    static void generate(Path classes) throws IOException {
        Files.createDirectories(classes.resolve("META-INF"));
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
        StringBuilder listed = new StringBuilder();
        for (int i = 0; i < CLASSES; i++) {
            arguments.add(Files.writeString(classes.resolve("Thing" + i + ".java"), SOURCE.formatted(i, i / 2))
                    .toString());
            listed.append("<class>boot.Thing").append(i).append("</class>");
        }
        Files.writeString(classes.resolve("META-INF/persistence.xml"), """
                <persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.2"
                    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
                    xsi:schemaLocation="https://jakarta.ee/xml/ns/persistence https://jakarta.ee/xml/ns/persistence/persistence_3_2.xsd">
                  <persistence-unit name="boot">%s<exclude-unlisted-classes>true</exclude-unlisted-classes></persistence-unit>
                </persistence>
                """.formatted(listed));
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)) != 0) {
            throw new IllegalStateException("The generated entities do not compile.");
        }
    }

    /** Where each run after the first adds its microseconds. The first makes the store. */
    static Path times(Path directory) {
        return directory.resolve("boots");
    }

    /** Takes the contender, the sort of store, and its directory. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Location location = new Location(Location.Kind.valueOf(arguments[1]), Path.of(arguments[2]));
        Path times = times(location.directory());
        boolean first = !Files.exists(times);
        try (EntityManagerFactory factory =
                Contender.valueOf(arguments[0]).factory("boot", location, first, false, Map.of(), pool -> {})) {
            Class<?> type = Class.forName("boot.Thing0");
            if (first) {
                // With a reference, so that the find needs a proxy too.
                Object thing = type.getConstructor().newInstance();
                Object other = type.getConstructor().newInstance();
                type.getField("id").set(other, 2L);
                type.getField("other").set(thing, other);
                factory.runInTransaction(manager -> List.of(other, thing).forEach(manager::persist));
            }
            factory.runInTransaction(manager -> requireNonNull(manager.find(type, 1L)));
            long micros = 1_000 * ManagementFactory.getRuntimeMXBean().getUptime();
            Files.writeString(times, first ? "" : micros + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
    }
}
