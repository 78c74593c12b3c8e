package dev.kindred.appengine;

import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;

/** Installs the bridge for a {@code jakarta.servlet} application, and runs each request in a {@link RequestScope}. */
public final class JakartaBridgeListener implements ServletContextListener {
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
