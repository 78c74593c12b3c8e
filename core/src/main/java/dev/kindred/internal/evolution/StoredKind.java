package dev.kindred.internal.evolution;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.internal.model.IdScheme;
import dev.kindred.internal.model.KindModel;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the stored entities of one kind lie, by what their mapping left in the catalog. */
final class StoredKind {
    private final KindSchema schema;
    private final RelationalNames relational;
    private final NavigableSet<String> noted;

    StoredKind(KindSchema schema) {
        this.schema = schema;
        this.relational = RelationalNames.in(schema);
        this.noted = new TreeSet<>(schema.notes().keySet());
    }

    /** By name. */
    static Map<String, StoredKind> allIn(Datastore datastore) {
        Map<String, StoredKind> byName = new TreeMap<>();
        datastore.kinds().forEach(schema -> byName.put(schema.kind(), new StoredKind(schema)));
        return byName;
    }

    KindSchema schema() {
        return schema;
    }

    RelationalNames relational() {
        return relational;
    }

    /** By each entity name that is not the kind's, the name that such entities are stored under. */
    Map<String, String> subclasses() {
        Map<String, String> names = new TreeMap<>();
        schema.notes().forEach((name, storedAs) -> {
            if (name.startsWith(KindMetadata.CLASS)) {
                names.put(name.substring(KindMetadata.CLASS.length()), storedAs);
            }
        });
        return names;
    }

    /** Whether a mapping has had an attribute at a stored path, or within it. */
    boolean describes(String path) {
        String within = noted.ceiling(path + ".");
        return noted.contains(path) || (within != null && within.startsWith(path + "."));
    }

    String name() {
        return schema.kind();
    }

    /** How its ids lie in keys. Where no mapping has said so, they are taken to be as this unit has them. */
    IdScheme ids(KindModel now) {
        String described = schema.notes().get(KindMetadata.IDS);
        return described == null ? now.ids().forKind(name()) : IdScheme.parse(name(), described);
    }

    /** What other entities hold to refer to a key. */
    Key referenceTo(Key key) {
        return schema.located() ? key.withParent(null) : key;
    }

    /** How an attribute is stored, under any name that it has had. */
    @Nullable
    AttributeLayout layoutOf(String path, KindSchema own) {
        String text = schema.notes().get(storedPath(path, own));
        return text == null ? null : AttributeLayout.parse(text);
    }

    /** Whether the stored values of an attribute followed from others. */
    boolean derives(String path, KindSchema own) {
        return isDerived(storedPath(path, own));
    }

    boolean isDerived(String storedPath) {
        return schema.notes().getOrDefault(storedPath, "").startsWith(AttributeLayout.DERIVED);
    }

    /** What this schema calls a path of a mapping's, whose former names it may not have met yet. */
    String storedPath(String path, KindSchema own) {
        String ownPrefix = "";
        String stored = "";
        for (String part : path.split("\\.", -1)) {
            String prefix = stored.isEmpty() ? "" : stored + ".";
            stored = Stream.concat(
                            Stream.of(part), own.formerNames().getOrDefault(ownPrefix + part, List.of()).stream())
                    .map(name -> current(prefix + name))
                    .filter(this::describes)
                    .findFirst()
                    .orElseGet(() -> current(prefix + part));
            ownPrefix += part + ".";
        }
        return stored;
    }

    /** The properties that a mapping uses or has renamed, as this schema calls them. */
    Set<String> currentNames(KindSchema own) {
        Set<String> names = new HashSet<>();
        own.formerNames().forEach((path, former) -> {
            names.add(current(path));
            former.forEach(name -> names.add(current(AttributePaths.parentOf(path) + name)));
        });
        return names;
    }

    /** A dotted name, with its last part as this schema calls it. */
    String current(String path) {
        String prefix = AttributePaths.parentOf(path);
        return schema.formerNames().entrySet().stream()
                .filter(renamed -> renamed.getKey().startsWith(prefix)
                        && renamed.getKey().lastIndexOf('.') == prefix.length() - 1
                        && renamed.getValue().contains(path.substring(prefix.length())))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(path);
    }
}
