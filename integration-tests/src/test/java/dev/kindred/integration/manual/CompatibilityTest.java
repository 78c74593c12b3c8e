package dev.kindred.integration.manual;

import static dev.kindred.integration.manual.Signatures.incompatibilities;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The documented types keep every promise in api.txt. */
class CompatibilityTest {
    private static final Path RECORDED = Path.of("api.txt");

    private static Set<String> current;

    @BeforeAll
    static void readTheApi() throws IOException {
        Set<Path> packages = JavadocTest.apiSources().stream()
                .map(source -> source.getParent().toString().replace('\\', '/'))
                .map(directory -> Path.of(directory.replace("/src/main/java/", "/target/classes/")))
                .map(directory -> directory.toAbsolutePath().normalize())
                .collect(toSet());
        current = Signatures.of(new ClassFileImporter()
                        .withImportOption(
                                file -> packages.contains(Path.of(file.asURI()).getParent()))
                        .importPaths(packages)
                        .stream());
    }

    @Test
    void theApiOnlyGrows() throws IOException {
        if (Boolean.getBoolean("kindred.api.record")) {
            Files.write(RECORDED, current);
        }
        assertThat(incompatibilities(new TreeSet<>(Files.readAllLines(RECORDED)), current))
                .as("Changes that break programs. If they are meant, give the upgrade step in CHANGELOG.md "
                        + "and run this test with -Dkindred.api.record=true.")
                .isEmpty();
    }

    @Test
    void aRemovedMethodBreaksProgramsAndAnAddedOneDoesNot() {
        String method = "datastore.Key: String toWebSafe()";
        assertThat(incompatibilities(current, without(method))).containsExactly("lost " + method);
        assertThat(incompatibilities(without(method), current)).isEmpty();
    }

    @Test
    void aMethodThatEveryStoreMustAddBreaksPrograms() {
        String method = "datastore.spi.StoreProvider: boolean accepts(String) required";
        assertThat(incompatibilities(without(method), current)).containsExactly("new " + method);
    }

    private static Set<String> without(String line) {
        return current.stream().filter(other -> !other.equals(line)).collect(toSet());
    }
}
