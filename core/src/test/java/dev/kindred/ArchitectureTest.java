package dev.kindred;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** The layers that ARCHITECTURE.md describes. */
class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter().importPath("target/classes");

    @Test
    void onlyOnePackageTouchesHibernate() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.kindred.internal.hibernate..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.hibernate..")
                .check(CORE);
    }

    @Test
    void theProviderUsesOnlyTheDatastoresPublicApi() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.kindred.datastore.*..")
                .check(CORE);
    }

    @Test
    void theRulesNeedOnlyTheJdk() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.kindred.internal.ownership", "dev.kindred.internal.rules")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages(
                        "dev.kindred.internal.ownership", "dev.kindred.internal.rules", "java..", "org.jspecify..")
                .check(CORE);
    }

    @Test
    void layersUseOnlyThoseBelow() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .withOptionalLayers(true)
                .layer("model")
                .definedBy("dev.kindred.internal.model")
                .layer("work")
                .definedBy("dev.kindred.internal.work")
                .layer("evolution")
                .definedBy("dev.kindred.internal.evolution")
                .layer("plan")
                .definedBy("dev.kindred.internal.plan..")
                .layer("mapping")
                .definedBy("dev.kindred.internal.hibernate.mapping")
                .layer("persist")
                .definedBy("dev.kindred.internal.hibernate.persist")
                .layer("query")
                .definedBy("dev.kindred.internal.hibernate.query..")
                .layer("boot")
                .definedBy("dev.kindred.internal.hibernate.boot")
                .whereLayer("model")
                .mayNotAccessAnyLayer()
                .whereLayer("work")
                .mayOnlyAccessLayers("model")
                .whereLayer("evolution")
                .mayOnlyAccessLayers("model")
                .whereLayer("plan")
                .mayOnlyAccessLayers("model", "work")
                .whereLayer("mapping")
                .mayOnlyAccessLayers("model")
                .whereLayer("persist")
                .mayOnlyAccessLayers("model", "work", "evolution", "mapping")
                .whereLayer("boot")
                .mayNotBeAccessedByAnyLayer()
                .check(CORE);
    }
}
