package dev.kindred;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
    void theProviderUsesOnlyTheDatastoresPublicApiAndItsTables() {
        noClasses()
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.kindred.datastore.*..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(
                                "..datastore.internal.collect",
                                "..datastore.internal.table",
                                "..datastore.internal.sql",
                                "..datastore.internal.spill")))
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
    void onlyTheAdaptersUseHibernatesInternals() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..hibernate.adapter", "..hibernate.compat")
                .and()
                .haveNameNotMatching(
                        ".*\\.(KindredQuery|QueryHooks|SplitInsert|SqlExecutor|SqlMutations|SqmInternals)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.hibernate..internal..")
                .check(CORE);
    }

    /** Each internal package, with those that it may use. */
    private static final Map<String, String> LAYERS = Map.ofEntries(
            Map.entry("rules", "ownership"),
            Map.entry("ownership", ""),
            Map.entry("ddl", ""),
            Map.entry("model", ""),
            Map.entry("work", "model"),
            Map.entry("evolution", "rules model"),
            Map.entry("plan", "model work"),
            Map.entry("fragment", "model work plan"),
            Map.entry("hibernate.compat", ""),
            Map.entry("hibernate.mapping", "rules ownership model work plan fragment hibernate.compat"),
            Map.entry("hibernate.session", "model work plan fragment evolution hibernate.compat hibernate.mapping"),
            Map.entry(
                    "hibernate.load", "model work plan fragment hibernate.compat hibernate.mapping hibernate.session"),
            Map.entry(
                    "hibernate.write",
                    "model work fragment hibernate.compat hibernate.mapping hibernate.session hibernate.load"),
            Map.entry("hibernate.sql", "model work plan hibernate.mapping hibernate.session hibernate.write"),
            Map.entry(
                    "hibernate.query",
                    "model work plan fragment hibernate.sql hibernate.mapping hibernate.session hibernate.load hibernate.write"),
            Map.entry(
                    "hibernate.adapter",
                    "model hibernate.sql hibernate.mapping hibernate.session hibernate.load hibernate.write hibernate.query"),
            Map.entry(
                    "hibernate.tables",
                    "rules model work ddl hibernate.compat hibernate.mapping hibernate.session hibernate.load hibernate.write"),
            Map.entry(
                    "hibernate.boot",
                    "ownership evolution hibernate.tables hibernate.sql hibernate.compat hibernate.mapping hibernate.session hibernate.write hibernate.query hibernate.adapter"));

    @Test
    void noTwoClassesShareAName() {
        assertThat(CORE.stream()
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.isEmpty() && !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void everyInternalPackageIsALayerAndUsesOnlyThoseBelow() {
        Set<String> strays = new TreeSet<>();
        for (JavaClass type : CORE) {
            String layer = layerOf(type);
            if (layer != null && !type.getSimpleName().equals("package-info")) {
                assertThat(LAYERS).containsKey(layer);
                List<String> allowed = List.of((layer + " " + LAYERS.get(layer)).split(" "));
                type.getDirectDependenciesFromSelf().stream()
                        .map(use -> layerOf(use.getTargetClass()))
                        .filter(used -> used != null && !allowed.contains(used))
                        .forEach(used -> strays.add(type.getSimpleName() + " in " + layer + " uses " + used));
            }
        }
        assertThat(strays).isEmpty();
    }

    private static String layerOf(JavaClass type) {
        Matcher layer = Pattern.compile("dev\\.kindred\\.internal\\.((hibernate\\.)?\\w+).*")
                .matcher(type.getPackageName());
        return layer.matches() ? layer.group(1) : null;
    }
}
