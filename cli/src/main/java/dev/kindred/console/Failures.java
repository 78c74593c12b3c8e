package dev.kindred.console;

import dev.kindred.cli.internal.admin.ApiJson;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns failures into JSON for programs, and into pages for browsers. */
final class Failures {
    private static final System.Logger LOG = System.getLogger(Console.class.getName());

    private Failures() {}

    static void addTo(RoutesConfig routes) {
        routes.exception(HttpResponseException.class, (e, request) -> show(request, e.getStatus(), e.getMessage()));
        routes.exception(Exception.class, (e, request) -> {
            int status = statusOf(e);
            if (status == 500
                    && !(e instanceof UncheckedIOException && request.res().isCommitted())) {
                LOG.log(System.Logger.Level.ERROR, "A request to the console failed", e);
            }
            show(
                    request,
                    status,
                    status == 500 && !(e instanceof DatastoreException)
                            ? "The console failed with " + e + ". Its log has more."
                            : e.getMessage());
        });
    }

    static int statusOf(Exception e) {
        if (e instanceof IllegalArgumentException) {
            return 400;
        }
        return e instanceof DatastoreException && !(e instanceof StoreException || e instanceof UnknownOutcomeException)
                ? 409
                : 500;
    }

    private static void show(Context request, int status, @Nullable String message) {
        ApiJson.Failure failure = new ApiJson.Failure(String.valueOf(message));
        if (request.res().isCommitted()) {
            endStream(request, failure);
            return;
        }
        request.res().resetBuffer();
        request.status(status).header("Content-Disposition", "inline");
        if (AccessGuard.isApi(request)) {
            Api.reply(request, failure);
        } else {
            Views.render(
                    request,
                    "error",
                    Map.of("title", HttpStatus.forStatus(status).getMessage(), "message", failure.error()));
        }
    }

    private static void endStream(Context request, ApiJson.Failure failure) {
        try {
            Api.writeLine(request.res().getOutputStream(), failure);
        } catch (IOException | UncheckedIOException e) {
            LOG.log(System.Logger.Level.DEBUG, "The client has gone", e);
        }
    }
}
