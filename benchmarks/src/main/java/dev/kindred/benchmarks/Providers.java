package dev.kindred.benchmarks;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceConfiguration;
import java.nio.file.Path;

/** Opens each provider on each store, at equal durability and with no cache of entities. */
final class Providers {
    private Providers() {}

    static EntityManagerFactory kindred(String store, Path directory) {
        String url = store.equals("mysql") ? server() : "kindred:file:" + directory;
        return unit().property("kindred.url", url)
                .property("kindred.sync", false)
                .createEntityManagerFactory();
    }

    /** With a pool, statement caches and batching, as Hibernate's and HikariCP's documentation advise. */
    static EntityManagerFactory hibernate(HikariDataSource pool) {
        return unit().property("jakarta.persistence.nonJtaDataSource", pool)
                .property("hibernate.connection.provider_disables_autocommit", true)
                .property("hibernate.jdbc.batch_size", 50)
                .property("hibernate.order_inserts", true)
                .property("hibernate.order_updates", true)
                .createEntityManagerFactory();
    }

    static HikariDataSource pool(String store, Path directory) {
        HikariDataSource pool = new HikariDataSource();
        pool.setAutoCommit(false);
        pool.setMaximumPoolSize(16);
        if (store.equals("mysql")) {
            pool.setJdbcUrl(server() + "&cachePrepStmts=true&prepStmtCacheSize=250&prepStmtCacheSqlLimit=2048"
                    + "&useServerPrepStmts=true&useLocalSessionState=true&rewriteBatchedStatements=true"
                    + "&cacheResultSetMetadata=true&elideSetAutoCommits=true&maintainTimeStats=false");
        } else {
            pool.setJdbcUrl(
                    "jdbc:h2:" + directory.resolve("db") + ";WRITE_DELAY=0;QUERY_CACHE_SIZE=64;CACHE_SIZE=262144");
        }
        return pool;
    }

    private static PersistenceConfiguration unit() {
        return new PersistenceConfiguration("benchmark")
                .managedClass(Post.class)
                .managedClass(Comment.class)
                .property(PersistenceConfiguration.SCHEMAGEN_DATABASE_ACTION, "drop-and-create");
    }

    private static String server() {
        return requireNonNull(System.getenv("KINDRED_TEST_MYSQL_URL"), "Run this under scripts/mariadb.");
    }
}
