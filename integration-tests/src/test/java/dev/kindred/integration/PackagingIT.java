package dev.kindred.integration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The artifacts as they are installed, in a scratch repository under target. */
class PackagingIT {
    private static final String VERSION = System.getProperty("kindred.version");
    private static final Path REPOSITORY = Path.of(System.getProperty("scratch.repository"));
    private static final Path OUTSIDE = Path.of("src/outside");

    @TempDir
    Path project;

    private static Path installed(String module, String ending) {
        return REPOSITORY.resolve(
                "dev/kindred/kindred-%1$s/%2$s/kindred-%1$s-%2$s%3$s".formatted(module, VERSION, ending));
    }

    @ParameterizedTest
    @CsvSource({
        "annotations, dev.kindred.annotations",
        "datastore, dev.kindred.datastore",
        "core, dev.kindred.core",
        "processor, dev.kindred.processor",
        "junit, dev.kindred.junit",
        "appengine, dev.kindred.appengine",
        "mongodb, dev.kindred.mongodb",
        "appengine-services, dev.kindred.appengine.services",
        "spring-boot-starter, dev.kindred.spring",
        "cli, dev.kindred.cli"
    })
    void eachJarKeepsItsModuleNameAndIsInTheBom(String module, String name) {
        assertThat(ModuleFinder.of(installed(module, ".jar")).findAll())
                .map(found -> found.descriptor().name())
                .containsExactly(name);
        assertThat(installed("bom", ".pom")).content().contains("<artifactId>kindred-" + module + "</artifactId>");
    }

    @ParameterizedTest
    @CsvSource({"-sources.jar, dev/kindred/Kindred.java", "-javadoc.jar, dev/kindred/Kindred.html"})
    @DisabledIfSystemProperty(named = "quick", matches = ".*")
    void hasItsDocumentation(String ending, String entry) throws IOException {
        try (ZipFile jar = new ZipFile("../core/target/kindred-core-" + VERSION + ending)) {
            assertThat(jar.getEntry(entry)).isNotNull();
        }
    }

    static IntStream javaVersions() {
        return IntStream.of(17, 25, Runtime.version().feature()).distinct();
    }

    @ParameterizedTest
    @MethodSource("javaVersions")
    void aProjectOutsideTheCheckoutRunsOnTheClassPathAndAsAModule(int version) throws Exception {
        Optional<Path> jdk = jdk(version);
        assumeTrue(jdk.isPresent(), "No JDK " + version + " lies beside the one that runs the build");
        try (Stream<Path> files = Files.walk(OUTSIDE)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, project.resolve(OUTSIDE.relativize(file)));
            }
        }
        run(
                jdk.get(),
                Path.of(System.getProperty("maven.home"), "bin", OS.WINDOWS.isCurrentOs() ? "mvn.cmd" : "mvn")
                        .toString(),
                "--batch-mode",
                "--quiet",
                "--offline",
                "--lax-checksums",
                "-Daether.offline.protocols=file",
                "--settings=settings.xml",
                "--global-settings=settings.xml",
                "-Ddownloaded=" + Path.of(System.getProperty("downloaded")).toUri(),
                "-Dmaven.repo.local=" + REPOSITORY,
                "-Dkindred.version=" + VERSION,
                "-Dmdep.outputFile=libraries",
                "compile",
                "dependency:build-classpath");
        String libraries = Files.readString(project.resolve("libraries"));
        assertThat(libraries).doesNotContain("junit", "mysql", "postgresql", "lucene", "memcached", "micrometer");
        String java = jdk.get().resolve("bin/java").toString();
        String classPath = "target/classes" + File.pathSeparator + libraries;
        assertThat(run(jdk.get(), java, "-cp", classPath, "shop.Main", "tea", "jam"))
                .contains("Java " + version + ": [1 jam, 1 tea], 2 new");
        assertThat(run(jdk.get(), java, "-p", classPath, "-m", "shop/shop.Main", "oil"))
                .contains("Java " + version + ": [1 jam, 2 oil, 1 tea], 1 new");
        if (version == Runtime.version().feature()) {
            aModuleNeedsOnlyTheDatastore(jdk.get(), libraries);
        }
    }

    private void aModuleNeedsOnlyTheDatastore(Path jdk, String librariesOfCore) throws Exception {
        String libraries = Stream.of(librariesOfCore.split(File.pathSeparator))
                .filter(jar -> Path.of(jar)
                        .getFileName()
                        .toString()
                        .matches("(kindred-datastore|h2|HikariCP|slf4j-api|jackson-core|caffeine|jspecify)-.*"))
                .collect(joining(File.pathSeparator));
        Path notes = project.resolve("notes");
        tool("javac", "-p", libraries, "-d", notes + "/out", notes + "/module-info.java", notes + "/notes/Main.java");
        String modulePath = "notes/out" + File.pathSeparator + libraries;
        String java = jdk.resolve("bin/java").toString();
        assertThat(run(jdk, java, "-p", modulePath, "-m", "notes/notes.Main", "kindred:file:n", "jdbc:h2:./h"))
                .contains("kindred:file:n lacks jam", "jdbc:h2:./h lacks jam")
                .doesNotContain("lacks tea");
    }

    /** Gives what a tool of the JDK printed, if it ends well. */
    static String tool(String name, String... arguments) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(writer, writer, arguments))
                .as(output::toString)
                .isZero();
        return output.toString();
    }

    private static Optional<Path> jdk(int version) throws IOException {
        Path own = Path.of(System.getProperty("java.home"));
        if (version == Runtime.version().feature()) {
            return Optional.of(own);
        }
        try (Stream<Path> neighbours = Files.list(own.getParent())) {
            for (Path home : neighbours.sorted().toList()) {
                if (Files.isExecutable(home.resolve("bin/javac"))
                        && Files.exists(home.resolve("release"))
                        && Files.readString(home.resolve("release")).contains("JAVA_VERSION=\"" + version)) {
                    return Optional.of(home);
                }
            }
        }
        return Optional.empty();
    }

    /** Gives what the command printed, if it ends well. */
    private String run(Path jdk, String... command) throws IOException, InterruptedException {
        Path output = project.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(project.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("MAVEN_"));
        builder.environment().put("JAVA_HOME", jdk.toString());
        builder.environment().put("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
        Process process = builder.start();
        try {
            assertThat(process.waitFor(10, TimeUnit.MINUTES))
                    .as("the process ends")
                    .isTrue();
            assertThat(process.exitValue()).as(Files.readString(output)).isZero();
            return Files.readString(output);
        } finally {
            process.destroyForcibly();
        }
    }
}
