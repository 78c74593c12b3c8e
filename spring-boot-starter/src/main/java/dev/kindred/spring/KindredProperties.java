package dev.kindred.spring;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.io.Resource;

/**
 * The {@code kindred.*} properties. One that is not set keeps Kindred's own default.
 *
 * @param url The store: kindred:file:DIR, kindred:mem:NAME or a JDBC URL, for an application without a data source. Defaults to kindred:file:./kindred-data.
 * @param useDataSource Whether the entities go into the application's data source, if it has one. Set it to false to keep them at kindred.url, and the data source for SQL.
 * @param seed File in the export format that an empty store is filled from at start, such as classpath:seed.jsonl.
 * @param user Database user for a JDBC URL in kindred.url.
 * @param password Password of that user.
 * @param table Name of the one table in a database.
 * @param connections Most database connections that Kindred uses at once.
 * @param networkTimeoutSeconds Longest wait for one answer of a database server.
 * @param journal Whether commits to a database go through the journal, so that reads come from memory. Setting it switches an existing store.
 * @param backgroundWrites Whether this process does the store's upkeep, such as applying the journal. Set it to false for a user who may only read.
 * @param sync Whether an embedded or H2 store syncs each commit to disk.
 * @param strict Whether App Engine's limits and refusals apply.
 * @param firestoreMode Whether strict mode lifts the limits that Firestore in Datastore mode has lifted.
 * @param requireIndexes Whether strict mode refuses a query that no declared index fits.
 * @param indexes Path of a datastore-indexes.xml or index.yaml whose indexes are declared at start; or auto, which builds those that queries keep lacking.
 * @param scatteredIds Whether generated ids are spread over a wide range instead of counted from 1.
 * @param attempts How often Kindred.transact runs its work before it throws the conflict.
 * @param isolation The level of transactions that state none: read_committed, repeatable_read or serializable.
 * @param lockTimeoutSeconds Longest wait for a lock that states no timeout.
 * @param maxRowsInMemory Rows at which a sort, group or join goes to a temporary file even if it has memory left.
 * @param queryMegabytes Memory of one query, past which it uses temporary files.
 * @param spillMegabytes Most that the temporary files of all queries take together.
 * @param spillDirectory Where queries keep their temporary files.
 * @param moveData Whether the start moves stored entities whose keys the classes have changed.
 * @param tables What the start does about rows in the tables of entities that are new to the store: refuse, import or ignore.
 * @param importAnyway Whether an import goes on although the tables have constraints or columns that the mapping lacks.
 * @param sqlMode Whose manners native SQL follows: h2, mysql or postgresql. By default those of the store's database.
 * @param collation How all text compares: binary, ci to ignore case, ai_ci to ignore accents too, or a MySQL collation.
 * @param tenants With namespace, each tenant of Hibernate has its entities in a namespace of its own.
 * @param sweepSeconds Seconds between two sweeps of expired entities.
 * @param cache The cache in front of a database: local, memcached:HOST:PORT or none.
 * @param cacheMegabytes Size of the cache in the process.
 * @param cacheStalenessMillis How old what the cache in the process gives may be, if other processes write.
 * @param cacheLeaseMillis How long a writer's mark stays in memcached.
 */
@ConfigurationProperties("kindred")
public record KindredProperties(
        @Nullable String url,
        @DefaultValue("true") boolean useDataSource,
        @Nullable Resource seed,
        @Nullable String user,
        @Nullable String password,
        @Nullable String table,
        @Nullable Integer connections,
        @Nullable Integer networkTimeoutSeconds,
        @Nullable Boolean journal,
        @Nullable Boolean backgroundWrites,
        @Nullable Boolean sync,
        @Nullable Boolean strict,
        @Nullable Boolean firestoreMode,
        @Nullable Boolean requireIndexes,
        @Nullable String indexes,
        @Nullable Boolean scatteredIds,
        @Nullable Integer attempts,
        @Nullable String isolation,
        @Nullable Integer lockTimeoutSeconds,
        @Nullable Integer maxRowsInMemory,
        @Nullable Integer queryMegabytes,
        @Nullable Integer spillMegabytes,
        @Nullable String spillDirectory,
        @Nullable Boolean moveData,
        @Nullable String tables,
        @Nullable Boolean importAnyway,
        @Nullable String sqlMode,
        @Nullable String collation,
        @Nullable String tenants,
        @Nullable Integer sweepSeconds,
        @Nullable String cache,
        @Nullable Integer cacheMegabytes,
        @Nullable Integer cacheStalenessMillis,
        @Nullable Integer cacheLeaseMillis) {

    /** Those that are set, under the provider's names. */
    Map<String, Object> toSettings() {
        Map<String, Object> settings = new HashMap<>();
        BiConsumer<String, @Nullable Object> set =
                (name, value) -> settings.computeIfAbsent("kindred." + name, unused -> value);
        set.accept("url", url == null || url.isBlank() ? null : url);
        set.accept("user", user);
        set.accept("password", password);
        set.accept("table", table);
        set.accept("connections", connections);
        set.accept("network_timeout_seconds", networkTimeoutSeconds);
        set.accept("journal", journal);
        set.accept("background_writes", backgroundWrites);
        set.accept("sync", sync);
        set.accept("strict", strict);
        set.accept("firestore_mode", firestoreMode);
        set.accept("require_indexes", requireIndexes);
        set.accept("indexes", indexes);
        set.accept("scattered_ids", scatteredIds);
        set.accept("attempts", attempts);
        set.accept("isolation", isolation);
        set.accept("lock_timeout_seconds", lockTimeoutSeconds);
        set.accept("max_rows_in_memory", maxRowsInMemory);
        set.accept("query_megabytes", queryMegabytes);
        set.accept("spill_megabytes", spillMegabytes);
        set.accept("spill_directory", spillDirectory);
        set.accept("move_data", moveData);
        set.accept("tables", tables);
        set.accept("import_anyway", importAnyway);
        set.accept("sql_mode", sqlMode);
        set.accept("collation", collation);
        set.accept("tenants", tenants);
        set.accept("sweep_seconds", sweepSeconds);
        set.accept("cache", cache);
        set.accept("cache_megabytes", cacheMegabytes);
        set.accept("cache_staleness_millis", cacheStalenessMillis);
        set.accept("cache_lease_millis", cacheLeaseMillis);
        return settings;
    }

    /** Leaves out the URL and the password, which must not reach a log. */
    @Override
    public String toString() {
        return "KindredProperties";
    }
}
