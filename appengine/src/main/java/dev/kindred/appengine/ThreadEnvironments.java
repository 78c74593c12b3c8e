package dev.kindred.appengine;

import com.google.apphosting.api.ApiProxy;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Gives every thread the environment without which Google's API refuses to work. A thread's own one is left alone. */
final class ThreadEnvironments {
    /** The API takes one factory for the life of the JVM, and threads keep what it made, so both look here. */
    private static final Deque<ThreadEnvironments> INSTALLED = new ConcurrentLinkedDeque<>();

    private final String applicationId;

    private ThreadEnvironments(String applicationId) {
        this.applicationId = applicationId;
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
    }

    ApiProxy.Environment newEnvironment() {
        return new Anonymous();
    }

    /** Nobody is logged in, and there is no deadline. The attributes hold the current namespace. */
    private final class Anonymous implements ApiProxy.Environment {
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
            return "1.1";
        }

        @Override
        public String getEmail() {
            return "";
        }

        @Override
        public boolean isLoggedIn() {
            return false;
        }

        @Override
        public boolean isAdmin() {
            return false;
        }

        @Override
        public String getAuthDomain() {
            return "";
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
