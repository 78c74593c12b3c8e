package dev.kindred.appengine.services.internal.web;

import dev.kindred.appengine.internal.RequestView;
import dev.kindred.appengine.internal.SignedIn;
import dev.kindred.appengine.services.internal.queue.Tickets;
import java.security.Principal;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Who a request comes from.
 *
 * @param origin the remote address that App Engine gives a task or a cron job; null for a request from outside
 * @param vouched whether a proxy named the user, so that the container knows nothing of them
 */
record Caller(@Nullable String origin, @Nullable SignedIn user, boolean vouched) implements RequestView {
    @Override
    public boolean shows(String header) {
        return origin == null ? OUTSIDE.shows(header) : !header.equalsIgnoreCase(Tickets.HEADER);
    }

    @Override
    public String remoteAddress(String inContainer) {
        return origin != null ? origin : OUTSIDE.remoteAddress(inContainer);
    }

    @Override
    public boolean hasRole(String role, Predicate<String> inContainer) {
        return (user != null && user.admin() && SecurityConstraint.ADMIN.equals(role))
                || (!vouched && inContainer.test(role));
    }

    @Override
    public @Nullable Principal principal(Supplier<@Nullable Principal> inContainer) {
        SignedIn known = user;
        return vouched && known != null ? known::email : inContainer.get();
    }
}
