package dev.kindred.datastore;

import dev.kindred.datastore.internal.collect.Enums;
import dev.kindred.datastore.internal.config.SettingNames;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** How a datastore is opened. Immutable; start from {@link #DEFAULTS} or {@link #from}. */
public final class Settings {
    public static final Settings DEFAULTS = new Settings(Map.of());

    private static final String STRICT = "kindred.strict";
    private static final String FIRESTORE_MODE = "kindred.firestore_mode";
    private static final String REQUIRE_INDEXES = "kindred.require_indexes";
    private static final String INDEXES = "kindred.indexes";
    private static final String SCATTERED_IDS = "kindred.scattered_ids";
    private static final String SYNC = "kindred.sync";
    private static final String TABLE = "kindred.table";
    private static final String USER = "kindred.user";
    private static final String PASSWORD = "kindred.password";
    private static final String SWEEP_SECONDS = "kindred.sweep_seconds";
    private static final String CACHE = "kindred.cache";
    private static final String CACHE_STALENESS = "kindred.cache_staleness_millis";
    private static final String CACHE_MEGABYTES = "kindred.cache_megabytes";
    private static final String CACHE_LEASE = "kindred.cache_lease_millis";
    private static final String JOURNAL = "kindred.journal";
    private static final String BACKGROUND_WRITES = "kindred.background_writes";
    private static final String ATTEMPTS = "kindred.attempts";
    private static final String CONNECTIONS = "kindred.connections";
    private static final String NETWORK_TIMEOUT = "kindred.network_timeout_seconds";
    private static final String MAX_ROWS_IN_MEMORY = "kindred.max_rows_in_memory";
    private static final String QUERY_MEGABYTES = "kindred.query_megabytes";
    private static final String SPILL_MEGABYTES = "kindred.spill_megabytes";
    private static final String SPILL_DIRECTORY = "kindred.spill_directory";

    private static final String LOCK_TIMEOUT = "kindred.lock_timeout_seconds";
    private static final String ISOLATION = "kindred.isolation";

    private final Map<String, String> given;
    private final Duration lockTimeout;
    private final Isolation isolation;
    private final boolean strict;
    private final boolean firestoreMode;
    private final boolean requireIndexes;
    private final boolean scatteredIds;
    private final boolean sync;
    private final @Nullable Boolean journal;
    private final boolean backgroundWrites;
    private final int attempts;
    private final CacheSettings cache;
    private final int sweepSeconds;
    private final int maxRowsInMemory;
    private final int queryMegabytes;
    private final int spillMegabytes;
    private final Path spillDirectory;
    private final int connections;
    private final Duration networkTimeout;

    private Settings(Map<String, String> given) {
        this.given = given;
        this.strict = flag(given, STRICT, false);
        this.firestoreMode = flag(given, FIRESTORE_MODE, false);
        this.requireIndexes = flag(given, REQUIRE_INDEXES, true);
        this.scatteredIds = flag(given, SCATTERED_IDS, false);
        this.sync = flag(given, SYNC, true);
        this.journal = given.containsKey(JOURNAL) ? flag(given, JOURNAL, false) : null;
        this.backgroundWrites = flag(given, BACKGROUND_WRITES, true);
        this.sweepSeconds = positive(given, SWEEP_SECONDS, 60);
        this.cache = new CacheSettings(
                given.getOrDefault(CACHE, "").strip(),
                given.containsKey(CACHE_STALENESS) ? Duration.ofMillis(positive(given, CACHE_STALENESS, 1)) : null,
                positive(given, CACHE_MEGABYTES, (int) Math.max(
                        1, Math.min(256, (Runtime.getRuntime().maxMemory() >> 20) / 10))),
                Duration.ofMillis(positive(given, CACHE_LEASE, 1_000)));
        this.attempts = positive(given, ATTEMPTS, 50);
        this.lockTimeout = Duration.ofSeconds(positive(given, LOCK_TIMEOUT, 50));
        this.isolation =
                isolationNamed(given.getOrDefault(ISOLATION, "repeatable_read").strip());
        this.maxRowsInMemory = positive(given, MAX_ROWS_IN_MEMORY, 999_999_999);
        this.queryMegabytes = positive(given, QUERY_MEGABYTES, (int)
                Math.max(1, Math.min(2_048, Runtime.getRuntime().maxMemory() >> 22)));
        this.spillMegabytes = positive(given, SPILL_MEGABYTES, 16_384);
        this.spillDirectory = Path.of(given.getOrDefault(SPILL_DIRECTORY, System.getProperty("java.io.tmpdir"))
                .strip());
        this.connections = given.containsKey(CONNECTIONS) ? positive(given, CONNECTIONS, 1) : 0;
        this.networkTimeout = Duration.ofSeconds(positive(given, NETWORK_TIMEOUT, 60));
    }

    /**
     * Reads the {@code kindred.*} entries of a map of properties, and passes over those of other programs.
     *
     * @throws IllegalArgumentException for a misspelt name or a wrong value
     */
    public static Settings from(Map<?, ?> properties) {
        Map<Object, @Nullable Object> all = new HashMap<>(properties);
        if (properties instanceof Properties withDefaults) {
            withDefaults.stringPropertyNames().forEach(name -> all.putIfAbsent(name, withDefaults.getProperty(name)));
        }
        Map<String, String> given = new HashMap<>();
        all.forEach((key, value) -> {
            if (key instanceof String name && value != null) {
                SettingNames.check(
                        name, value.equals(System.getProperties().get(name)), SettingNames.ALL, all::containsKey);
                if (SettingNames.ALL.contains(name)) {
                    given.put(name, value.toString());
                }
            }
        });
        return new Settings(given);
    }

    private static boolean flag(Map<String, String> given, String name, boolean fallback) {
        String text = given.getOrDefault(name, Boolean.toString(fallback)).strip();
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(name + " must be true or false, not '" + text + "'.");
        }
        return Boolean.parseBoolean(text);
    }

    private static int positive(Map<String, String> given, String name, int fallback) {
        String text = given.getOrDefault(name, Integer.toString(fallback)).strip();
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(name + " must be a number from 1 to 999999999, not '" + text + "'.");
        }
        return Integer.parseInt(text);
    }

    private static Isolation isolationNamed(String text) {
        return Enums.named(Isolation.class, text.replace('-', '_'))
                .orElseThrow(() -> new IllegalArgumentException(
                        ISOLATION + " must be read_committed, repeatable_read or serializable, not '" + text + "'."));
    }

    private Settings with(String name, Object value) {
        Map<String, String> changed = new HashMap<>(given);
        changed.put(name, value.toString());
        return new Settings(changed);
    }

    /** Whether App Engine's limits and refusals apply. {@code kindred.strict}, false by default. */
    public boolean strict() {
        return strict;
    }

    /** The rules that {@link #strict} selects. */
    public Mode mode() {
        return !strict ? Mode.DEFAULT : firestoreMode ? Mode.FIRESTORE : Mode.STRICT;
    }

    public Settings withStrict(boolean value) {
        return with(STRICT, value);
    }

    /** Whether strict mode lifts the limits that Firestore in Datastore mode has. {@code kindred.firestore_mode}, false by default. */
    public boolean firestoreMode() {
        return firestoreMode;
    }

    public Settings withFirestoreMode(boolean value) {
        return with(FIRESTORE_MODE, value);
    }

    /** Whether strict mode refuses a query that no declared index fits. {@code kindred.require_indexes}, true by default. */
    public boolean requireIndexes() {
        return requireIndexes;
    }

    public Settings withRequireIndexes(boolean value) {
        return with(REQUIRE_INDEXES, value);
    }

    /** An {@link IndexFile} whose indexes are declared when the datastore opens. {@code kindred.indexes}. */
    public @Nullable Path indexFile() {
        String path = given.get(INDEXES);
        return path == null || buildsLackedIndexes() ? null : Path.of(path);
    }

    public Settings withIndexFile(Path value) {
        return with(INDEXES, value);
    }

    /** Whether an index that queries keep lacking is built unasked. {@code kindred.indexes=auto}. */
    public boolean buildsLackedIndexes() {
        return given.getOrDefault(INDEXES, "").strip().equalsIgnoreCase("auto");
    }

    public Settings withLackedIndexesBuilt() {
        return with(INDEXES, "auto");
    }

    /** Whether generated ids are spread between 2^52 and 2^53. {@code kindred.scattered_ids}, false by default. */
    public boolean scatteredIds() {
        return scatteredIds;
    }

    public Settings withScatteredIds(boolean value) {
        return with(SCATTERED_IDS, value);
    }

    /** Whether an embedded or H2 store syncs each commit to disk. {@code kindred.sync}, true by default. */
    public boolean sync() {
        return sync;
    }

    public Settings withSync(boolean value) {
        return with(SYNC, value);
    }

    /** The mode to switch a database's store to; null, when not set, keeps the store's own. {@code kindred.journal}. */
    public @Nullable Boolean journal() {
        return journal;
    }

    public Settings withJournal(boolean value) {
        return with(JOURNAL, value);
    }

    /** Whether this process does the store's upkeep, such as applying the journal. {@code kindred.background_writes}, true by default. */
    public boolean backgroundWrites() {
        return backgroundWrites;
    }

    public Settings withBackgroundWrites(boolean value) {
        return with(BACKGROUND_WRITES, value);
    }

    /** The table in a database. {@code kindred.table}, "kindred" by default. */
    public String table() {
        return given.getOrDefault(TABLE, "kindred");
    }

    public Settings withTable(String value) {
        return with(TABLE, value);
    }

    /** The database user, unless the URL names one. {@code kindred.user}. */
    public @Nullable String user() {
        return given.get(USER);
    }

    /** The database user's password. {@code kindred.password}. */
    public @Nullable String password() {
        return given.get(PASSWORD);
    }

    public Settings withCredentials(String user, String password) {
        return with(USER, user).with(PASSWORD, password);
    }

    /** How often work is run before its conflict is thrown. {@code kindred.attempts}, 50 by default. */
    public int attempts() {
        return attempts;
    }

    public Settings withAttempts(int value) {
        return with(ATTEMPTS, value);
    }

    /** The longest wait for a lock that states no limit of its own. {@code kindred.lock_timeout_seconds}, 50 by default. */
    public Duration lockTimeout() {
        return lockTimeout;
    }

    public Settings withLockTimeout(Duration value) {
        return with(LOCK_TIMEOUT, value.toSeconds());
    }

    /** The level at which transactions begin. {@code kindred.isolation}, {@code repeatable_read} by default. */
    public Isolation isolation() {
        return isolation;
    }

    public Settings withIsolation(Isolation value) {
        return with(ISOLATION, value);
    }

    /** The memory of one query, past which it uses temporary files. {@code kindred.query_megabytes}, by default a quarter of the heap and at most 2,048. */
    public int queryMegabytes() {
        return queryMegabytes;
    }

    public Settings withQueryMegabytes(int value) {
        return with(QUERY_MEGABYTES, value);
    }

    /** The most that the temporary files of this process's queries take together. {@code kindred.spill_megabytes}, 16,384 by default. */
    public int spillMegabytes() {
        return spillMegabytes;
    }

    public Settings withSpillMegabytes(int value) {
        return with(SPILL_MEGABYTES, value);
    }

    /** Where queries keep their temporary files. {@code kindred.spill_directory}, {@code java.io.tmpdir} by default. */
    public Path spillDirectory() {
        return spillDirectory;
    }

    public Settings withSpillDirectory(Path value) {
        return with(SPILL_DIRECTORY, value);
    }

    /** The rows at which a sort, group or join goes to a temporary file even if it has memory left. {@code kindred.max_rows_in_memory}, by default as many as fit. */
    public int maxRowsInMemory() {
        return maxRowsInMemory;
    }

    public Settings withMaxRowsInMemory(int value) {
        return with(MAX_ROWS_IN_MEMORY, value);
    }

    /** The most database connections that the datastore uses; 0, when not set, leaves that to the store. {@code kindred.connections}. */
    public int connections() {
        return connections;
    }

    public Settings withConnections(int value) {
        return with(CONNECTIONS, value);
    }

    /** The longest wait for one answer of a database server. {@code kindred.network_timeout_seconds}, 60 by default. */
    public Duration networkTimeout() {
        return networkTimeout;
    }

    public Settings withNetworkTimeout(Duration value) {
        return with(NETWORK_TIMEOUT, value.toSeconds());
    }

    /** The pause between two sweeps of expired entities. {@code kindred.sweep_seconds}, 60 by default. */
    public int sweepSeconds() {
        return sweepSeconds;
    }

    public Settings withSweepSeconds(int value) {
        return with(SWEEP_SECONDS, value);
    }

    public CacheSettings cache() {
        return cache;
    }

    /** @param place {@code local}, {@code memcached:HOST:PORT} or {@code none} */
    public Settings withCache(String place) {
        return with(CACHE, place);
    }

    public Settings withCacheStaleness(Duration bound) {
        return with(CACHE_STALENESS, bound.toMillis());
    }

    public Settings withCacheLease(Duration lease) {
        return with(CACHE_LEASE, lease.toMillis());
    }
}
