package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.MapperRules;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a mapping leaves in the catalog beside its declarations, so that a later one can tell how the data lies. There is
 * a note for the ids, one for each class that does not give the kind its name, and one for each attribute.
 */
final class Notes {
    static final String IDS = "__ids__";
    static final String ID_ATTRIBUTE = "__id__";
    static final String ID_PARTS = "__parts__";
    static final String CLASS = "__class__";

    /** Says that a mapping, and not the native API, declared the kind's expiry. */
    static final String EXPIRES = "__expires__";

    /** Stands before the note on a value that follows from others, and so has to be filled in when it is new. */
    static final String DERIVED = "=";

    /** The sorts of attributes. Each note starts with one of them. */
    enum Sort {
        VALUE,
        /** An enum that is stored by position; the details are its constants. */
        ORDINALS,
        /** A relation that is kept in a property. */
        PROPERTY,
        PARENT,
        /** The details are an empty path, and any property that holds the position or map key. */
        CHILDREN,
        /** The details are the targets' property, and any property that holds the position or map key. */
        REFERRERS;

        boolean isRelation() {
            return compareTo(PROPERTY) >= 0;
        }
    }

    /** The note on one attribute. */
    record Note(Sort sort, List<String> details) {
        static Note parse(String text) {
            List<String> words = List.of(text.replace(DERIVED, "").split(",", -1));
            return new Note(Sort.valueOf(words.get(0)), words.subList(1, words.size()));
        }

        static Note of(Attribute attribute) {
            Link link = attribute.link();
            if (attribute.target() == null) {
                List<String> constants = attribute.value() instanceof ValueModel.Basic basic
                        ? basic.codec().ordinals()
                        : List.of();
                return new Note(constants.isEmpty() ? Sort.VALUE : Sort.ORDINALS, constants);
            }
            Plural plural = attribute.plural();
            String keyProperty = plural == null ? "" : Objects.requireNonNullElse(plural.keyProperty(), "");
            if (link instanceof Link.Referrers referrers) {
                return new Note(Sort.REFERRERS, List.of(referrers.path(), keyProperty));
            }
            return link instanceof Link.Children
                    ? new Note(Sort.CHILDREN, List.of("", keyProperty))
                    : new Note(link instanceof Link.Parent ? Sort.PARENT : Sort.PROPERTY, List.of());
        }

        @Override
        public String toString() {
            return Stream.concat(Stream.of(sort.name()), details.stream()).collect(joining(","));
        }
    }

    private Notes() {}

