package dev.kindred.appengine;

import com.google.apphosting.api.ApiProxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Answers datastore calls in the caller's thread, and passes those of other services to the earlier delegate. */
final class BridgeDelegate implements ApiProxy.Delegate<ApiProxy.Environment> {
    private static final System.Logger LOG = System.getLogger(AppEngineBridge.class.getName());

    private final DatastoreCalls calls;
    private final ApiProxy.@Nullable Delegate<ApiProxy.Environment> earlier;

    private BridgeDelegate(DatastoreCalls calls, ApiProxy.@Nullable Delegate<ApiProxy.Environment> earlier) {
        this.calls = calls;
        this.earlier = earlier;
    }

    @SuppressWarnings("unchecked") // The API gives its delegate as a raw type.
    static BridgeDelegate install(DatastoreCalls calls) {
        BridgeDelegate delegate = new BridgeDelegate(calls, ApiProxy.getDelegate());
        ApiProxy.setDelegate(delegate);
        return delegate;
    }

    void uninstall() {
        if (ApiProxy.getDelegate() == this) {
            ApiProxy.setDelegate(earlier);
        }
    }

    @Override
    public byte[] makeSyncCall(ApiProxy.Environment environment, String service, String method, byte[] request) {
        if (service.equals(DatastoreCalls.SERVICE)) {
            return calls.answer(method, request);
        }
        if (earlier == null) {
            throw new ApiProxy.CallNotFoundException(service, method);
        }
        return earlier.makeSyncCall(environment, service, method, request);
    }

    @Override
    public Future<byte[]> makeAsyncCall(
            ApiProxy.Environment environment,
            String service,
            String method,
            byte[] request,
            ApiProxy.ApiConfig config) {
        if (earlier != null && !service.equals(DatastoreCalls.SERVICE)) {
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
