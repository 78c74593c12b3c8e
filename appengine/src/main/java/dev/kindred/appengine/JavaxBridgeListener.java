package dev.kindred.appengine;

import dev.kindred.appengine.internal.JavaxHeaderScreen;
import dev.kindred.appengine.internal.ReservedHeaders;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import javax.servlet.DispatcherType;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.FilterConfig;
import javax.servlet.FilterRegistration;
import javax.servlet.ServletContext;
import javax.servlet.ServletContextEvent;
import javax.servlet.ServletContextListener;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import org.jspecify.annotations.Nullable;

/** Installs the bridge for a {@code javax.servlet} application, and runs each request in a {@link RequestScope}. */
public final class JavaxBridgeListener implements ServletContextListener {
    private @Nullable AppEngineBridge bridge;

    @Override
    public void contextInitialized(ServletContextEvent event) {
        ServletContext context = event.getServletContext();
        AppEngineBridge installed = WebApplication.install(
                Collections.list(context.getInitParameterNames()), context::getInitParameter, context::getResource);
        bridge = installed;
        FilterRegistration.Dynamic filter = context.addFilter(WebApplication.FILTER, new Filter() {
            // Before Servlet 4.0, these two have no defaults.
            @Override
            public void init(FilterConfig config) {}

            @Override
            public void destroy() {}

            @Override
            public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
                    throws IOException, ServletException {
                try (RequestScope unused = installed.beginRequest()) {
                    chain.doFilter(
                            installed.services().screensHeaders()
                                    ? request
                                    : new JavaxHeaderScreen(request, response, ReservedHeaders::outsidersMaySend),
                            response);
                }
            }
        });
        filter.setAsyncSupported(true);
        filter.addMappingForUrlPatterns(
                EnumSet.of(DispatcherType.REQUEST, DispatcherType.ASYNC, DispatcherType.ERROR), false, "/*");
        installed.services().join(context);
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        if (bridge != null) {
            bridge.close();
        }
    }
}
