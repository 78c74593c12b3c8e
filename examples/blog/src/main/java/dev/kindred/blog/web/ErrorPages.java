package dev.kindred.blog.web;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import jakarta.persistence.EntityNotFoundException;
import java.util.Map;

/** Turns failures into pages. */
final class ErrorPages {
    private static final System.Logger LOG = System.getLogger(ErrorPages.class.getName());
    private static final String NOT_FOUND = "There is nothing at this address. It may have been deleted.";

    private ErrorPages() {}

    static void addTo(RoutesConfig routes) {
        routes.exception(EntityNotFoundException.class, (e, request) -> show(request, 404, NOT_FOUND));
        routes.exception(
                HttpResponseException.class,
                (e, request) -> show(
                        request,
                        e.getStatus(),
                        switch (e.getStatus()) {
                            case 404 -> NOT_FOUND;
                            case 413 -> "That is more text than the blog takes. Go back and shorten it.";
                            default -> String.valueOf(e.getMessage());
                        }));
        routes.exception(Exception.class, (e, request) -> {
            LOG.log(System.Logger.Level.ERROR, "A request failed", e);
            show(
                    request,
                    500,
                    "Something went wrong on the server. If you were saving, check whether it was saved before you try again.");
        });
    }

    static void show(Context request, int status, String message) {
        Templates.render(
                request.status(status), "error", Map.of("status", HttpStatus.forStatus(status), "message", message));
    }
}
