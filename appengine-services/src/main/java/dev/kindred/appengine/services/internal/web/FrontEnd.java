package dev.kindred.appengine.services.internal.web;

import static java.util.Objects.requireNonNullElse;

import com.google.appengine.api.NamespaceManager;
import com.google.apphosting.api.ApiProxy;
import dev.kindred.appengine.internal.SignedIn;
import dev.kindred.appengine.internal.WebContext;
import dev.kindred.appengine.services.internal.queue.Tickets;
import dev.kindred.appengine.services.internal.users.Identities;
import dev.kindred.appengine.services.internal.users.UserCalls;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds out who a request comes from, holds it to the security constraints, and serves the links to sign in and out. */
public final class FrontEnd {
    private static final String DEFERRED_PATH = "/_ah/queue/__deferred__";

    /** The default URLs of tasks. The servlet of deferred ones runs whatever it is sent. */
    private static final String QUEUE_PATHS = "/_ah/queue/";

    private static final int FORBIDDEN = 403;
    private static final int MISDIRECTED = 421;

    private final Tickets tickets;
    private final Identities identities;
    private final UserCalls pages;

    private final List<SecurityConstraint> constraints;

    public FrontEnd(Tickets tickets, Identities identities, UserCalls pages, List<SecurityConstraint> constraints) {
        this.tickets = tickets;
        this.identities = identities;
        this.pages = pages;
        this.constraints = constraints;
    }

    /** Adds a filter, and the servlet of deferred tasks. */
    public void install(WebContext application) {
        application.addFilter("front-end", request -> {
            Exchange exchange = new Exchange(request.request(), request.response());
            Caller caller = admit(exchange);
            if (caller != null) {
                Map<String, Object> attributes =
                        ApiProxy.getCurrentEnvironment().getAttributes();
                try {
                    enter(exchange, caller, attributes);
                    request.proceedAs(caller);
                } finally {
                    // A pooled thread that the request made outlives it, and must not go on as its user.
                    SignedIn.leave(attributes);
                }
            }
        });
        // This maps nothing if the application has a servlet of its own there.
        application
                .servletContext()
                .call("addServlet", "kindred-deferred", deferredTasks(application))
                .call("addMapping", (Object) new String[] {DEFERRED_PATH});
    }

    /** As an {@code Object}, so that the other servlet API is never loaded. */
    private static Object deferredTasks(WebContext application) {
        if (application.isJakarta()) {
            return new com.google.apphosting.utils.servlet.jakarta.DeferredTaskServlet();
        }
        return new com.google.apphosting.utils.servlet.DeferredTaskServlet();
    }

    /** The caller, if the request goes on to the application. Null if it has been answered. */
    private @Nullable Caller admit(Exchange exchange) throws Exception {
        if (!exchange.isNew()) {
            Caller earlier = exchange.remembered();
            return earlier != null ? earlier : outsider(exchange);
        }
        List<String> ticket = exchange.headers(Tickets.HEADER);
        if (!ticket.isEmpty()) {
            String origin = tickets.redeem(ticket.get(0));
            if (origin == null) {
                exchange.refuse(MISDIRECTED, "This process did not send the task.");
                return null;
            }
            return exchange.remember(new Caller(origin, null, false));
        }
        List<SecurityConstraint> applying = SecurityConstraint.select(constraints, exchange.path(), exchange.method());
        if (applying.stream().anyMatch(SecurityConstraint::confidential) && !isSecure(exchange)) {
            exchange.redirect(exchange.url().replaceFirst("^http://(\\[[^]]*]|[^:/]*)(:[0-9]+)?", "https://$1"));
            return null;
        }
        if (exchange.path().equals(UserCalls.LOGOUT_PATH)) {
            exchange.signOut();
            exchange.redirect(pages.logoutPage(destination(exchange)).orElse(destination(exchange)));
            return null;
        }
        if (exchange.path().equals(UserCalls.LOGIN_PATH)) {
            if (signedIn(exchange, destination(exchange)) != null) {
                exchange.redirect(destination(exchange));
            }
            return null;
        }
        return authorized(exchange, applying);
    }

