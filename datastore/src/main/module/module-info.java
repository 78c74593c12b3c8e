/** Keys, entities, indexes, queries and transactions on an ordered key-value store. */
module dev.kindred.datastore {
    requires transitive java.sql;
    requires transitive org.jspecify;
    requires transitive tools.jackson.core;
    requires com.github.benmanes.caffeine;
    requires com.h2database;
    requires com.zaxxer.hikari;
    requires java.logging;
    requires java.management;
    requires java.xml;

    // Only for a cache in memcached, full-text search and index.yaml.
    requires static folsom;
    requires static org.apache.lucene.analysis.common;
    requires static org.apache.lucene.analysis.kuromoji;
    requires static org.apache.lucene.core;
    requires static org.carrot2.morfologik.polish;
    requires static org.carrot2.morfologik.stemming;
    requires static org.yaml.snakeyaml;

    exports dev.kindred.datastore;
    exports dev.kindred.datastore.driver;
    exports dev.kindred.datastore.patterns;
    exports dev.kindred.datastore.spi;
    exports dev.kindred.datastore.internal.backup to
            dev.kindred.appengine,
            dev.kindred.cli;
    exports dev.kindred.datastore.internal.cache to
            dev.kindred.appengine.services;
    exports dev.kindred.datastore.internal.codec to
            dev.kindred.mongodb;
    exports dev.kindred.datastore.internal.collect to
            dev.kindred.core;
    exports dev.kindred.datastore.internal.config to
            dev.kindred.spring;
    exports dev.kindred.datastore.internal.tasks to
            dev.kindred.appengine,
            dev.kindred.appengine.services;
    exports dev.kindred.datastore.internal.engine to
            dev.kindred.cli;
    exports dev.kindred.datastore.internal.jdbc to
            dev.kindred.cli;

    exports dev.kindred.datastore.internal.reporting to
            dev.kindred.cli;
    exports dev.kindred.datastore.internal.spill to
            dev.kindred.core;
    exports dev.kindred.datastore.internal.sql to
            com.h2database,
            dev.kindred.cli,
            dev.kindred.core;
    exports dev.kindred.datastore.internal.table to
            dev.kindred.cli,
            dev.kindred.core;

    // H2 instantiates the file system of the embedded store.

    opens dev.kindred.datastore.internal.embedded to
            com.h2database;

    uses dev.kindred.datastore.Implementation;
    uses dev.kindred.datastore.spi.StoreProvider;

    provides java.sql.Driver with
            dev.kindred.datastore.driver.KindredDriver;
    provides dev.kindred.datastore.Implementation with
            dev.kindred.datastore.internal.boot.KindredImplementation;
    provides dev.kindred.datastore.spi.StoreProvider with
            dev.kindred.datastore.internal.embedded.EmbeddedProvider,
            dev.kindred.datastore.internal.jdbc.JdbcProvider;
}
