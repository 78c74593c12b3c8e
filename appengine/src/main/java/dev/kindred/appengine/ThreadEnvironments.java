package dev.kindred.appengine;

import com.google.apphosting.api.ApiProxy;
import dev.kindred.appengine.internal.SignedIn;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

/** Gives every thread the environment without which Google's API refuses to work. A thread's own one is left alone. */
final class ThreadEnvironments {
    /** The API takes one factory for the life of the JVM, and threads keep what it made, so both look here. */
    private static final Deque<ThreadEnvironments> INSTALLED = new ConcurrentLinkedDeque<>();

    static final String VERSION = "1.1";

    private static final String THREAD_MANAGER = "com.google.appengine.api.ThreadManager.";

    private final String applicationId;
    private final RuntimeProperties properties;

    private ThreadEnvironments(String applicationId) {
        this.applicationId = applicationId;
        this.properties = new RuntimeProperties(applicationId);
    }

    static synchronized ThreadEnvironments install(String applicationId) {
        ThreadEnvironments environments = new ThreadEnvironments(applicationId);
        INSTALLED.push(environments);
        if (ApiProxy.getEnvironmentFactory() == null) {
            ApiProxy.setEnvironmentFactory(() -> {
                ThreadEnvironments current = INSTALLED.peek();
                return current == null ? null : current.newEnvironment();
            });
        }
        return environments;
    }

    void uninstall() {
        INSTALLED.remove(this);
        properties.clear();
    }

    ApiProxy.Environment newEnvironment() {
        ApiProxy.Environment environment = new Request();
        Map<String, Object> attributes = environment.getAttributes();
        // Applications keep a factory across requests, so it asks for the request when it makes a thread.
        attributes.put(THREAD_MANAGER + "REQUEST_THREAD_FACTORY", threadsIn(ApiProxy::getCurrentEnvironment));
        attributes.put(THREAD_MANAGER + "BACKGROUND_THREAD_FACTORY", threadsIn(this::newEnvironment));
        return environment;
    }

    private static ThreadFactory threadsIn(Supplier<ApiProxy.Environment> environments) {
        return work -> {
            ApiProxy.Environment environment = environments.get();
            return new Thread(() -> {
                try (RequestScope unused = new RequestScope(environment)) {
                    work.run();
                }
            });
        };
    }

    /** It has no deadline. The attributes hold the current namespace, and the user if one has signed in. */
    private final class Request implements ApiProxy.Environment {
        private final Map<String, Object> attributes = Collections.synchronizedMap(new HashMap<>());

        @Override
        public String getAppId() {
            return Objects.requireNonNullElse(INSTALLED.peek(), ThreadEnvironments.this).applicationId;
        }

        @Override
        public String getModuleId() {
            return "default";
        }

        @Override
        public String getVersionId() {
            return VERSION;
        }

        @Override
        public String getEmail() {
            SignedIn user = SignedIn.in(attributes);
            return user == null ? "" : user.email();
        }

        @Override
        public boolean isLoggedIn() {
            return SignedIn.in(attributes) != null;
        }

        @Override
        public boolean isAdmin() {
            SignedIn user = SignedIn.in(attributes);
            return user != null && user.admin();
        }

        @Override
        public String getAuthDomain() {
            return isLoggedIn() ? SignedIn.AUTH_DOMAIN : "";
        }

        @Override
        @SuppressWarnings("deprecation")
        public String getRequestNamespace() {
            return "";
        }

        @Override
        public Map<String, Object> getAttributes() {
            return attributes;
        }

        @Override
        public long getRemainingMillis() {
            return Long.MAX_VALUE;
        }
    }
}
