package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.KindSchema;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The dotted names by which the catalog knows a kind's attributes. */
final class AttributePaths {
    private AttributePaths() {}

    /**
     * The kind's attributes by dotted name. The keys of a map count as an attribute, and so does each enum or relation in the id. Of
     * those that sibling classes keep in different ways only the enums are here, each {@link #inClass}.
     */
    static Map<String, Attribute> attributes(KindModel kind) {
        Map<String, Attribute> found = new TreeMap<>();
        Set<String> conflicting = new HashSet<>();
        addAll("", kind.root().idAttributes(), found, conflicting);
        found.values().removeIf(part -> part.target() == null);
        for (ClassModel type : kind.classes()) {
            addAll("", type.attributes(), found, conflicting);
        }
        found.keySet().removeAll(conflicting);
        for (ClassModel type : conflicting.isEmpty() ? List.<ClassModel>of() : kind.classes()) {
            Map<String, Attribute> own = new TreeMap<>();
            addAll("", type.attributes(), own, new HashSet<>());
            own.forEach((name, attribute) -> {
                if (conflicting.contains(name)
                        && AttributeLayout.of(attribute).storage() == AttributeLayout.Storage.ORDINALS) {
                    found.put(inClass(type.storedName(), name), attribute);
                }
            });
        }
        for (int i = 0; i < kind.ids().parts().size(); i++) {
            BasicCodec part = kind.ids().parts().get(i);
            if (!part.ordinals().isEmpty()) {
                found.put(idPart(i), standIn(idPart(i), new ValueModel.Basic(part, null)));
            }
        }
        return found;
    }

    static String inClass(String storedName, String path) {
        return storedName + "#" + path;
    }

    static String idPart(int position) {
        return "id#" + (position + 1);
    }

    private static Attribute standIn(String name, ValueModel value) {
        return new Attribute(name, new Link.ByProperty(name), value, null, Set.of());
    }

    private static void addAll(
            String prefix, List<Attribute> attributes, Map<String, Attribute> found, Set<String> conflicting) {
        for (Attribute attribute : attributes) {
            String name = prefix + attribute.storedName();
            Attribute other = found.put(name, attribute);
            if (other != null && !AttributeLayout.of(other).equals(AttributeLayout.of(attribute))) {
                conflicting.add(name);
            }
            Plural plural = attribute.plural();
            if (plural != null && plural.hasEntries()) {
                addAll(
                        name + ".",
                        List.of(standIn(Plural.ENTRY_KEY, requireNonNull(plural.key()))),
                        found,
                        conflicting);
            }
            if (attribute.value() instanceof ValueModel.Embedded embedded) {
                addAll(
                        name + (plural != null && plural.hasEntries() ? "." + Plural.ENTRY_VALUE + "." : "."),
                        embedded.attributes(),
                        found,
                        conflicting);
            }
        }
    }

    /** The dotted names of the properties that follow from others. */
    static Set<String> derived(KindModel kind) {
        Set<String> names = new TreeSet<>();
        kind.classes()
                .forEach(type -> type.derived()
                        .map(Attribute::dottedProperty)
                        .filter(Objects::nonNull)
                        .forEach(names::add));
        return names;
    }

    static String idAttribute(KindModel kind) {
        return kind.root().idAttributes().stream().map(Attribute::storedName).collect(joining(","));
    }

    /** The dotted names of the id's parts, in the order that keys have them in. */
    static List<String> idParts(KindModel kind) {
        return Attribute.leaves(kind.root().idAttributes())
                .map(path -> path.stream().map(Attribute::storedName).collect(joining(".")))
                .toList();
    }

    static String lastOf(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    /** All before the last part, with its dot. */
    static String parentOf(String path) {
        return path.substring(0, path.lastIndexOf('.') + 1);
    }

    /** The path and those of the embeddables above it, outermost first. */
    static List<String> prefixesOf(String path) {
        return IntStream.rangeClosed(0, path.length())
                .filter(end -> end == path.length() || path.charAt(end) == '.')
                .mapToObj(end -> path.substring(0, end))
                .toList();
    }

    static boolean isWithin(String path, String top) {
        return path.equals(top) || path.startsWith(top + ".");
    }

    static KindSchema withFormerName(KindSchema schema, String path, String former) {
        return schema.withProperty(
                path,
                Stream.concat(schema.formerNames().getOrDefault(path, List.of()).stream(), Stream.of(former))
                        .distinct()
                        .toArray(String[]::new));
    }
}
