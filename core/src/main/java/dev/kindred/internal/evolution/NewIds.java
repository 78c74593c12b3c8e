package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.internal.table.IdForm;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.IdScheme;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.ValueModel;
import jakarta.persistence.PersistenceException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells whether a kind's id is made of other values than before, and gives a stored entity the last part of its new key. */
final class NewIds {
    private final Map<String, KindSchema> own;
    private final Renumbering renumbering;
    private final UnaryOperator<Key> newKeys;

    /** @param newKeys gives the new key of the entity that a stored reference leads to */
    NewIds(Map<String, KindSchema> own, Renumbering renumbering, UnaryOperator<Key> newKeys) {
        this.own = own;
        this.renumbering = renumbering;
        this.newKeys = newKeys;
    }

    /** Whether what was an ordinary attribute has become the id. */
    static boolean takesAnotherId(KindModel kind, StoredKind before, KindSchema own) {
        String old = before.schema().notes().get(KindMetadata.ID_ATTRIBUTE);
        if (old == null
                || old.equals(AttributePaths.idAttribute(kind))
                || !before.relational().storedPositionsOfId(kind).isEmpty()) {
            return false;
        }
        List<String> parts = Stream.of(old.split(",", -1)).map(before::current).toList();
        return kind.root().idAttributes().stream()
                .map(Attribute::storedName)
                .filter(name -> before.layoutOf(name, own) != null)
                .anyMatch(name -> Stream.concat(
                                Stream.of(name), own.formerNames().getOrDefault(name, List.of()).stream())
                        .map(before::current)
                        .noneMatch(parts::contains));
    }

    /** Hibernate orders the parts of most composite ids by name, so a rename is enough to do this. */
    static boolean reordersId(KindModel kind, StoredKind before, KindSchema own) {
        List<Integer> positions = before.relational().storedPositionsOfId(kind);
        if (!positions.isEmpty()) {
            return IntStream.range(0, positions.size()).anyMatch(position -> positions.get(position) != position);
        }
        List<String> old = List.of(
                before.schema().notes().getOrDefault(KindMetadata.ID_PARTS, "").split(",", -1));
        List<String> now = AttributePaths.idParts(kind);
        return IntStream.range(0, now.size()).anyMatch(position -> {
            String part = now.get(position);
            List<String> names = new ArrayList<>(own.formerNames().getOrDefault(part, List.of()));
            names.add(AttributePaths.lastOf(part));
            return old.size() == now.size()
                    && !names.contains(old.get(position))
                    && names.stream().anyMatch(old::contains);
        });
    }

    Key of(Entity entity, KindModel kind, StoredKind before) {
        Key key = entity.key();
        KindSchema schema = requireNonNull(own.get(kind.name()));
        IdScheme from = before.ids(kind);
        boolean byName = takesAnotherId(kind, before, schema) || reordersId(kind, before, schema);
        boolean renumbered = IntStream.range(0, from.parts().size())
                .anyMatch(i -> renumbering.changes(key, AttributePaths.idPart(i)));
        if (!byName
                && !renumbered
                && (kind.ids().form() == IdForm.KEY
                        || from.describe().equals(kind.ids().describe()))) {
            return key.name() == null ? Key.of(kind.name(), key.id()) : Key.of(kind.name(), key.name());
        }
        List<@Nullable Object> parts = new ArrayList<>(from.partsOf(key));
        if (byName || parts.size() != kind.ids().parts().size()) {
            if (renumbered) {
                throw new PersistenceException(
                        "The id of %s has other parts, and an enum whose constants have changed places. Move the data for one change at a time."
                                .formatted(kind));
            }
            List<Integer> positions = before.relational().storedPositionsOfId(kind);
            String oldName = before.schema().notes().get(KindMetadata.ID_ATTRIBUTE);
            Entity withId = oldName == null || entity.has(oldName) ? entity : entity.with(oldName, parts.get(0));
            parts.clear();
            if (positions.size() == from.parts().size()
                    && positions.size() == kind.ids().parts().size()) {
                positions.forEach(position -> parts.add(from.partsOf(key).get(position)));
            } else {
                kind.root().idAttributes().forEach(id -> addParts(id, withId, withId, parts));
            }
        } else {
            for (int i = 0; i < parts.size(); i++) {
                parts.set(i, renumbering.of(entity, AttributePaths.idPart(i), parts.get(i)));
            }
        }
        try {
            return kind.ids().converting(parts);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new PersistenceException(
                    "%s gives %s as its id, which cannot become %s. Change or delete that entity."
                            .formatted(key, parts, kind.ids().describe()),
                    e);
        }
    }

    /** The parts of a new id, from the properties of their names. */
    private void addParts(Attribute id, PropertyContainer container, Entity entity, List<@Nullable Object> parts) {
        Object value = container.has(id.storedName()) ? container.get(id.storedName()) : entity.get(id.storedName());
        ClassModel target = id.target();
        if (id.value() instanceof ValueModel.Embedded embedded) {
            embedded.attributes()
                    .forEach(part ->
                            addParts(part, value instanceof EmbeddedEntity inner ? inner : entity, entity, parts));
        } else if (target != null && value instanceof Key reference) {
            parts.addAll(target.kind().ids().partsOf(newKeys.apply(reference)));
        } else {
            parts.add(renumbering.of(entity, id.storedName(), value));
        }
    }
}
