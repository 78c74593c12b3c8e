package dev.kindred.datastore;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayersTest {
    private static final String ROOT = "dev.kindred.datastore";
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    /** Every package, lowest first. Each may use only those before it, so there is no cycle. */
    private static final List<String> LAYERS = Stream.of(
                    ".internal.bytes",
                    ".internal.collect",
                    ".internal.config",
                    ".internal.tasks",
                    "",
                    ".patterns",
                    ".internal.table",
                    ".internal.sql",
                    ".spi",
                    ".internal.embedded",
                    ".internal.jdbc",
                    ".internal.codec",
                    ".internal.journal",
                    ".internal.spill",
                    ".internal.catalog",
                    ".internal.text",
                    ".internal.index",
                    ".internal.check",
                    ".internal.query",
                    ".internal.cache",
                    ".internal.ids",
                    ".internal.usage",
                    ".internal.lock",
                    ".internal.policy",
                    ".internal.context",
                    ".internal.schema",
                    ".internal.commit",
                    ".internal.transaction",
                    ".internal.maintenance",
                    ".internal.engine",
                    ".internal.backup",
                    ".internal.reporting",
                    ".driver",
                    ".internal.boot")
            .map(ROOT::concat)
            .toList();

    @Test
    void everyPackageIsALayerAndSaysWhatItIsFor() {
        assertThat(MAIN.stream().map(JavaClass::getPackageName).distinct()).containsExactlyInAnyOrderElementsOf(LAYERS);
        assertThat(LAYERS).allMatch(layer -> MAIN.contain(layer + ".package-info"));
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

    @Test
    void noTwoClassesShareAName() {
        // The API's names are promised to users.
        Set<String> exempt = Set.of("", "package-info", "Builder", "Range", "Report");
        assertThat(MAIN.stream().map(JavaClass::getSimpleName).filter(name -> !exempt.contains(name)))
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyTheMaintainersTellTheSortsOfIndexApart() {
        noClasses()
                .that()
                .resideInAPackage("..internal..")
                .and()
                .doNotHaveSimpleName("IndexMaintainer")
                .should()
                .callMethod(Index.class, "unique")
                .check(MAIN);
    }

    @Test
    void onlyThePolicyAsksForStrictMode() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.policy")
                .and()
                .doNotHaveSimpleName("Settings")
                .should()
                .callMethod(Settings.class, "strict")
                .check(MAIN);
    }

    @Test
    void onlyTheSchedulerSchedules() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..internal.tasks")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ScheduledExecutorService.class, ScheduledThreadPoolExecutor.class, Timer.class)
                .check(MAIN);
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
                .resideOutsideOfPackages(
                        "..internal.embedded", "..internal.jdbc", "..internal.sql", "..internal.reporting", "..driver")
                .should()
                // The application's connection is handed through.
                .dependOnClassesThat(resideInAnyPackage("org.h2..", "com.zaxxer..", "java.sql..")
                        .and(not(equivalentTo(java.sql.Connection.class))))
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
