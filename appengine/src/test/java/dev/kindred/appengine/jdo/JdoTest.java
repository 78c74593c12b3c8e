package dev.kindred.appengine.jdo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.appengine.AppEngineBridge;
import dev.kindred.appengine.BridgeStores;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.datanucleus.enhancer.DataNucleusEnhancer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs {@link Cookbook} on the original datanucleus-appengine plugin, which knows no Java after 7. */
class JdoTest {
    private static final List<Class<?>> PERSISTENT = List.of(Recipe.class, Ingredient.class);
    private static final int MAJOR_VERSION_OFFSET = 7;
    private static final byte JAVA_7 = 51;

    @TempDir
    static Path classes;

    private static String javaVersion;

    @BeforeAll
    static void enhance() throws Throwable {
        javaVersion = System.setProperty("java.version", "1.7.0");
        copy(Cookbook.class);
        List<String> files = new ArrayList<>();
        for (Class<?> type : PERSISTENT) {
            // These use nothing newer, and recent compilers no longer write Java 7.
            Path file = copy(type);
            byte[] bytes = Files.readAllBytes(file);
            bytes[MAJOR_VERSION_OFFSET] = JAVA_7;
            files.add(Files.write(file, bytes).toString());
        }
        withCopies(loader -> assertThat(new DataNucleusEnhancer("JDO")
                        .setClassLoader(loader)
                        .addFiles(files.toArray(String[]::new))
                        .enhance())
                .isEqualTo(2));
    }

    @AfterAll
    static void restoreVersion() {
        System.setProperty("java.version", javaVersion);
    }

    private static Path copy(Class<?> type) throws IOException {
        Path file = classes.resolve(type.getName().replace('.', '/') + ".class");
        Files.createDirectories(file.getParent());
        try (InputStream in = type.getResourceAsStream(type.getSimpleName() + ".class")) {
            return Files.write(file, in.readAllBytes());
        }
    }

    private static void withCopies(ThrowingConsumer<ClassLoader> work) throws Throwable {
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader = loader()) {
            Thread.currentThread().setContextClassLoader(loader);
            work.accept(loader);
        } finally {
            Thread.currentThread().setContextClassLoader(usual);
        }
    }

    /** Prefers the copies to the classes on the class path. */
    private static URLClassLoader loader() throws IOException {
        return new URLClassLoader(new URL[] {classes.toUri().toURL()}, JdoTest.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                return findLoadedClass(name) == null && findResource(name.replace('.', '/') + ".class") != null
                        ? findClass(name)
                        : super.loadClass(name, resolve);
            }

            @Override
            public URL getResource(String name) {
                return findResource(name) != null ? findResource(name) : super.getResource(name);
            }
        };
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    @SuppressWarnings("unchecked")
    void storesQueriesAndDeletesAnOwnedAggregate(Backend backend) throws Throwable {
        try (TestStore store = BridgeStores.create(backend);
                AppEngineBridge bridge = AppEngineBridge.install(store.url(), Map.of("kindred.sync", false))) {
            withCopies(loader -> ((Consumer<Datastore>) loader.loadClass(Cookbook.class.getName())
                            .getConstructor()
                            .newInstance())
                    .accept(bridge.datastore()));
        }
    }
}
