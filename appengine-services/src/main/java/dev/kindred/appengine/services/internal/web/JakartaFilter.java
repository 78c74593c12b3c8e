package dev.kindred.appengine.services.internal.web;

import static java.util.Objects.requireNonNullElse;

import com.google.apphosting.utils.servlet.jakarta.DeferredTaskServlet;
import dev.kindred.appengine.internal.JakartaHeaderScreen;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.security.Principal;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@link FrontEnd} in terms of {@code jakarta.servlet}. It decides nothing, and has a twin for the other API. */
final class JakartaFilter implements Filter {
    private final FrontEnd frontEnd;

    private JakartaFilter(FrontEnd frontEnd) {
        this.frontEnd = frontEnd;
    }

    static String install(Object servletContext, FrontEnd frontEnd) {
        ServletContext context = (ServletContext) servletContext;
        FilterRegistration.Dynamic filter = context.addFilter(FrontEnd.NAME, new JakartaFilter(frontEnd));
        filter.setAsyncSupported(true);
        filter.addMappingForUrlPatterns(
                EnumSet.of(DispatcherType.REQUEST, DispatcherType.ASYNC, DispatcherType.ERROR), false, "/*");
        // This maps nothing if the application has a servlet of its own there.
        context.addServlet("kindred-deferred", new DeferredTaskServlet()).addMapping(FrontEnd.DEFERRED_PATH);
        return context.getContextPath();
    }

    @Override
    public void init(FilterConfig config) {
        frontEnd.goFirst();
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        JakartaRequest incoming = new JakartaRequest((HttpServletRequest) request, (HttpServletResponse) response);
        Caller caller = frontEnd.admit(incoming);
        if (caller != null) {
            Runnable leave = frontEnd.enter(incoming, caller);
            try {
                chain.doFilter(new JakartaRequestWrapper(incoming.request, response, caller), response);
            } finally {
                leave.run();
            }
        }
    }

    private record JakartaRequest(HttpServletRequest request, HttpServletResponse response) implements Exchange {
        @Override
        public boolean isNew() {
            return request.getDispatcherType() == DispatcherType.REQUEST;
        }

        @Override
        public String method() {
            return request.getMethod();
        }

        @Override
        public String path() {
            return request.getServletPath() + requireNonNullElse(request.getPathInfo(), "");
        }

        @Override
        public String url() {
            return request.getRequestURL() + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
        }

        @Override
        public String contextPath() {
            return request.getServletContext().getContextPath();
        }

        @Override
        public List<String> headers(String name) {
            return Collections.list(request.getHeaders(name));
        }

        @Override
        public @Nullable String parameter(String name) {
            return request.getParameter(name);
        }

        @Override
        public String remoteAddress() {
            return request.getRemoteAddr();
        }

        @Override
        public boolean isSecure() {
            return request.isSecure();
        }

        @Override
        public @Nullable String user() {
            return request.getRemoteUser();
        }

        @Override
        public boolean hasRole(String role) {
            return request.isUserInRole(role);
        }

        @Override
        public boolean authenticate() throws IOException {
            try {
                // With no login configured, some containers say true, some false, and some throw.
                return request.authenticate(response)
                        ? user() != null
                        : response.isCommitted() || response.getStatus() != HttpServletResponse.SC_OK;
            } catch (ServletException e) {
                return response.isCommitted();
            }
        }

        @Override
        public void signOut() throws IOException {
            try {
                if (user() != null) {
                    request.logout();
                }
                Optional.ofNullable(request.getSession(false)).ifPresent(HttpSession::invalidate);
            } catch (ServletException e) {
                throw new IOException(e);
            }
        }

        @Override
        public void redirect(String url) throws IOException {
            response.sendRedirect(url);
        }

        @Override
        public void refuse(int status, String reason) throws IOException {
            response.sendError(status, reason);
        }

        @Override
        public @Nullable Caller remembered() {
            return (Caller) request.getAttribute(FrontEnd.NAME);
        }

        @Override
        public void remember(Caller caller) {
            request.setAttribute(FrontEnd.NAME, caller);
        }
    }

    /** The request as the application sees it. */
    private static final class JakartaRequestWrapper extends JakartaHeaderScreen {
        private final Caller caller;

        JakartaRequestWrapper(HttpServletRequest request, ServletResponse response, Caller caller) {
            super(request, response, caller::shows);
            this.caller = caller;
        }

        @Override
        public String getRemoteAddr() {
            return caller.remoteAddress(super.getRemoteAddr());
        }

        @Override
        public String getRemoteHost() {
            return caller.remoteAddress(super.getRemoteHost());
        }

        @Override
        public @Nullable Principal getUserPrincipal() {
            return caller.principal(super::getUserPrincipal);
        }

        @Override
        public @Nullable String getRemoteUser() {
            return Optional.ofNullable(getUserPrincipal())
                    .map(Principal::getName)
                    .orElse(null);
        }

        @Override
        public boolean isUserInRole(String role) {
            return caller.hasRole(role, super::isUserInRole);
        }
    }
}
