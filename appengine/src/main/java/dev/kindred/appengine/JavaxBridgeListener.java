package dev.kindred.appengine;

import javax.servlet.ServletContextEvent;
import javax.servlet.ServletContextListener;

/** Installs the bridge for a {@code javax.servlet} application, and runs each request in a {@link RequestScope}. */
public final class JavaxBridgeListener implements ServletContextListener {
    private final WebApplication application = new WebApplication();

    @Override
    public void contextInitialized(ServletContextEvent event) {
        application.start(event.getServletContext());
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        application.stop();
    }
}
