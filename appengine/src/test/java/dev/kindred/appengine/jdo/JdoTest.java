package dev.kindred.appengine.jdo;

import dev.kindred.appengine.AppEngineBridge;
import dev.kindred.appengine.BridgeStores;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs {@link Cookbook}, compiled for Java 17, on the original datanucleus-appengine plugin. */
class JdoTest {
    private static EnhancedClasses classes;

    @BeforeAll
    static void enhance(@TempDir Path directory) throws Exception {
        classes = EnhancedClasses.of("JDO", directory, Cookbook.class, Recipe.class, Ingredient.class);
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    void storesQueriesAndDeletesAnOwnedAggregate(Backend backend) throws Exception {
        try (TestStore store = BridgeStores.create(backend);
                AppEngineBridge bridge = AppEngineBridge.install(store.url(), Map.of("kindred.sync", false))) {
            classes.run(Cookbook.class, bridge.datastore());
        }
    }
}
