/** A store in one sharded collection of MongoDB. */
module dev.kindred.mongodb {
    requires dev.kindred.datastore;
    requires org.mongodb.bson;
    requires org.mongodb.driver.core;
    requires org.mongodb.driver.sync.client;

    provides dev.kindred.datastore.spi.StoreProvider with
            dev.kindred.mongodb.internal.MongoProvider;
}
