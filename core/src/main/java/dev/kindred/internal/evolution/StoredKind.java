package dev.kindred.internal.evolution;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.internal.model.IdScheme;
import dev.kindred.internal.model.KindModel;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the stored entities of one kind lie, by what their mapping left in the catalog. */
record StoredKind(KindSchema schema) {
    String name() {
        return schema.kind();
    }

    /** How its ids lie in keys. Where no mapping has said so, they are taken to be as this unit has them. */
    IdScheme ids(KindModel now) {
        String described = schema.notes().get(Notes.IDS);
        return described == null ? now.ids().forKind(name()) : IdScheme.parse(name(), described);
    }

    /** What other entities hold to refer to a key. */
    Key referenceTo(Key key) {
        return schema.located() ? key.withParent(null) : key;
    }

    /** The note on an attribute, under any name that it has had. */
    Notes.@Nullable Note note(String path, KindSchema own) {
        String text = text(path, own);
        return text == null ? null : Notes.Note.parse(text);
    }

    /** Whether the stored values of an attribute followed from others. */
    boolean derives(String path, KindSchema own) {
        String text = text(path, own);
        return text != null && text.startsWith(Notes.DERIVED);
    }

    private @Nullable String text(String path, KindSchema own) {
        String ownPrefix = "";
        String stored = "";
        for (String part : path.split("\\.", -1)) {
            String prefix = stored.isEmpty() ? "" : stored + ".";
            stored = Stream.concat(
                            Stream.of(part), own.formerNames().getOrDefault(ownPrefix + part, List.of()).stream())
                    .map(name -> current(prefix + name))
                    .filter(schema.notes()::containsKey)
                    .findFirst()
                    .orElse(prefix + part);
            ownPrefix += part + ".";
        }
        return schema.notes().get(stored);
    }

    /** The properties that a mapping uses or has renamed, as this schema calls them. */
    Set<String> currentNames(KindSchema own) {
        Set<String> names = new HashSet<>();
        own.formerNames().forEach((path, former) -> {
            names.add(current(path));
            former.forEach(name -> names.add(current(path.substring(0, path.lastIndexOf('.') + 1) + name)));
        });
        return names;
    }

    /** A dotted name, with its last part as this schema calls it. */
    String current(String path) {
        String prefix = path.substring(0, path.lastIndexOf('.') + 1);
        return schema.formerNames().entrySet().stream()
                .filter(renamed -> renamed.getKey().startsWith(prefix)
                        && renamed.getKey().lastIndexOf('.') == prefix.length() - 1
                        && renamed.getValue().contains(path.substring(prefix.length())))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(path);
    }
}
