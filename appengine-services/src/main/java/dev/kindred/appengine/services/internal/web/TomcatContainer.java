package dev.kindred.appengine.services.internal.web;

import static java.util.Objects.requireNonNull;

import dev.kindred.appengine.internal.Reflected;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tomcat, from 9 on. */
final class TomcatContainer implements Container {
    private final Reflected context;
    private List<Reflected> taken = List.of();

    TomcatContainer(Reflected context) {
        this.context = context;
    }

    @Override
    public Optional<Connector> connector() {
        return context.call("getParent").call("getParent").call("getService").call("findConnectors").each().stream()
                .filter(connector -> connector.call("getLocalPort").number() > 0
                        && connector.call("getProtocolHandlerClassName").text().contains("Http11")
                        && !connector.call("getProperty", "SSLEnabled").isTrue())
                .map(connector -> new Connector(
                        connector.call("getProperty", "address").target() instanceof InetAddress address
                                ? address.getHostAddress()
                                : null,
                        connector.call("getLocalPort").number()))
                .findFirst();
    }

    @Override
    public List<SecurityConstraint> takeConstraints() {
        taken = context.call("findConstraints").each();
        List<SecurityConstraint> constraints =
                taken.stream().flatMap(TomcatContainer::read).toList();
        taken.forEach(rule -> context.call("removeConstraint", requireNonNull(rule.target())));
        return context.call("getDenyUncoveredHttpMethods").isTrue()
                ? SecurityConstraint.denyingUncovered(constraints)
                : constraints;
    }

    private static Stream<SecurityConstraint> read(Reflected rule) {
        boolean anyUser = rule.call("getAllRoles").isTrue()
                || rule.call("getAuthenticatedUsers").isTrue();
        Set<String> roles = anyUser
                ? SecurityConstraint.ANY_USER
                : rule.call("findAuthRoles").texts();
        boolean open = roles.isEmpty() && !rule.call("getAuthConstraint").isTrue();
        boolean confidential = Set.of("CONFIDENTIAL", "INTEGRAL")
                .contains(rule.call("getUserConstraint").text());
        return rule.call("findCollections").each().stream()
                .flatMap(paths -> paths.call("findPatterns").texts().stream()
                        .map(pattern -> new SecurityConstraint(
                                pattern,
                                paths.call("findMethods").texts(),
                                paths.call("findOmittedMethods").texts(),
                                open ? null : roles,
                                confidential)));
    }

    @Override
    public void returnConstraints() {
        taken.forEach(rule -> context.call("addConstraint", requireNonNull(rule.target())));
        taken = List.of();
    }
}
