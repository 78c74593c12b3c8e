package dev.kindred.appengine.services;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ServiceLayersTest {
    private static final String ROOT = "dev.kindred.appengine.services.internal";

    /** Lowest first. Each may use only those before it. */
    private static final List<String> LAYERS = Stream.of(
                    ".config", ".protocol", ".memcache", ".queue", ".mail", ".users", ".web", "")
            .map(ROOT::concat)
            .toList();

    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.kindred.appengine");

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
