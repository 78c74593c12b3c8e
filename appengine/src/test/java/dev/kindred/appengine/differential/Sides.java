package dev.kindred.appengine.differential;

import com.google.appengine.api.datastore.DatastoreService;
import com.google.appengine.api.datastore.DatastoreServiceFactory;
import com.google.appengine.api.datastore.dev.LocalDatastoreService;
import com.google.appengine.tools.development.LocalServerEnvironment;
import com.google.appengine.tools.development.testing.LocalDatastoreServiceTestConfig;
import com.google.appengine.tools.development.testing.LocalServiceTestHelper;
import com.google.apphosting.api.ApiProxy;
import dev.kindred.appengine.AppEngineBridge;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Google's local datastore and a bridge in one thread, of which one at a time answers the API. */
final class Sides implements AutoCloseable {
    /** The index of a side in the lists that hold something for each. */
    static final int GOOGLE = 0;

    static final int KINDRED = 1;

    final DatastoreService service;
    final AppEngineBridge bridge;

    private final LocalServiceTestHelper helper;
    private final LocalDatastoreService stub;
    private final List<ApiProxy.Delegate<?>> delegates = new ArrayList<>();

    Sides(String url, Path application, String indexFile) throws IOException {
        Path file = Files.createDirectories(application.resolve("WEB-INF")).resolve("datastore-indexes.xml");
        Files.writeString(file, indexFile);
        helper =
                new LocalServiceTestHelper(new LocalDatastoreServiceTestConfig()
                        .setApplyAllHighRepJobPolicy()
                        .setNoIndexAutoGen(true)) {
                    @Override
                    protected LocalServerEnvironment newLocalServerEnvironment() {
                        return inDirectory(super.newLocalServerEnvironment(), application.toFile());
                    }
                };
        forgetIndexFile();
        helper.setUp();
        stub = LocalDatastoreServiceTestConfig.getLocalDatastoreService();
        delegates.add(ApiProxy.getDelegate());
        bridge = AppEngineBridge.install(url, Map.of("kindred.sync", false, "kindred.indexes", file));
        delegates.add(ApiProxy.getDelegate());
        service = DatastoreServiceFactory.getDatastoreService();
    }

    /** The stub keeps the first index file that it reads for the life of the JVM. */
    private static void forgetIndexFile() {
        try {
            Field instance = Class.forName("com.google.appengine.api.datastore.dev.LocalCompositeIndexManager")
                    .getDeclaredField("instance");
            instance.setAccessible(true);
            instance.set(null, null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private static LocalServerEnvironment inDirectory(LocalServerEnvironment usual, File directory) {
        return (LocalServerEnvironment) Proxy.newProxyInstance(
                Sides.class.getClassLoader(),
                new Class<?>[] {LocalServerEnvironment.class},
                (proxy, method, arguments) ->
                        method.getName().equals("getAppDir") ? directory : method.invoke(usual, arguments));
    }

    /** A call that may differ by the side's own transaction or cursor. */
    interface Call {
        Object on(int side) throws Exception;
    }

    String outcome(int side, Call call) {
        // The stub asks for a query's index only the first time that it sees the query.
        stub.clearQueryHistory();
        ApiProxy.setDelegate(delegates.get(side));
        return Outcomes.of(() -> call.on(side));
    }

    @Override
    public void close() {
        ApiProxy.setDelegate(delegates.get(KINDRED));
        bridge.close();
        helper.tearDown();
    }
}
