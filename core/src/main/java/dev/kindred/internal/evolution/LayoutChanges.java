package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.KindSchema;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/**
 * Finds where a unit's classes would look for data in another place than the store has it in, and a {@link Move} can
 * take it there: other keys, another kind, the other side of a relation, other positions of enums, or other properties.
 */
final class LayoutChanges {
    private final Map<String, KindModel> kinds;
    private final Map<String, KindSchema> own;
    private final Map<String, AttributeRenames> renames;
    private final Map<String, StoredKind> stored;
    private final StoredData data;
    private final List<String> refusals = new ArrayList<>();

    /** @param renames for each of the unit's kinds that the store has */
    LayoutChanges(
            Map<String, KindModel> kinds,
            Map<String, KindSchema> own,
            Map<String, AttributeRenames> renames,
            Map<String, StoredKind> stored,
            StoredData data) {
        this.kinds = kinds;
        this.own = own;
        this.renames = renames;
        this.stored = stored;
        this.data = data;
    }

    /** The changes that need stored entities to be moved, in words. */
    List<String> needingAMove() {
        List<String> found = new ArrayList<>();
        for (KindModel kind : kinds.values()) {
            List<String> changes = changesOf(kind);
            if (!changes.isEmpty() && data.hasEntities(kind.name())) {
                found.addAll(changes);
            }
            for (ClassModel type : kind.classes()) {
                for (StoredKind other : otherKindsOf(type)) {
                    String change = "%s is mapped to the kind %s, but has entities of the kind %s"
                            .formatted(type, kind, other.name());
                    checkAlone(change, type, other);
                    found.add(change);
                }
            }
        }
        return found;
    }

    /** What {@link #needingAMove} has met that no move can mend. */
    List<String> refusals() {
        return refusals;
    }

    /** A move follows relations and enums by kind, so it would lose those of a class that goes to another. */
    private void checkAlone(String change, ClassModel type, StoredKind from) {
        List<String> others = new ArrayList<>(attributeChanges(
                type.kind(),
                from,
                (name, attribute) -> name.startsWith("id#")
                        || name.startsWith(AttributePaths.inClass(type.storedName(), ""))
                        || type.attributes().stream()
                                .anyMatch(held -> (name + ".").startsWith(held.storedName() + "."))));
        for (KindModel holder : kinds.values()) {
            StoredKind before = stored.get(holder.name());
            if (before != null && data.hasEntities(holder.name())) {
                others.addAll(attributeChanges(
                        holder,
                        before,
                        (name, attribute) ->
                                attribute.target() != null && type.isA(requireNonNull(attribute.target()))));
            }
        }
        others.addAll(new AttributeRenames(
                        type.kind(), requireNonNull(own.get(type.kind().name())), from)
                .differences());
        if (!others.isEmpty()) {
            refusals.add(
                    "%s; and %s. One move cannot do both. Change the superclass alone and call Kindred.moveData, then make the other changes and call it again."
                            .formatted(change, String.join("; ", others)));
        }
    }

    /** The changes to one kind, which matter only if it has entities. */
    List<String> changesOf(KindModel kind) {
        AttributeRenames renamed = renames.get(kind.name());
        if (renamed == null) {
            return List.of();
        }
        StoredKind before = renamed.afterMoves();
        List<String> found = new ArrayList<>();
        if (changesOwner(kind, before.schema())) {
            found.add("%s is stored as %s, but mapped as %s"
                    .formatted(kind, describe(before.schema().owners()), describe(ownersOf(kind))));
        }
        if (!before.ids(kind).describe().equals(kind.ids().describe())) {
            found.add("the id of %s is stored as %s, but mapped as %s"
                    .formatted(kind, before.ids(kind).describe(), kind.ids().describe()));
        } else if (NewIds.reordersId(kind, before, requireNonNull(own.get(kind.name())))) {
            found.add("the parts of the id of %s are stored in the order %s, but mapped in the order %s"
                    .formatted(
                            kind,
                            before.schema().notes().get(KindMetadata.ID_PARTS),
                            KindMetadata.layoutOf(kind).get(KindMetadata.ID_PARTS)));
        } else if (NewIds.takesAnotherId(kind, before, requireNonNull(own.get(kind.name())))) {
            found.add("the id of %s is stored as %s, but mapped as %s"
                    .formatted(
                            kind,
                            before.schema().notes().get(KindMetadata.ID_ATTRIBUTE),
                            AttributePaths.idAttribute(kind)));
        } else if (found.isEmpty() && before.schema().located() != kind.isLocated()) {
            found.add("the ids of %s are stored as %sunique across owners"
                    .formatted(kind, kind.isLocated() ? "not " : ""));
        }
        found.addAll(attributeChanges(kind, before, (name, attribute) -> true));
        found.addAll(renamed.changes());
        return found;
    }

    private List<String> attributeChanges(KindModel kind, StoredKind before, BiPredicate<String, Attribute> wanted) {
        List<String> found = new ArrayList<>();
        AttributePaths.attributes(kind).forEach((name, attribute) -> {
            AttributeLayout old =
                    wanted.test(name, attribute) ? before.layoutOf(name, requireNonNull(own.get(kind.name()))) : null;
            AttributeLayout now = AttributeLayout.of(attribute);
            if (old != null && old.isRelinkedAs(now)) {
                found.add("%s.%s is stored %s, but mapped %s".formatted(kind, name, old.place(), now.place()));
            } else if (old != null && !old.keepsPositionsIn(now)) {
                found.add("%s.%s is stored by position among %s, but its enum has %s"
                        .formatted(kind, name, old.details(), now.details()));
            }
        });
        return found;
    }

    private static Set<String> ownersOf(KindModel kind) {
        return kind.ownerKind() == null ? Set.of() : Set.of(kind.ownerKind());
    }

    /** Where the id is the whole key, a first owner changes no key that is stored. */
    private static boolean changesOwner(KindModel kind, KindSchema before) {
        return !before.owners().equals(ownersOf(kind))
                && (kind.isLocated() || !before.owners().isEmpty());
    }

    /** A class's entities may lie in another kind, as when it has gained or lost a superclass. */
    private List<StoredKind> otherKindsOf(ClassModel type) {
        List<StoredKind> found = new ArrayList<>();
        KindModel kind = type.kind();
        for (String name : type.names()) {
            if (!kinds.containsKey(name) && stored.containsKey(name) && data.hasEntities(name)) {
                found.add(requireNonNull(stored.get(name)));
            }
            for (StoredKind other : stored.values()) {
                String storedAs = other.schema().notes().get(KindMetadata.CLASS + name);
                if (storedAs == null
                        || (other.name().equals(kind.name()) && type.names().contains(storedAs))) {
                    continue;
                }
                if (!data.hasEntities(other.name(), storedAs)) {
                    continue;
                }
                if (type.names().contains(storedAs)) {
                    found.add(other);
                } else {
                    refusals.add("The entities of %s are stored under the name %s. Give the class @FormerName(\"%s\")."
                            .formatted(type, storedAs, storedAs));
                }
            }
        }
        return found;
    }

    private static String describe(Set<String> owners) {
        return owners.isEmpty() ? "unowned" : "owned by " + String.join(" and ", owners);
    }
}
