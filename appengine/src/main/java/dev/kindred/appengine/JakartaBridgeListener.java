package dev.kindred.appengine;

import dev.kindred.appengine.internal.JakartaHeaderScreen;
import dev.kindred.appengine.internal.ReservedHeaders;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.util.Collections;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** Installs the bridge for a {@code jakarta.servlet} application, and runs each request in a {@link RequestScope}. */
public final class JakartaBridgeListener implements ServletContextListener {
    private @Nullable AppEngineBridge bridge;

    @Override
    public void contextInitialized(ServletContextEvent event) {
        ServletContext context = event.getServletContext();
        AppEngineBridge installed = WebApplication.install(
                Collections.list(context.getInitParameterNames()), context::getInitParameter, context::getResource);
        bridge = installed;
        FilterRegistration.Dynamic filter = context.addFilter(WebApplication.FILTER, (request, response, chain) -> {
            try (RequestScope unused = installed.beginRequest()) {
                chain.doFilter(
                        installed.services().screensHeaders()
                                ? request
                                : new JakartaHeaderScreen(request, response, ReservedHeaders::outsidersMaySend),
                        response);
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
