package dev.kindred.appengine.services.internal.web;

import dev.kindred.appengine.internal.Reflected;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Jetty, from 9.4 on, in any of its servlet environments. */
final class JettyContainer implements Container {
    private final Reflected context;
    private Runnable restore = () -> {};

    JettyContainer(Reflected context) {
        this.context = context;
    }

    @Override
    public Optional<Connector> connector() {
        return context.call("getServer").call("getConnectors").each().stream()
                .filter(connector -> connector.has("getLocalPort")
                        && connector.call("getLocalPort").number() > 0
                        && connector.call("getDefaultProtocol").text().equalsIgnoreCase("HTTP/1.1"))
                .map(connector -> new Connector(
                        (String) connector.call("getHost").target(),
                        connector.call("getLocalPort").number()))
                .findFirst();
    }

    @Override
    public List<SecurityConstraint> takeConstraints() {
        Reflected security =
                context.has("getSecurityHandler") ? context.call("getSecurityHandler") : new Reflected(null);
        if (!security.has("getConstraintMappings")) {
            return List.of();
        }
        List<Reflected> mappings = security.call("getConstraintMappings").each();
        List<SecurityConstraint> constraints =
                new ArrayList<>(mappings.stream().map(JettyContainer::read).toList());
        for (String page : formPages(security)) {
            boolean confidential = SecurityConstraint.select(constraints, page, "GET").stream()
                    .anyMatch(SecurityConstraint::confidential);
            constraints.add(new SecurityConstraint(page, Set.of(), Set.of(), null, confidential));
        }
        Set<String> roles = security.call(security.has("getKnownRoles") ? "getKnownRoles" : "getRoles")
                .texts();
        security.call("setConstraintMappings", List.of(), roles);
        // Until late in 12.1, a running Jetty keeps what it has compiled from the mappings that were replaced.
        security.fields(field -> field.getType().getSimpleName().matches("PathMap(pings)?"))
                .forEach(compiled -> compiled.call(compiled.has("reset") ? "reset" : "clear"));
        restore = () -> security.call(
                "setConstraintMappings",
                mappings.stream().map(Reflected::target).toList(),
                roles);
        return security.call("isDenyUncoveredHttpMethods").isTrue()
                ? SecurityConstraint.denyingUncovered(constraints)
                : constraints;
    }

    /** Those of a form login, which Jetty redirects to, and which people must see before they have signed in. */
    private static List<String> formPages(Reflected security) {
        return security
                .call("getAuthenticator")
                .fields(field -> field.getName().matches("_form(Login|Error)Path"))
                .stream()
                .flatMap(page -> page.texts().stream())
                .toList();
    }

    private static SecurityConstraint read(Reflected mapping) {
        String pattern = mapping.call("getPathSpec").text();
        if (pattern.startsWith("^")) {
            throw new IllegalArgumentException("The security constraint for " + pattern
                    + " must have a servlet's URL pattern, not a regular expression.");
        }
        Reflected rule = mapping.call("getConstraint");
        Set<String> roles = rule.call("getRoles").texts();
        boolean confidential;
        if (rule.has("getAuthorization")) {
            confidential = rule.call("getTransport").text().equals("SECURE");
            roles = switch (rule.call("getAuthorization").text()) {
                case "ALLOWED", "INHERIT" -> null;
                case "ANY_USER", "KNOWN_ROLE" -> SecurityConstraint.ANY_USER;
                case "SPECIFIC_ROLE" -> roles;
                default -> Set.of();
            };
        } else {
            confidential = rule.call("getDataConstraint").number() > 0;
            roles = rule.call("getAuthenticate").isTrue() ? roles : null;
        }
        // Jetty also lists an omission as a method of its own, such as "GET.omission".
        Set<String> omitted = mapping.call("getMethodOmissions").texts();
        return new SecurityConstraint(
                pattern,
                omitted.isEmpty() ? mapping.call("getMethod").texts() : Set.of(),
                omitted,
                roles,
                confidential);
    }

    @Override
    public void returnConstraints() {
        restore.run();
        restore = () -> {};
    }
}
