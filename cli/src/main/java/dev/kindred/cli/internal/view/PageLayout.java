package dev.kindred.cli.internal.view;

import java.util.List;
import java.util.stream.Stream;

/**
 * What stands around every page.
 *
 * @param kinds those with entities in the namespace
 * @param formSecret goes into every form that changes something
 */
public record PageLayout(
        String namespace, List<String> namespaces, List<String> kinds, boolean readOnly, String formSecret) {
    /** A link that stays in the namespace. */
    public String link(String path, String... parameters) {
        return Links.to(
                path,
                Stream.concat(Stream.of("ns", namespace), Stream.of(parameters)).toArray(String[]::new));
    }
}
