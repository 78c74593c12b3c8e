package dev.kindred.blog.web;

import dev.kindred.blog.accounts.TooManyAttemptsException;
import dev.kindred.blog.domain.NotAllowedException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import jakarta.persistence.EntityNotFoundException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns failures into pages. */
final class ErrorPages {
    private static final System.Logger LOG = System.getLogger(ErrorPages.class.getName());
    private static final String NOT_FOUND = "There is nothing at this address. It may have been deleted.";

    private ErrorPages() {}

    static void addTo(Router router) {
        RoutesConfig routes = router.routes();
        routes.exception(EntityNotFoundException.class, (e, request) -> show(router.visit(request), 404, NOT_FOUND));
        routes.exception(NotAllowedException.class, (e, request) -> show(router.visit(request), 403, e.getMessage()));
        routes.exception(TooManyAttemptsException.class, (e, request) -> {
            request.header("Retry-After", String.valueOf(TooManyAttemptsException.WAIT.toSeconds()));
            show(router.visit(request), 429, e.getMessage());
        });
        routes.exception(
                HttpResponseException.class,
                (e, request) -> show(
                        router.visit(request),
                        e.getStatus(),
                        switch (e.getStatus()) {
                            case 404 -> NOT_FOUND;
                            case 413 ->
                                "That is more than the blog takes. " + Uploads.LIMIT + " Go back and send less.";
                            default -> e.getMessage();
                        }));
        routes.exception(Exception.class, (e, request) -> {
            LOG.log(System.Logger.Level.ERROR, "A request failed", e);
            // The store may be down, so the session is not looked up.
            show(
                    new Visit(request, router, null),
                    500,
                    "Something went wrong on the server. If you were saving, check whether it was saved before you try again.");
        });
    }

    static void show(Visit visit, int code, @Nullable String message) {
        if (visit.request.method().equals(HandlerType.POST)) {
            // Jetty drops a connection whose body was left unread, and the client must know not to use it again.
            visit.request.header("Connection", "close");
        }
        HttpStatus status = HttpStatus.forStatus(code);
        visit.status(status).render("error", Map.of("status", status, "message", Objects.toString(message, "")));
    }
}
