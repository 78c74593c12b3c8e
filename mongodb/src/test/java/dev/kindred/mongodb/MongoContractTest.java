package dev.kindred.mongodb;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.StoreContract;
import dev.kindred.datastore.testing.TestStore;

class MongoContractTest extends StoreContract {
    @Override
    protected TestStore create() {
        return Backend.MONGODB.create();
    }

    @Override
    protected int rounds(int usual) {
        return Boolean.getBoolean("kindred.test.long") ? usual : usual / 8;
    }
}
