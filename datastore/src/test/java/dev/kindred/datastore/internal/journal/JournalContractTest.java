package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.StoreContract;
import dev.kindred.datastore.testing.TestStore;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A journaled store is a store. */
@ParameterizedClass
@EnumSource(names = {"H2", "MYSQL", "POSTGRESQL"})
class JournalContractTest extends StoreContract {
    private final Backend backend;

    JournalContractTest(Backend backend) {
        this.backend = backend;
    }

    @Override
    protected TestStore create() {
        return backend.create();
    }

    @Override
    protected Store open(TestStore at) {
        return JournalSwitch.over(
                at.openRaw(), TestStore.SETTINGS.withJournal(true), (table, journaled) -> new Batch());
    }
}
