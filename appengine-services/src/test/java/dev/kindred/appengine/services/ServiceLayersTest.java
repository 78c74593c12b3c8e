package dev.kindred.appengine.services;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ServiceLayersTest {
    private static final String BRIDGE = "dev.kindred.appengine";
    private static final String ROOT = BRIDGE + ".services.internal";

    /** Lowest first, from the bridge's two packages on. Each may use only those before it. */
    private static final List<String> LAYERS = Stream.concat(
                    Stream.of(BRIDGE + ".internal", BRIDGE),
                    Stream.of(".config", ".protocol", ".memcache", ".queue", ".mail", ".users", ".web", "")
                            .map(ROOT::concat))
            .toList();

    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(BRIDGE);

    @Test
    void everyPackageIsALayer() {
        assertThat(MAIN.stream().map(JavaClass::getPackageName).distinct()).containsExactlyInAnyOrderElementsOf(LAYERS);
    }

    @Test
    void eachLayerUsesOnlyThoseBelowIt() {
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
}
