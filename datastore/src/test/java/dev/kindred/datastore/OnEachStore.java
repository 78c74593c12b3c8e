package dev.kindred.datastore;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a class's tests on each back end, each test with a new datastore. */
@ParameterizedClass
@EnumSource(Backend.class)
abstract class OnEachStore {
    @Parameter
    Backend backend;

    TestStore store;
    Datastore datastore;

    Settings settings() {
        return TestStore.SETTINGS;
    }

    @BeforeEach
    void open() {
        store = backend.create();
        datastore = Datastore.open(store.url(), settings());
    }

    void reopen(Settings settings) {
        datastore.close();
        datastore = Datastore.open(store.url(), settings);
    }

    @AfterEach
    void close() {
        if (datastore != null) {
            datastore.close();
            store.close();
        }
    }

    /** An entity from its key, then each property's name and value. */
    static Entity entity(Key key, Object... properties) {
        Entity.Builder builder = Entity.builder(key);
        for (int i = 0; i < properties.length; i += 2) {
            builder.set((String) properties[i], properties[i + 1]);
        }
        return builder.build();
    }

    List<Key> keys(Query query) {
        return datastore.list(query).stream().map(Entity::key).toList();
    }

    /** The names in the results' keys, run together. */
    String names(Query query) {
        return keys(query).stream().map(Key::name).collect(joining());
    }
}
