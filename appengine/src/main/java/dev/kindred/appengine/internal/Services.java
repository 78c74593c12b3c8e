package dev.kindred.appengine.internal;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** App Engine's services beside the datastore. The bridge finds their {@link Provider} on the class path. */
public interface Services extends AutoCloseable {
    Services NONE = name -> null;

    /** The service that the API knows by a name, such as "memcache". */
    @Nullable
    Service named(String name);

    /** Joins a web applicationwhile that starts. */
    default void join(WebContext application) {}

    /** Whether {@link #join} adds a filter that tells tasks from outside requests. Otherwise all come from outside. */
    default boolean screensHeaders() {
        return false;
    }

    @Override
    default void close() {}

    /** Answers one service's calls. A request and its answer are protocol buffers. */
    interface Service {
        byte[] answer(String method, byte[] request);
    }

    interface Provider {
        Services start(Host host);
    }

    /** What a bridge gives to the services. */
    record Host(String url, Map<?, ?> settings, Datastore datastore, Resources resources, Transactions transactions) {}

    /** The application's files, by paths such as {@code /WEB-INF/queue.xml}. */
    interface Resources {
        @Nullable
        URL find(String path) throws MalformedURLException;
    }

    /** The transactions that the application has open. */
    interface Transactions {
        /** Has tasks commit with a transaction, and calls back once they have. */
        void addTasks(long handle, List<Entity> tasks, Runnable committed);
    }
}
