package dev.kindred.internal.evolution;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Plural;
import jakarta.persistence.PersistenceException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The new positions of the enum constants that have changed places. */
final class Renumbering {
    private record Place(String kind, String path) {}

    private record Constants(List<String> before, List<String> now) {}

    private final Map<Place, Constants> changes = new HashMap<>();

    void add(KindModel kind, StoredKind before, KindSchema own) {
        Map<String, Attribute> attributes = AttributePaths.attributes(kind);
        attributes.forEach((name, attribute) -> {
            AttributeLayout old = before.layoutOf(name, own);
            AttributeLayout now = AttributeLayout.of(attribute);
            if (old != null && !old.keepsPositionsIn(now)) {
                Plural plural = attribute.plural();
                String path = plural != null && plural.hasEntries() ? name + "." + Plural.ENTRY_VALUE : name;
                changes.put(placeOf(kind, path, attributes), new Constants(old.details(), now.details()));
            }
        });
    }

    /** A map whose elements keep the link has its keys in them too. */
    private static Place placeOf(KindModel kind, String path, Map<String, Attribute> attributes) {
        for (Map.Entry<String, Attribute> map : attributes.entrySet()) {
            String keys = map.getKey() + "." + Plural.ENTRY_KEY;
            Plural plural = map.getValue().plural();
            ClassModel target = map.getValue().target();
            if (plural != null && plural.keyProperty() != null && target != null && path.startsWith(keys)) {
                return new Place(target.kind().name(), plural.keyProperty() + path.substring(keys.length()));
            }
        }
        return new Place(kind.name(), path);
    }

    boolean changes(Key holder, String path) {
        return changes.containsKey(new Place(holder.kind(), path));
    }

    /** What a stored value becomes; most stay as they are. */
    @Nullable
    Object of(Entity entity, String path, @Nullable Object value) {
        Key holder = entity.key();
        String inClass = AttributePaths.inClass(String.valueOf(entity.get(KindModel.CLASS_PROPERTY)), path);
        Constants constants =
                changes.getOrDefault(new Place(holder.kind(), inClass), changes.get(new Place(holder.kind(), path)));
        if (constants == null || !(value instanceof Long position)) {
            return value;
        }
        long now = position < 0 || position >= constants.before.size()
                ? -1
                : constants.now.indexOf(constants.before.get(position.intValue()));
        if (now < 0) {
            throw new PersistenceException(
                    "'%s' of %s holds number %d of %s, which its enum no longer has. Keep that constant."
                            .formatted(path, holder, position, constants.before));
        }
        return now;
    }
}
