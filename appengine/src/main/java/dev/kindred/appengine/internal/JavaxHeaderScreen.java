package dev.kindred.appengine.internal;

import java.util.Collections;
import java.util.Enumeration;
import java.util.function.Predicate;
import javax.servlet.AsyncContext;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletRequestWrapper;
import org.jspecify.annotations.Nullable;

/** A {@code javax.servlet} request that shows only some of its headers. It has a twin for the other API. */
public class JavaxHeaderScreen extends HttpServletRequestWrapper {
    private final ServletResponse response;
    private final Predicate<String> shown;

    public JavaxHeaderScreen(ServletRequest request, ServletResponse response, Predicate<String> shown) {
        super((HttpServletRequest) request);
        this.response = response;
        this.shown = shown;
    }

    @Override
    public @Nullable String getHeader(String name) {
        return shown.test(name) ? super.getHeader(name) : null;
    }

    @Override
    public Enumeration<String> getHeaders(String name) {
        return shown.test(name) ? super.getHeaders(name) : Collections.emptyEnumeration();
    }

    @Override
    public Enumeration<String> getHeaderNames() {
        return Collections.enumeration(
                Collections.list(super.getHeaderNames()).stream().filter(shown).toList());
    }

    @Override
    public int getIntHeader(String name) {
        return shown.test(name) ? super.getIntHeader(name) : -1;
    }

    @Override
    public long getDateHeader(String name) {
        return shown.test(name) ? super.getDateHeader(name) : -1;
    }

    /** The container's own would hand out the request with all its headers. */
    @Override
    public AsyncContext startAsync() {
        return startAsync(this, response);
    }
}
