package dev.kindred.integration;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No compiler sees the descriptors in src/main/module, so this holds them to the classes beside them. */
class ModuleDescriptorsIT {
    private static final List<String> DESCRIBED = List.of("annotations", "datastore", "core");

    private static ModuleDescriptor descriptor(String module) {
        Path jar = Path.of("..", module, "target", "kindred-" + module + "-" + System.getProperty("kindred.version"));
        return ModuleFinder.of(Path.of(jar + ".jar"))
                .findAll()
                .iterator()
                .next()
                .descriptor();
    }

    private static Set<String> packagesUsedBy(String module) {
        Set<String> used = Pattern.compile("(?m)^ +\\S+ +-> +(\\S+)")
                .matcher(PackagingIT.tool("jdeps", "-verbose:package", "../" + module + "/target/classes"))
                .results()
                .map(use -> use.group(1))
                .collect(toSet());
        assertThat(used).contains("java.util");
        return used;
    }

    @ParameterizedTest
    @ValueSource(strings = {"annotations", "datastore", "core"})
    void exportsTheApiAndNothingElse(String module) {
        ModuleDescriptor descriptor = descriptor(module);
        assertThat(descriptor.exports())
                .filteredOn(exported -> !exported.isQualified())
                .map(Exports::source)
                .containsExactlyInAnyOrderElementsOf(descriptor.packages().stream()
                        .filter(name -> !name.contains(".internal"))
                        .toList());
        assertThat(descriptor.packages())
                .containsAll(descriptor.exports().stream().map(Exports::source).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"datastore", "core"})
    void providesWhatItsServiceFilesName(String module) throws IOException {
        Map<String, List<String>> named = new HashMap<>();
        try (Stream<Path> files = Files.list(Path.of("..", module, "src/main/resources/META-INF/services"))) {
            for (Path file : files.toList()) {
                named.put(file.getFileName().toString(), Files.readAllLines(file));
            }
        }
        Map<String, List<String>> provided = new HashMap<>();
        descriptor(module).provides().forEach(service -> provided.put(service.service(), service.providers()));
        assertThat(provided).isEqualTo(named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"datastore", "core"})
    void requiresThePartsOfTheJdkThatItUses(String module) {
        Set<String> required = descriptor(module).requires().stream()
                .map(ModuleDescriptor.Requires::name)
                .collect(toSet());
        Set<String> used = packagesUsedBy(module);
        assertThat(ModuleFinder.ofSystem().findAll().stream().map(ModuleReference::descriptor))
                .filteredOn(part -> part.packages().stream().anyMatch(used::contains))
                .map(ModuleDescriptor::name)
                .isSubsetOf(required);
    }

    @Test
    void exportsToEachOfKindredsModulesTheInternalsThatItUses() {
        Set<String> closed = new TreeSet<>();
        for (String user : List.of(
                "mongodb",
                "core",
                "processor",
                "junit",
                "appengine",
                "appengine-services",
                "spring-boot-starter",
                "cli")) {
            String name = descriptor(user).name();
            Set<String> used = packagesUsedBy(user);
            for (String module : DESCRIBED) {
                ModuleDescriptor owner = descriptor(module);
                Set<String> hidden = new TreeSet<>(module.equals(user) ? Set.of() : owner.packages());
                owner.exports().stream()
                        .filter(exported ->
                                !exported.isQualified() || exported.targets().contains(name))
                        .forEach(exported -> hidden.remove(exported.source()));
                hidden.stream().filter(used::contains).forEach(inner -> closed.add(inner + " to " + name));
            }
        }
        assertThat(closed).as("missing exports").isEmpty();
    }
}
