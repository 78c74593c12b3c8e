package dev.kindred.datastore.spi;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.StoreContract;
import dev.kindred.datastore.testing.TestStore;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Backend.class)
class StoreContractTest extends StoreContract {
    private final Backend backend;

    StoreContractTest(Backend backend) {
        this.backend = backend;
    }

    @Override
    protected TestStore create() {
        return backend.create();
    }
}