    /** A client that forges the proxy's header gives up only its own privacy. */
    private static boolean isSecure(Exchange exchange) {
        return exchange.isSecure() || exchange.headers("X-Forwarded-Proto").contains("https");
    }

    /** Where constraints disagree, one that names roles wins over one that lets everybody in. */
    private @Nullable Caller authorized(Exchange exchange, List<SecurityConstraint> applying) throws Exception {
        List<Set<String>> demands = applying.stream()
                .map(SecurityConstraint::roles)
                .filter(Objects::nonNull)
                .toList();
        if (demands.contains(Set.<String>of()) || exchange.path().equals(DEFERRED_PATH)) {
            exchange.refuse(FORBIDDEN, "Nobody may request this.");
            return null;
        }
        Set<String> roles = exchange.path().startsWith(QUEUE_PATHS)
                ? Set.of(SecurityConstraint.ADMIN)
                : demands.stream().flatMap(Set::stream).collect(Collectors.toSet());
        if (roles.isEmpty()) {
            return exchange.remember(outsider(exchange));
        }
        Caller caller = signedIn(exchange, exchange.url().replaceFirst("^https?://[^/]*", ""));
        if (caller == null) {
            return null;
        }
        if (roles.stream()
                .noneMatch(role ->
                        SecurityConstraint.ANY_USER.contains(role) || caller.hasRole(role, exchange::hasRole))) {
            exchange.refuse(FORBIDDEN, "The user lacks the role for this.");
            return null;
        }
        return exchange.remember(caller);
    }

    private Caller outsider(Exchange exchange) {
        String header = identities.header();
        String email = header == null
                ? exchange.user()
                : identities.vouchedFor(exchange.headers(header), exchange.remoteAddress());
        if (email == null) {
            return new Caller(null, null, false);
        }
        boolean admin = identities.isAdmin(email) || (header == null && exchange.hasRole(SecurityConstraint.ADMIN));
        return new Caller(null, new SignedIn(email, admin), header != null);
    }

    /** The caller if they have signed in. Otherwise it asks them to, or says that nobody can. */
    private @Nullable Caller signedIn(Exchange exchange, String destination) throws Exception {
        Caller caller = outsider(exchange);
        if (caller.user() != null) {
            return caller;
        }
        Optional<String> page = pages.loginPage(destination);
        if (page.isPresent()) {
            exchange.redirect(page.get());
        } else if (identities.header() != null || !exchange.authenticate()) {
            exchange.refuse(
                    FORBIDDEN, "Nobody is signed in. The server has no login, or kindred.login_url is not set.");
        } else {
            caller = outsider(exchange);
        }
        return caller.user() == null ? null : caller;
    }

    /** The page to go on to. It is always one of this site, so that the link cannot lead people to another. */
    private static String destination(Exchange exchange) {
        String host = exchange.url().replaceFirst("^https?://([^/]*).*", "$1");
        String asked = requireNonNullElse(exchange.parameter(UserCalls.CONTINUE), "")
                .replaceFirst("^https?://" + Pattern.quote(host) + "(?=/)", "")
                .replace(" ", "%20");
        // A container resolves dots and parameters in a redirect, after which "/./" and "/" could make "//".
        return asked.matches("/(?![/.;%])[^\\p{Cntrl}\\\\]*") && !asked.matches("[^?]*(//|/\\.\\.).*")
                ? asked
                : exchange.contextPath() + "/";
    }

    /** Tells Google's API about the caller. The bridge's own filter has begun the request. */
    private void enter(Exchange exchange, Caller caller, Map<String, Object> attributes) {
        SignedIn user = caller.user();
        if (user != null) {
            user.enter(attributes, identities.idOf(user.email()));
        }
        if (caller.origin() != null) {
            exchange.headers("X-AppEngine-Current-Namespace").stream()
                    .filter(name -> !name.isEmpty())
                    .forEach(NamespaceManager::set);
        }
    }
}
