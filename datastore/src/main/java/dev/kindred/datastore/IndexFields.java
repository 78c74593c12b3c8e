package dev.kindred.datastore;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The named fields of one element of an index file, which mean the same in XML and YAML. */
record IndexFields(String element, Map<String, String> fields) {

    IndexFields only(String... known) {
        for (String name : fields.keySet()) {
            if (!List.of(known).contains(name)) {
                throw fault("has '" + name + "', which is not one of " + List.of(known));
            }
        }
        return this;
    }

    boolean flag(String name, boolean fallback) {
        return choice(name, List.of("true", "yes"), List.of("false", "no"), fallback);
    }

    Sort asColumn() {
        if (fields.containsKey("mode")) {
            throw fault("has a mode, but geospatial indexes are not supported. Remove that index");
        }
        only("name", "direction");
        return new Sort(
                required("name"),
                choice("direction", List.of("desc", "descending"), List.of("asc", "ascending"), false));
    }

    /** App Engine allows an index without properties. The order of the keys serves its queries. */
    Optional<Index> asIndex(List<Sort> columns) {
        String kind = required("kind");
        boolean ancestor = flag("ancestor", false);
        return columns.isEmpty() ? Optional.empty() : Optional.of(new Index(kind, columns, ancestor, false));
    }

    private String required(String name) {
        String value = fields.getOrDefault(name, "").strip();
        if (value.isEmpty()) {
            throw fault("has no " + name);
        }
        return value;
    }

    private boolean choice(String name, List<String> yes, List<String> no, boolean fallback) {
        String given = fields.get(name);
        if (given == null) {
            return fallback;
        }
        String word = given.strip().toLowerCase(Locale.ROOT);
        if (!yes.contains(word) && !no.contains(word)) {
            throw fault("has the " + name + " '" + given + "'; use " + yes.get(0) + " or " + no.get(0));
        }
        return yes.contains(word);
    }

    IllegalArgumentException fault(String problem) {
        return new IllegalArgumentException(element + " " + problem + ".");
    }
}
