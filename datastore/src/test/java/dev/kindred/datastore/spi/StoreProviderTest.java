package dev.kindred.datastore.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.embedded.EmbeddedStore;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class StoreProviderTest {
    public static final class Elsewhere implements StoreProvider {
        @Override
        public String urlForms() {
            return "elsewhere:NAME";
        }

        @Override
        public boolean accepts(String url) {
            return url.startsWith("elsewhere:");
        }

        @Override
        public Store open(String url, Settings settings) {
            return EmbeddedStore.inMemory(url);
        }

        @Override
        public boolean exists(String url, Settings settings) {
            return true;
        }
    }

    @Test
    void aProviderOfTheApplicationsIsFound(@TempDir Path jar) throws IOException {
        Path services = Files.createDirectories(jar.resolve("META-INF/services"));
        Files.writeString(services.resolve(StoreProvider.class.getName()), Elsewhere.class.getName());
        Entity note = Entity.builder(Key.of("Note", 1)).build();
        ClassLoader former = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader application =
                new URLClassLoader(new URL[] {jar.toUri().toURL()}, former)) {
            Thread.currentThread().setContextClassLoader(application);
            try (Datastore datastore = Datastore.open("elsewhere:a")) {
                assertThat(datastore.get(datastore.put(note))).contains(note);
            }
            assertThatThrownBy(() -> Datastore.open("nowhere:a"))
                    .hasMessageEndingWith("Use kindred:file:DIR, kindred:mem:NAME or a jdbc: URL or elsewhere:NAME.");
        } finally {
            Thread.currentThread().setContextClassLoader(former);
        }
    }
}
