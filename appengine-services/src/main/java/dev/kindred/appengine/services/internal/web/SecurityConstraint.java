package dev.kindred.appengine.services.internal.web;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A security constraint of web.xml, for one URL pattern.
 *
 * @param methods those that it covers; if it is empty, all but the omitted
 * @param roles null if it lets everybody in, and empty if nobody
 */
public record SecurityConstraint(
        String pattern,
        Set<String> methods,
        Set<String> omitted,
        @Nullable Set<String> roles,
        boolean confidential) {
    /** On App Engine the role "*" means anybody who has signed in, as "**" does elsewhere. */
    static final Set<String> ANY_USER = Set.of("*", "**");

    static final String ADMIN = "admin";

    private static final int NO_MATCH = -1;

    /** Those of the best matching pattern that cover the method, as the Servlet specification selects them. */
    static List<SecurityConstraint> select(List<SecurityConstraint> all, String path, String method) {
        int best =
                all.stream().mapToInt(constraint -> constraint.fit(path)).max().orElse(NO_MATCH);
        return all.stream()
                .filter(constraint -> best != NO_MATCH && constraint.fit(path) == best && constraint.covers(method))
                .toList();
    }

    /** What {@code deny-uncovered-http-methods} adds: for each pattern, a ban on the methods that nothing covers. */
    static List<SecurityConstraint> denyingUncovered(List<SecurityConstraint> all) {
        List<SecurityConstraint> whole = new ArrayList<>(all);
        all.stream().collect(Collectors.groupingBy(SecurityConstraint::pattern)).forEach((pattern, group) -> {
            Set<String> listed = new HashSet<>();
            group.forEach(constraint ->
                    listed.addAll(constraint.methods.isEmpty() ? constraint.omitted : constraint.methods));
            if (group.stream().noneMatch(constraint -> constraint.methods.isEmpty())) {
                whole.add(new SecurityConstraint(pattern, Set.of(), listed, Set.of(), false));
            }
            listed.stream()
                    .filter(method -> group.stream().noneMatch(constraint -> constraint.covers(method)))
                    .forEach(method ->
                            whole.add(new SecurityConstraint(pattern, Set.of(method), Set.of(), Set.of(), false)));
        });
        return whole;
    }

    private boolean covers(String method) {
        return methods.isEmpty() ? !omitted.contains(method) : methods.contains(method);
    }

    /** An exact match comes first, then the longest prefix, an extension, and the default. */
    private int fit(String path) {
        if (pattern.equals("/")) {
            return 0;
        }
        if (pattern.startsWith("*.")) {
            return path.endsWith(pattern.substring(1)) ? 1 : NO_MATCH;
        }
        if (pattern.endsWith("*")) {
            String prefix = pattern.substring(0, pattern.length() - 1);
            return (path + "/").startsWith(prefix) ? 2 + prefix.length() : NO_MATCH;
        }
        return path.equals(pattern.isEmpty() ? "/" : pattern) ? Integer.MAX_VALUE : NO_MATCH;
    }
}
