package dev.kindred.appengine.internal;

import java.security.Principal;
import java.util.Enumeration;
import javax.servlet.AsyncContext;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletRequestWrapper;
import org.jspecify.annotations.Nullable;

/** A {@code javax.servlet} request as a {@link RequestView} shows it. Containers accept only their own API's wrappers. */
final class JavaxRequest extends HttpServletRequestWrapper {
    private final ServletResponse response;
    private final RequestView view;

    JavaxRequest(Object request, Object response, RequestView view) {
        super((HttpServletRequest) request);
        this.response = (ServletResponse) response;
        this.view = view;
    }

    @Override
    public @Nullable String getHeader(String name) {
        return view.shows(name) ? super.getHeader(name) : null;
    }

    @Override
    public Enumeration<String> getHeaders(String name) {
        return RequestView.only(super.getHeaders(name), value -> view.shows(name));
    }

    @Override
    public Enumeration<String> getHeaderNames() {
        return RequestView.only(super.getHeaderNames(), view::shows);
    }

    @Override
    public int getIntHeader(String name) {
        return view.shows(name) ? super.getIntHeader(name) : -1;
    }

    @Override
    public long getDateHeader(String name) {
        return view.shows(name) ? super.getDateHeader(name) : -1;
    }

    @Override
    public String getRemoteAddr() {
        return view.remoteAddress(super.getRemoteAddr());
    }

    @Override
    public String getRemoteHost() {
        return view.remoteAddress(super.getRemoteHost());
    }

    @Override
    public @Nullable Principal getUserPrincipal() {
        return view.principal(super::getUserPrincipal);
    }

    @Override
    public @Nullable String getRemoteUser() {
        return view.userName(super::getUserPrincipal);
    }

    @Override
    public boolean isUserInRole(String role) {
        return view.hasRole(role, super::isUserInRole);
    }

    /** The container's own would hand out the request with all its headers. */
    @Override
    public AsyncContext startAsync() {
        return startAsync(this, response);
    }
}
