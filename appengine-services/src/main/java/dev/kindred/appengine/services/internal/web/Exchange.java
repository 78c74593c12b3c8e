package dev.kindred.appengine.services.internal.web;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.kindred.appengine.internal.Reflected;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request and its response as they came from the container, under either servlet API. */
record Exchange(Reflected request, Reflected response) {
    private static final int OK = 200;

    /** False if the container dispatches it again, after an error or asynchronously. */
    boolean isNew() {
        return request.call("getDispatcherType").text().equals("REQUEST");
    }

    String method() {
        return request.call("getMethod").text();
    }

    /** Below the context path, and decoded, as the container matched it. */
    String path() {
        return request.call("getServletPath").text()
                + requireNonNullElse(request.call("getPathInfo").target(), "");
    }

    /** The whole URL with its query. */
    String url() {
        Object query = request.call("getQueryString").target();
        return request.call("getRequestURL").text() + (query == null ? "" : "?" + query);
    }

    String contextPath() {
        return request.call("getServletContext").call("getContextPath").text();
    }

    List<String> headers(String name) {
        return request.call("getHeaders", name).each().stream()
                .map(Reflected::text)
                .toList();
    }

    @Nullable
    String parameter(String name) {
        return (String) request.call("getParameter", name).target();
    }

    String remoteAddress() {
        return request.call("getRemoteAddr").text();
    }

    boolean isSecure() {
        return request.call("isSecure").isTrue();
    }

    /** The one that the container has signed in. */
    @Nullable
    String user() {
        return (String) request.call("getRemoteUser").target();
    }

    boolean hasRole(String role) {
        return request.call("isUserInRole", role).isTrue();
    }

    /** Has the container sign the user in, or ask for that. False if it has no way to. */
    boolean authenticate() throws Exception {
        // With no login configured, some containers say true, some false, and some throw a ServletException.
        try {
            return request.invoke("authenticate", requireNonNull(response.target()))
                            .isTrue()
                    ? user() != null
                    : isCommitted() || response.call("getStatus").number() != OK;
        } catch (IOException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            return isCommitted();
        }
    }

    private boolean isCommitted() {
        return response.call("isCommitted").isTrue();
    }

    void signOut() throws Exception {
        if (user() != null) {
            request.invoke("logout");
        }
        request.call("getSession", false).each().forEach(session -> session.call("invalidate"));
    }

    void redirect(String url) throws Exception {
        response.invoke("sendRedirect", url);
    }

    void refuse(int status, String reason) throws Exception {
        response.invoke("sendError", status, reason);
    }

    @Nullable
    Caller remembered() {
        return (Caller) request.call("getAttribute", Caller.class.getName()).target();
    }

    Caller remember(Caller caller) {
        request.call("setAttribute", Caller.class.getName(), caller);
        return caller;
    }
}
