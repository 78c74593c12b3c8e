package dev.kindred.processor;

import dev.kindred.internal.rules.Annotated;
import dev.kindred.internal.rules.StoredNames;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/** An entity class as the compiler knows it. */
final class SourceEntity {
    final TypeElement type;

    /** Its entity name. */
    final String name;

    /** Its name, unless a namesake in another persistence unit has taken that. */
    final String label;

    final @Nullable SourceEntity superclass;

    /** Those that it declares or has from mapped superclasses, each embeddable followed by its own. */
    final List<SourceAttribute> declared = new ArrayList<>();

    SourceEntity(TypeElement type, String name, String label, @Nullable SourceEntity superclass) {
        this.type = type;
        this.name = name;
        this.label = label;
        this.superclass = superclass;
    }

    /** The top of its hierarchy, which names the kind. */
    SourceEntity root() {
        return superclass == null ? this : superclass.root();
    }

    String kind() {
        return StoredNames.kind(root().name, SourceAnnotations.of(root().type));
    }

    boolean isA(SourceEntity other) {
        return equals(other) || (superclass != null && superclass.isA(other));
    }

    /** Inherited attributes, and then its own. */
    List<SourceAttribute> attributes() {
        Map<String, SourceAttribute> all = new LinkedHashMap<>();
        Stream.concat(superclass == null ? Stream.empty() : superclass.attributes().stream(), declared.stream())
                .forEach(attribute -> all.putIfAbsent(attribute.mapped().path(), attribute));
        return List.copyOf(all.values());
    }

    /** The one attribute that is the id, or several under an id class. */
    List<SourceAttribute> ids() {
        return attributes().stream()
                .filter(attribute -> attribute.mapped().inId() && attribute.enclosing() == null)
                .toList();
    }

    /** The class of the id's one basic value, or the empty string if it is composite or another entity's. */
    String idType() {
        List<SourceAttribute> ids = ids();
        boolean composite = Members.lineage(type).stream().anyMatch(each -> SourceAnnotations.hasJpa(each, "IdClass"));
        if (ids.size() != 1 || composite) {
            return "";
        }
        return ids.get(0).annotated().has(Annotated.KINDRED + "WebSafeKey")
                ? IdTypes.KEY
                : ids.get(0).mapped().type();
    }

    /** The classes of ids that lie in a key as they are. */
    static final class IdTypes {
        static final String KEY = "dev.kindred.datastore.Key";
        static final Set<String> NUMBERS = Set.of(
                "long",
                "int",
                "short",
                "byte",
                "java.lang.Long",
                "java.lang.Integer",
                "java.lang.Short",
                "java.lang.Byte");
        static final Set<String> NAMES = Set.of("java.lang.String", "java.util.UUID");

        private IdTypes() {}
    }
}
