package dev.kindred.appengine.services.internal.web;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request and its response as they came from the container, in terms of neither servlet API. */
interface Exchange {
    /** False if the container dispatches it again, after an error or asynchronously. */
    boolean isNew();

    String method();

    /** Below the context path, and decoded, as the container matched it. */
    String path();

    /** The whole URL with its query. */
    String url();

    String contextPath();

    List<String> headers(String name);

    @Nullable
    String parameter(String name);

    String remoteAddress();

    boolean isSecure();

    /** The one that the container has signed in. */
    @Nullable
    String user();

    boolean hasRole(String role);

    /** Has the container sign the user in, or ask for that. False if it has no way to. */
    boolean authenticate() throws IOException;

    void signOut() throws IOException;

    void redirect(String url) throws IOException;

    void refuse(int status, String reason) throws IOException;

    @Nullable
    Caller remembered();

    void remember(Caller caller);
}