    /**
     * The kind's attributes by dotted name. The keys of a map count as an attribute, and so does each enum or relation in the id. Of
     * those that sibling classes keep in different ways only the enums are here, each {@link #inClass}.
     */
    static Map<String, Attribute> attributes(KindModel kind) {
        Map<String, Attribute> found = new TreeMap<>();
        Set<String> disputed = new HashSet<>();
        addAll("", kind.root().idAttributes(), found, disputed);
        found.values().removeIf(part -> part.target() == null);
        for (ClassModel type : kind.classes()) {
            addAll("", type.attributes(), found, disputed);
        }
        found.keySet().removeAll(disputed);
        for (ClassModel type : disputed.isEmpty() ? List.<ClassModel>of() : kind.classes()) {
            Map<String, Attribute> own = new TreeMap<>();
            addAll("", type.attributes(), own, new HashSet<>());
            own.forEach((name, attribute) -> {
                if (disputed.contains(name) && Note.of(attribute).sort() == Sort.ORDINALS) {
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
        return new Attribute(name, new Link.Property(name), value, null, Set.of());
    }

    private static void addAll(
            String prefix, List<Attribute> attributes, Map<String, Attribute> found, Set<String> disputed) {
        for (Attribute attribute : attributes) {
            String name = prefix + attribute.storedName();
            Attribute rival = found.put(name, attribute);
            if (rival != null && !Note.of(rival).equals(Note.of(attribute))) {
                disputed.add(name);
            }
            Plural plural = attribute.plural();
            if (plural != null && plural.hasEntries()) {
                addAll(name + ".", List.of(standIn(Plural.ENTRY_KEY, requireNonNull(plural.key()))), found, disputed);
            }
            if (attribute.value() instanceof ValueModel.Embedded embedded) {
                addAll(
                        name + (plural != null && plural.hasEntries() ? "." + Plural.ENTRY_VALUE + "." : "."),
                        embedded.attributes(),
                        found,
                        disputed);
            }
        }
    }

    /** The dotted names of the properties that follow from others. */
    static Set<String> derived(KindModel kind) {
        Set<String> names = new TreeSet<>();
        kind.classes()
                .forEach(type -> type.mirrors().stream()
                        .map(mirror -> Attribute.dottedProperty(mirror.path()))
                        .filter(Objects::nonNull)
                        .forEach(names::add));
        return names;
    }

    static String idAttribute(KindModel kind) {
        return kind.root().idAttributes().stream().map(Attribute::storedName).collect(joining(","));
    }

    /** The dotted names of the id's parts, in the order that keys have them in. */
    static List<String> idParts(KindModel kind) {
        return leaves("", kind.root().idAttributes()).toList();
    }

    private static Stream<String> leaves(String prefix, List<Attribute> attributes) {
        return attributes.stream()
                .flatMap(attribute -> attribute.value() instanceof ValueModel.Embedded embedded
                        ? leaves(prefix + attribute.storedName() + ".", embedded.attributes())
                        : Stream.of(prefix + attribute.storedName()));
    }

    static String lastOf(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    /** The notes that {@link MapperRules} reads; empty where there is no such rule. */
    static Map<String, String> forTools(KindModel kind) {
        Attribute version = kind.root().version();
        return Map.of(
                MapperRules.VERSION,
                version == null ? "" : requireNonNull(version.property()),
                MapperRules.LAST_VERSION,
                version == null ? "" : lastVersion(version),
                MapperRules.DERIVES,
                derives(kind) ? "true" : "",
                MapperRules.ON_DELETE,
                MapperRules.OnDelete.note(onDelete(kind)));
    }

    /** The copy of the id does not count, since no change by a tool touches it. */
    private static boolean derives(KindModel kind) {
        Set<String> ids =
                kind.root().idAttributes().stream().map(Attribute::storedName).collect(Collectors.toSet());
        return kind.classes().stream()
                .flatMap(type -> type.mirrors().stream())
                .anyMatch(mirror -> !ids.contains(mirror.path().get(0).storedName()));
    }

    private static String lastVersion(Attribute version) {
        BasicCodec codec = ((ValueModel.Basic) version.value()).codec();
        Object zero = codec.storedType() == Long.class ? codec.toDomain().apply(0L) : null;
        return zero instanceof Integer
                ? "" + Integer.MAX_VALUE
                : zero instanceof Short ? "" + Short.MAX_VALUE : zero instanceof Byte ? "" + Byte.MAX_VALUE : "";
    }

    /** A tool knows no classes and derives no values, so it gets the references that all entities have, and that nothing follows. */
    private static List<MapperRules.OnDelete> onDelete(KindModel kind) {
        List<MapperRules.OnDelete> rules = new ArrayList<>();
        for (Attribute attribute : kind.root().attributes()) {
            boolean cascades = attribute.is(Attribute.Trait.DELETED_WITH_TARGET);
            if (attribute.target() != null
                    && attribute.property() != null
                    && attribute.plural() == null
                    && (cascades || (attribute.is(Attribute.Trait.CLEARED_WITH_TARGET) && !derives(kind)))) {
                rules.add(new MapperRules.OnDelete(
                        kind.name(),
                        attribute.property(),
                        attribute.target().kind().name(),
                        cascades));
            }
        }
        return rules;
    }

    /** All but the notes on derived values, which are made once those are filled in. */
    static Map<String, String> of(KindModel kind) {
        Map<String, String> notes = new TreeMap<>();
        attributes(kind)
                .forEach((name, attribute) -> notes.put(name, Note.of(attribute).toString()));
        notes.put(IDS, kind.ids().describe());
        notes.put(ID_ATTRIBUTE, idAttribute(kind));
        notes.put(ID_PARTS, idParts(kind).stream().map(Notes::lastOf).collect(joining(",")));
        for (ClassModel type : kind.classes()) {
            if (!type.name().equals(kind.name())) {
                notes.put(CLASS + type.name(), type.storedName());
            }
        }
        return notes;
    }
}
