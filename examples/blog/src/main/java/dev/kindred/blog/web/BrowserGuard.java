package dev.kindred.blog.web;

import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import java.util.regex.Pattern;

/** Keeps other sites from using a visitor's browser to read or change the blog. */
final class BrowserGuard implements Handler {
    private static final Pattern LOOPBACK = Pattern.compile("(?i)(localhost|127(\\.\\d+){3}|\\[[0:]+1])(:\\d+)?");

    private final boolean loopbackOnly;

    BrowserGuard(boolean loopbackOnly) {
        this.loopbackOnly = loopbackOnly;
    }

    @Override
    public void handle(Context request) {
        request.header(
                "Content-Security-Policy",
                "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'");
        request.header("X-Content-Type-Options", "nosniff");
        request.header("Referrer-Policy", "same-origin");
        // Any site can point a name of its own at 127.0.0.1, and would then count as the same origin.
        if (loopbackOnly && !LOOPBACK.matcher(String.valueOf(request.host())).matches()) {
            throw new ForbiddenResponse("This blog answers only at localhost.");
        }
        if (request.method().equals(HandlerType.POST) && isCrossSite(request)) {
            throw new ForbiddenResponse("This form was sent from another site.");
        }
    }

    /** Browsers send one of these headers with every post, and pages cannot forge them. Other clients send neither. */
    private static boolean isCrossSite(Context request) {
        String site = request.header("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = request.header("Origin");
        return origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.host());
    }
}
