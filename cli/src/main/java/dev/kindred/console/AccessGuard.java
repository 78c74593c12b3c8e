package dev.kindred.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets a request through only from this machine's own names, and with a secret. Programs send the token. A browser trades
 * it once for a cookie, and its forms carry a third secret, since other sites can make it send the cookie.
 */
final class AccessGuard implements Handler {
    private static final Pattern LOOPBACK = Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?");
    private static final int SECRET_BYTES = 24;

    final boolean readOnly;
    final String formSecret = newSecret();
    private final String session = newSecret();
    private final String token;

    AccessGuard(String token, boolean readOnly) {
        this.token = token;
        this.readOnly = readOnly;
    }

    static String newSecret() {
        byte[] bytes = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    static boolean isApi(Context request) {
        return request.path().startsWith("/api/");
    }

    @Override
    public void handle(Context request) {
        request.header(
                "Content-Security-Policy",
                "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'");
        request.header("X-Content-Type-Options", "nosniff");
        request.header("Referrer-Policy", "same-origin");
        request.header("Cache-Control", "no-store");
        // Any site can point a name of its own at 127.0.0.1, and would then count as the same origin.
        if (!LOOPBACK.matcher(String.valueOf(request.host())).matches()) {
            throw new ForbiddenResponse("The console answers only at localhost.");
        }
        String origin = request.header("Origin");
        if (origin != null && !origin.equalsIgnoreCase("http://" + request.host())) {
            throw new ForbiddenResponse("This request comes from another site.");
        }
        if (isApi(request)) {
            if (!same("Bearer " + token, request.header("Authorization"))) {
                request.header("WWW-Authenticate", "Bearer");
                throw new UnauthorizedResponse(
                        "The token is missing or wrong. A console makes a new one at each start, and prints it in its URL.");
            }
        } else if (!Assets.serves(request.path())) {
            admitBrowser(request);
        }
    }

    private void admitBrowser(Context request) {
        // Cookies are shared by all ports of a host, and so by all its consoles.
        String cookie = "kindred" + request.req().getLocalPort();
        boolean post = request.method().equals(HandlerType.POST);
        boolean admitted = same(session, request.cookie(cookie));
        String given = post
                ? Views.field(request, "token").strip()
                : request.path().equals("/") ? Views.parameter(request, "token") : "";
        // A person may paste the whole URL.
        if (same(token, given.substring(given.lastIndexOf('=') + 1))) {
            request.header("Set-Cookie", cookie + "=" + session + "; Path=/; HttpOnly; SameSite=Lax");
            if (!post) {
                request.redirect("/", HttpStatus.SEE_OTHER);
                request.skipRemainingHandlers();
                return;
            }
        } else if (post && !(admitted && same(formSecret, request.formParam("csrf")))) {
            askAgain(request, admitted);
            return;
        } else if (!admitted) {
            throw new UnauthorizedResponse(
                    "Open the console by the URL that it printed when it started, with the token in it.");
        }
        if (post) {
            requireWritable();
        }
    }

    /** Carries a form from before a restart into a new one, so that nothing typed is lost. It shows nothing of the store. */
    private void askAgain(Context request, boolean admitted) {
        Map<String, String> carried = new HashMap<>();
        request.formParamMap().forEach((name, values) -> carried.put(name, values.get(0)));
        carried.keySet().removeAll(Set.of("csrf", "token"));
        Map<String, Object> page = new HashMap<>(Map.of(
                "action",
                "/" + request.path().replaceFirst("^/+", "") + "?" + Objects.toString(request.queryString(), ""),
                "carried",
                carried));
        if (admitted) {
            page.put("secret", formSecret);
        }
        Views.render(request.status(admitted ? HttpStatus.FORBIDDEN : HttpStatus.UNAUTHORIZED), "resume", page);
        request.skipRemainingHandlers();
    }

    private static boolean same(String secret, @Nullable String given) {
        return given != null && MessageDigest.isEqual(secret.getBytes(UTF_8), given.getBytes(UTF_8));
    }

    void requireWritable() {
        if (readOnly) {
            throw new ForbiddenResponse("The console is read-only.");
        }
    }
}
