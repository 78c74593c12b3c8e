package dev.kindred.appengine;

import com.google.apphosting.api.ApiProxy;
import dev.kindred.appengine.internal.Services;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Answers calls in the caller's thread, and passes those of a service that it lacks to the earlier delegate. */
final class BridgeDelegate implements ApiProxy.Delegate<ApiProxy.Environment> {
    private static final System.Logger LOG = System.getLogger(AppEngineBridge.class.getName());

    private static final Set<String> IN_SERVICES_MODULE = Set.of("memcache", "taskqueue", "user", "mail");

    private final Set<String> reported = ConcurrentHashMap.newKeySet();
    private final DatastoreCalls calls;
    private final Services services;
    private final ApiProxy.@Nullable Delegate<ApiProxy.Environment> earlier;

    private BridgeDelegate(
            DatastoreCalls calls, Services services, ApiProxy.@Nullable Delegate<ApiProxy.Environment> earlier) {
        this.calls = calls;
        this.services = services;
        this.earlier = earlier;
    }

    @SuppressWarnings("unchecked") // The API gives its delegate as a raw type.
    static BridgeDelegate install(DatastoreCalls calls, Services services) {
        BridgeDelegate delegate = new BridgeDelegate(calls, services, ApiProxy.getDelegate());
        ApiProxy.setDelegate(delegate);
        return delegate;
    }

    void uninstall() {
        if (ApiProxy.getDelegate() == this) {
            ApiProxy.setDelegate(earlier);
        }
    }

    private Services.@Nullable Service named(String service) {
        return service.equals(DatastoreCalls.SERVICE) ? calls::answer : services.named(service);
    }

    @Override
    public byte[] makeSyncCall(ApiProxy.Environment environment, String service, String method, byte[] request) {
        Services.Service own = named(service);
        if (own != null) {
            return own.answer(method, request);
        }
        if (earlier != null) {
            return earlier.makeSyncCall(environment, service, method, request);
        }
        // Some of Google's clients, and many applications, swallow the exception.
        if (reported.add(service)) {
            LOG.log(
                    System.Logger.Level.ERROR,
                    "The application calls App Engine's service '" + service + "', which "
                            + (IN_SERVICES_MODULE.contains(service)
                                    ? "needs kindred-appengine-services on the class path."
                                    : "Kindred does not have. Replace its use, or install an ApiProxy delegate for it first."));
        }
        throw new ApiProxy.CallNotFoundException(service, method);
    }

    @Override
    public Future<byte[]> makeAsyncCall(
            ApiProxy.Environment environment,
            String service,
            String method,
            byte[] request,
            ApiProxy.ApiConfig config) {
        if (earlier != null && named(service) == null) {
            return earlier.makeAsyncCall(environment, service, method, request, config);
        }
        try {
            return CompletableFuture.completedFuture(makeSyncCall(environment, service, method, request));
        } catch (RuntimeException e) {
            // The client translates only the failures that come out of a future.
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public void log(ApiProxy.Environment environment, ApiProxy.LogRecord record) {
        if (earlier != null) {
            earlier.log(environment, record);
            return;
        }
        LOG.log(
                switch (record.getLevel()) {
                    case debug -> System.Logger.Level.DEBUG;
                    case info -> System.Logger.Level.INFO;
                    case warn -> System.Logger.Level.WARNING;
                    case error, fatal -> System.Logger.Level.ERROR;
                },
                record.getMessage());
    }

    @Override
    public void flushLogs(ApiProxy.Environment environment) {
        if (earlier != null) {
            earlier.flushLogs(environment);
        }
    }

    @Override
    public List<Thread> getRequestThreads(ApiProxy.Environment environment) {
        return earlier == null ? List.of() : earlier.getRequestThreads(environment);
    }
}
