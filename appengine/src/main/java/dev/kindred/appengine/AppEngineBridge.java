package dev.kindred.appengine;

import com.google.apphosting.api.ApiProxy;
import dev.kindred.appengine.internal.Services;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexFile;
import dev.kindred.datastore.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;

/**
 * Makes {@code com.google.appengine.api.datastore} work on a Kindred store, in every thread, until it is closed.
 *
 * <pre>{@code
 * try (AppEngineBridge bridge = AppEngineBridge.install("kindred:file:data")) {
 *     DatastoreServiceFactory.getDatastoreService().put(new Entity("Note"));
 * }
 * }</pre>
 */
public final class AppEngineBridge implements AutoCloseable {
    /** The property that holds the application id in keys and their web-safe strings; "kindred" by default. */
    public static final String APPLICATION_ID = "kindred.application_id";

    /** Where an application keeps its index files, below its root. */
    static final List<String> INDEX_FILES = List.of(
            "WEB-INF/datastore-indexes.xml",
            "WEB-INF/appengine-generated/datastore-indexes-auto.xml",
            "WEB-INF/index.yaml");

    private final Datastore datastore;
    private final OpenTransactions transactions;
    private final BridgeDelegate delegate;
    private final ThreadEnvironments environments;

    private final Services services;

    private AppEngineBridge(String url, Map<?, ?> properties, Datastore datastore, Services.Resources resources) {
        this.datastore = datastore;
        this.transactions = new OpenTransactions(datastore);
        try {
            Services.Host host = new Services.Host(url, properties, datastore, resources, transactions::addTasks);
            this.services = ServiceLoader.load(Services.Provider.class, AppEngineBridge.class.getClassLoader())
                    .findFirst()
                    .map(provider -> provider.start(host))
                    .orElse(Services.NONE);
        } catch (RuntimeException e) {
            transactions.close();
            throw e;
        }
        this.environments = ThreadEnvironments.install(Objects.toString(properties.get(APPLICATION_ID), "kindred"));
        this.delegate = BridgeDelegate.install(new DatastoreCalls(datastore, transactions), services);
    }

    /** Opens the store with the {@code kindred.*} system properties as its settings. */
    public static AppEngineBridge install(String url) {
        return install(url, System.getProperties());
    }

    /**
     * Opens the store with the given {@code kindred.*} settings. The indexes come from the file in {@code
     * kindred.indexes}, or else from those in {@code WEB-INF} below the working directory.
     */
    public static AppEngineBridge install(String url, Map<?, ?> properties) {
        return install(url, properties, path -> {
            Path file = Path.of(path.substring(1));
            return Files.exists(file) ? file.toUri().toURL() : null;
        });
    }

    static AppEngineBridge install(String url, Map<?, ?> properties, Services.Resources resources) {
        Settings given = Settings.from(properties);
        Path named = given.indexFile();
        List<IndexFile> files = named == null ? WebApplication.indexFiles(resources) : List.of(IndexFile.read(named));

        checkSdk();
        DataNucleusVersion.correct();
        if (url.startsWith("jdbc:")) {
            JdbcDrivers.load();
        }
        // Old code counts on App Engine's results, so kindred.strict=false lifts only the limits.
        boolean lifted = given.firestoreMode() || (properties.get("kindred.strict") != null && !given.strict());
        Datastore datastore = Datastore.open(
                url,
                given.withStrict(true)
                        .withFirestoreMode(lifted)
                        .withRequireIndexes(!files.stream().allMatch(IndexFile::autoGenerate)));
        try {
            datastore.declare(
                    files.stream().flatMap(file -> file.indexes().stream()).toArray(Index[]::new));
            return new AppEngineBridge(url, properties, datastore, resources);
        } catch (RuntimeException e) {
            datastore.close();
            throw e;
        }
    }

    private static void checkSdk() {
        String protocol = "com/google/apphosting/datastore_bytes/proto2api/DatastoreV3Pb.class";
        if (AppEngineBridge.class.getClassLoader().getResource(protocol) == null) {
            throw new IllegalStateException(
                    "The bridge needs appengine-api-1.0-sdk 4.0.2, and the class path has another version or none."
                            + " Exclude the one that datanucleus-appengine or another library brings.");
        }
    }

    /** The same data through Kindred's native API, in strict mode. */
    public Datastore datastore() {
        return datastore.joining(() -> null);
    }

    /**
     * Starts a unit of work in this thread, as App Engine starts a request: with no namespace set. Closing it rolls
     * back the transactions that the work left open.
     */
    public RequestScope beginRequest() {
        return new RequestScope(environments.newEnvironment());
    }

    Services services() {
        return services;
    }

    /** Rolls back open transactions, closes the store, and puts the earlier {@link ApiProxy} delegate back. */
    @Override
    public void close() {
        services.close();
        delegate.uninstall();
        environments.uninstall();
        transactions.close();
        datastore.close();
    }
}
