package dev.kindred.datastore;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayersTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.kindred.datastore");

    @Test
    void eachLayerUsesOnlyThoseBelowIt() {
        List<String> layers = Stream.of("codec", "catalog", "text", "index", "check", "query", "cache", "engine")
                .map(name -> "dev.kindred.datastore.internal." + name + "..")
                .toList();
        for (int i = 0; i < layers.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(layers.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(layers.subList(i + 1, layers.size()).toArray(String[]::new))
                    .check(MAIN);
        }
    }

    @Test
    void knowsNothingOfHibernateOrJpa() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.hibernate..", "jakarta..")
                .check(MAIN);
    }

    @Test
    void onlyTheStoresKnowTheirEngines() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..internal.embedded", "..internal.jdbc")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.h2..", "com.zaxxer..", "java.sql..")
                .check(MAIN);
    }

    @Test
    void patternsUseOnlyThePublicApi() {
        classes()
                .that()
                .resideInAPackage("..datastore.patterns")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.kindred.datastore", "..datastore.patterns", "java..", "org.jspecify..", "")
                .check(MAIN);
    }
}
