package dev.kindred.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayersTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.kindred.cli", "dev.kindred.console");

    /** Every package, lowest first. Each may use only those before it, so there is no cycle. */
    private static final List<String> LAYERS = Stream.of(
                    "cli.internal.gql",
                    "cli.internal.rows",
                    "cli.internal.admin",
                    "cli.internal.view",
                    "console",
                    "cli")
            .map("dev.kindred."::concat)
            .toList();

    @Test
    void everyPackageIsALayerAndUsesOnlyThoseBelowIt() {
        assertThat(MAIN.stream().map(JavaClass::getPackageName).distinct()).containsExactlyInAnyOrderElementsOf(LAYERS);
        for (int i = 0; i < LAYERS.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(LAYERS.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(LAYERS.subList(i + 1, LAYERS.size()).toArray(String[]::new))
                    .check(MAIN);
        }
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(MAIN.stream()
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.isEmpty() && !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }
}
