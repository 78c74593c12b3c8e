package dev.kindred.appengine.internal;

import java.security.Principal;
import java.util.Collections;
import java.util.Enumeration;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the application sees of a request. The defaults are those for one from outside. */
public interface RequestView {
    RequestView OUTSIDE = new RequestView() {};

    /** App Engine takes these headers from outside requests, so that applications can trust them. */
    Pattern RESERVED_HEADERS = Pattern.compile("(?is)X-(AppEngine|Google)-.*");

    default boolean shows(String header) {
        return !RESERVED_HEADERS.matcher(header).matches();
    }

    /** A container that believes X-Forwarded-For would let anybody claim one of App Engine's own addresses. */
    default String remoteAddress(String inContainer) {
        return inContainer.startsWith("0.1.0.") ? "0.0.0.0" : inContainer;
    }

    /** The container is asked each time, since the application may sign a user in during the request. */
    default boolean hasRole(String role, Predicate<String> inContainer) {
        return inContainer.test(role);
    }

    default @Nullable Principal principal(Supplier<@Nullable Principal> inContainer) {
        return inContainer.get();
    }

    default @Nullable String userName(Supplier<@Nullable Principal> inContainer) {
        Principal user = principal(inContainer);
        return user == null ? null : user.getName();
    }

    static Enumeration<String> only(Enumeration<String> all, Predicate<String> shown) {
        return Collections.enumeration(
                Collections.list(all).stream().filter(shown).toList());
    }
}
