package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.MapperRules;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.ValueModel;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a mapping leaves in the catalog beside its declarations, so that a later one can tell how the data lies. These
 * are the kind's notes: on its ids, on each class that does not give the kind its name, on each attribute's
 * {@link AttributeLayout}, and on its {@link RelationalNames}. Running processes of earlier releases read them too.
 */
final class KindMetadata {
    static final String IDS = "__ids__";
    static final String ID_ATTRIBUTE = "__id__";
    static final String ID_PARTS = "__parts__";
    static final String CLASS = "__class__";

    /** Says that a mapping, and not the native API, declared the kind's expiry. */
    static final String EXPIRES = "__expires__";

    private static final String GENERATION = "layout ";

    private KindMetadata() {}

    /** How often the kind's layout has been replaced, counting from 1; 0 if no mapping has said. */
    static long generationOf(KindSchema schema) {
        String rule = schema.keyRule();
        return rule == null || !rule.startsWith(GENERATION) ? 0 : Long.parseLong(rule.substring(GENERATION.length()));
    }

    /** A process that has declared another generation stops at its next write or query. */
    static KindSchema inGeneration(KindSchema schema, long generation) {
        return schema.withNote(KindSchema.KEY_RULE, GENERATION + generation);
    }

    /** @param unfilled takes the notes on derived values that stored entities lack */
    static KindSchema addTo(
            KindModel kind, KindSchema declared, @Nullable StoredKind before, List<KindSchema> unfilled) {
        Map<String, String> notes = layoutOf(kind);
        AttributePaths.attributes(kind).forEach((name, attribute) -> {
            AttributeLayout old = before == null ? null : before.layoutOf(name, declared);
            List<String> now = AttributeLayout.of(attribute).details();
            // An older version of the application must not make the store forget a newer one's constants.
            if (old != null
                    && old.storage() == AttributeLayout.Storage.ORDINALS
                    && !now.isEmpty()
                    && old.details().size() > now.size()
                    && old.details().subList(0, now.size()).equals(now)) {
                notes.remove(name);
            }
        });
        KindSchema later = KindSchema.of(kind.name());
        for (String name : AttributePaths.derived(kind)) {
            String note = AttributeLayout.DERIVED + notes.getOrDefault(name, AttributeLayout.Storage.VALUE.name());
            if (before != null && !before.derives(name, declared)) {
                notes.remove(name);
                later = later.withNote(name, note);
            } else {
                notes.put(name, note);
            }
        }
        if (declared.features().expiresAt() != null) {
            notes.put(EXPIRES, "");
        }
        forTools(kind).forEach((name, note) -> {
            // An empty one only takes back what an earlier mapping said.
            if (!note.isEmpty() || (before != null && before.schema().notes().containsKey(name))) {
                notes.put(name, note);
            }
        });
        if (!later.notes().isEmpty()) {
            unfilled.add(later);
        }
        return declared.withNotes(notes);
    }

    /** The notes that {@link MapperRules} reads; empty where there is no such rule. */
    private static Map<String, String> forTools(KindModel kind) {
        Attribute version = kind.root().version();
        return Map.of(
                MapperRules.VERSION,
                version == null ? "" : requireNonNull(version.property()),
                MapperRules.LAST_VERSION,
                version == null ? "" : lastVersion(version),
                MapperRules.DERIVES,
                derives(kind) ? "true" : "");
    }

    /** The copy of the id does not count, since no change by a tool touches it. */
    private static boolean derives(KindModel kind) {
        Set<String> ids =
                kind.root().idAttributes().stream().map(Attribute::storedName).collect(Collectors.toSet());
        return kind.classes().stream()
                .flatMap(ClassModel::derived)
                .anyMatch(path -> !ids.contains(path.get(0).storedName()));
    }

    private static String lastVersion(Attribute version) {
        BasicCodec codec = ((ValueModel.Basic) version.value()).codec();
        Object zero = codec.storedType() == Long.class ? codec.toDomain().apply(0L) : null;
        return zero instanceof Integer
                ? "" + Integer.MAX_VALUE
                : zero instanceof Short ? "" + Short.MAX_VALUE : zero instanceof Byte ? "" + Byte.MAX_VALUE : "";
    }

    /** All but the notes on derived values, which are made once those are filled in. */
    static Map<String, String> layoutOf(KindModel kind) {
        Map<String, String> notes = new TreeMap<>();
        AttributePaths.attributes(kind)
                .forEach((name, attribute) ->
                        notes.put(name, AttributeLayout.of(attribute).toString()));
        notes.put(IDS, kind.ids().describe());
        notes.put(ID_ATTRIBUTE, AttributePaths.idAttribute(kind));
        notes.put(
                ID_PARTS,
                AttributePaths.idParts(kind).stream()
                        .map(AttributePaths::lastOf)
                        .collect(joining(",")));
        for (ClassModel type : kind.classes()) {
            if (!type.name().equals(kind.name())) {
                notes.put(CLASS + type.name(), type.storedName());
            }
        }
        return notes;
    }
}
