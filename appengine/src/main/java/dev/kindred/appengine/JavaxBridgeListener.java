package dev.kindred.appengine;

import java.util.Collections;
import java.util.EnumSet;
import javax.servlet.DispatcherType;
import javax.servlet.FilterRegistration;
import javax.servlet.ServletContext;
import javax.servlet.ServletContextEvent;
import javax.servlet.ServletContextListener;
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
        FilterRegistration.Dynamic filter = context.addFilter(WebApplication.FILTER, (request, response, chain) -> {
            try (RequestScope unused = installed.beginRequest()) {
                chain.doFilter(request, response);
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
