package dev.kindred.appengine.services.internal.web;

import dev.kindred.appengine.internal.WebContext;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the Servlet API does not offer: the port that the application is served on, and its security constraints. A
 * container checks those before any filter, so it would refuse tasks and a proxy's users. The {@link FrontEnd} therefore
 * takes them over while the application runs. Containers hide their classes from applications, hence the reflection.
 */
public interface Container {
    static Container of(WebContext application) {
        return application
                .inJetty()
                .<Container>map(JettyContainer::new)
                .or(() -> application.inTomcat().map(TomcatContainer::new))
                .orElse(Optional::empty);
    }

    /** A connector for plain HTTP, once it listens. Its host is null if it listens on all addresses. */
    Optional<Connector> connector();

    record Connector(@Nullable String host, int port) {}

    default @Nullable String addressOf(String contextPath) {
        return connector()
                .map(connector -> {
                    String host =
                            connector.host == null || connector.host.matches("[0.:]+") ? "127.0.0.1" : connector.host;
                    return "http://" + (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":"
                            + connector.port + contextPath;
                })
                .orElse(null);
    }

    /** Gives the constraints, which the container no longer checks. */
    default List<SecurityConstraint> takeConstraints() {
        return List.of();
    }

    /** So that the application is guarded if it starts again, with or without Kindred. */
    default void returnConstraints() {}
}
