package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.rules.StoredNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds where a unit's classes would look for data in another place than the store has it in. */
final class Differences {
    private final Map<String, KindModel> kinds;
    private final Map<String, KindSchema> own;
    private final Map<String, StoredKind> stored;
    private final Predicate<Query> exists;

    /** @param exists whether a query finds an entity in any namespace */
    Differences(
            Map<String, KindModel> kinds,
            Map<String, KindSchema> own,
            Map<String, StoredKind> stored,
            Predicate<Query> exists) {
        this.kinds = kinds;
        this.own = own;
        this.stored = stored;
        this.exists = exists;
    }

    /** The changes that need stored entities to be moved, in words. */
    List<String> needingAMove() {
        List<String> found = new ArrayList<>();
        for (KindModel kind : kinds.values()) {
            StoredKind before = stored.get(kind.name());
            List<String> changes = before == null ? List.of() : changesOf(kind, before);
            if (!changes.isEmpty() && exists.test(Query.kind(kind.name()))) {
                found.addAll(changes);
            }
            if (before != null) {
                checkSpelling(kind, before);
                checkRelations(kind, before);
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

    /** Adding {@code @Column(name = "first_name")} to {@code firstName} changes nothing in SQL, but is a rename here. */
    private void checkSpelling(KindModel kind, StoredKind before) {
        KindSchema schema = requireNonNull(own.get(kind.name()));
        Set<String> mapped = before.currentNames(schema);
        for (String name : schema.formerNames().keySet()) {
            for (String old :
                    before.note(name, schema) == null ? before.schema().notes().keySet() : Set.<String>of()) {
                if (StoredNames.loosely(old).equals(StoredNames.loosely(name))
                        && !old.startsWith("__")
                        && !mapped.contains(old)
                        && exists.test(Query.kind(kind.name()))) {
                    throw new DatastoreException(
                            "%s.%s is new, and its values seem to be stored as '%s'. Give it @FormerName(\"%s\"), or a @Column name that differs by more than case and underscores."
                                    .formatted(kind, name, old, Notes.lastOf(old)));
                }
            }
        }
    }

    /** A relation would pass over the keys of another kind, and over the plain ids that its column used to hold. */
    private void checkRelations(KindModel kind, StoredKind before) {
        KindSchema schema = requireNonNull(own.get(kind.name()));
        Set<String> mapped = before.currentNames(schema);
        Predicate<String> isSet =
                property -> exists.test(Query.kind(kind.name()).where(Filter.gt(property, null)));
        Notes.attributes(kind).forEach((name, attribute) -> {
            ClassModel target = attribute.target();
            String was = before.schema().references().get(before.current(name));
            if (target != null
                    && was != null
                    && target.kind().classes().stream()
                            .noneMatch(type -> type.names().contains(was))
                    && isSet.test(name)) {
                throw new DatastoreException(
                        "%s.%s is stored as referring to %s, but is mapped to %s. Give the attribute another name."
                                .formatted(kind, name, was, target));
            }
            for (String old : target != null && before.note(name, schema) == null
                    ? before.schema().notes().keySet()
                    : Set.<String>of()) {
                if (StoredNames.loosely(old).equals(StoredNames.loosely(name + "id"))
                        && !mapped.contains(old)
                        && isSet.test(old)) {
                    throw new DatastoreException(
                            "%s.%s is new, and its targets seem to be stored as the ids in '%s'. With Datastore.rewrite, set '%s' to their keys and remove '%s'."
                                    .formatted(kind, name, old, name, old));
                }
            }
        });
    }

    /** A move follows relations and enums by kind, so it would lose those of a class that goes to another. */
    private void checkAlone(String change, ClassModel type, StoredKind from) {
        List<String> others = new ArrayList<>(attributeChanges(
                type.kind(),
                from,
                (name, attribute) -> name.startsWith("id#")
                        || name.startsWith(Notes.inClass(type.storedName(), ""))
                        || type.attributes().stream()
                                .anyMatch(held -> (name + ".").startsWith(held.storedName() + "."))));
        for (KindModel holder : kinds.values()) {
            StoredKind before = stored.get(holder.name());
            if (before != null && exists.test(Query.kind(holder.name()))) {
                others.addAll(attributeChanges(
                        holder,
                        before,
                        (name, attribute) ->
                                attribute.target() != null && type.isA(requireNonNull(attribute.target()))));
            }
        }
        if (!others.isEmpty()) {
            throw new DatastoreException(
                    "%s; and %s. One move cannot do both. Change the superclass alone and call Kindred.moveData, then make the other changes and call it again."
                            .formatted(change, String.join("; ", others)));
        }
    }

    /** The changes to one kind, which matter only if it has entities. */
    List<String> changesOf(KindModel kind, StoredKind before) {
        List<String> found = new ArrayList<>();
        if (changesOwner(kind, before.schema())) {
            found.add("%s is stored as %s, but mapped as %s"
                    .formatted(kind, describe(before.schema().owners()), describe(ownersOf(kind))));
        }
        if (!before.ids(kind).describe().equals(kind.ids().describe())) {
            found.add("the id of %s is stored as %s, but mapped as %s"
                    .formatted(kind, before.ids(kind).describe(), kind.ids().describe()));
        } else if (reordersId(kind, before, requireNonNull(own.get(kind.name())))) {
            found.add("the parts of the id of %s are stored in the order %s, but mapped in the order %s"
                    .formatted(
                            kind,
                            before.schema().notes().get(Notes.ID_PARTS),
                            Notes.of(kind).get(Notes.ID_PARTS)));
        } else if (takesAnotherId(kind, before, requireNonNull(own.get(kind.name())))) {
            found.add("the id of %s is stored as %s, but mapped as %s"
                    .formatted(kind, before.schema().notes().get(Notes.ID_ATTRIBUTE), Notes.idAttribute(kind)));
        } else if (found.isEmpty() && before.schema().located() != kind.isLocated()) {
            found.add("the ids of %s are stored as %sunique across owners"
                    .formatted(kind, kind.isLocated() ? "not " : ""));
        }
        found.addAll(attributeChanges(kind, before, (name, attribute) -> true));
        return found;
    }

    private List<String> attributeChanges(KindModel kind, StoredKind before, BiPredicate<String, Attribute> wanted) {
        List<String> found = new ArrayList<>();
        Notes.attributes(kind).forEach((name, attribute) -> {
            Notes.Note old =
                    wanted.test(name, attribute) ? before.note(name, requireNonNull(own.get(kind.name()))) : null;
            Notes.Note now = Notes.Note.of(attribute);
            if (old != null && isRelinked(old, now)) {
                found.add("%s.%s is stored %s, but mapped %s".formatted(kind, name, describe(old), describe(now)));
            } else if (old != null && !renumbering(old, now).isEmpty()) {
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

    /** Whether what was an ordinary attribute has become the id. */
    static boolean takesAnotherId(KindModel kind, StoredKind before, KindSchema own) {
        String old = before.schema().notes().get(Notes.ID_ATTRIBUTE);
        if (old == null || old.equals(Notes.idAttribute(kind))) {
            return false;
        }
        List<String> parts = Stream.of(old.split(",", -1)).map(before::current).toList();
        return kind.root().idAttributes().stream()
                .map(Attribute::storedName)
                .filter(name -> before.note(name, own) != null)
                .anyMatch(name -> Stream.concat(
                                Stream.of(name), own.formerNames().getOrDefault(name, List.of()).stream())
                        .map(before::current)
                        .noneMatch(parts::contains));
    }

    /** Hibernate orders the parts of most composite ids by name, so a rename is enough to do this. */
    static boolean reordersId(KindModel kind, StoredKind before, KindSchema own) {
        List<String> old =
                List.of(before.schema().notes().getOrDefault(Notes.ID_PARTS, "").split(",", -1));
        List<String> now = Notes.idParts(kind);
        return IntStream.range(0, now.size()).anyMatch(position -> {
            String part = now.get(position);
            List<String> names = new ArrayList<>(own.formerNames().getOrDefault(part, List.of()));
            names.add(Notes.lastOf(part));
            return old.size() == now.size()
                    && !names.contains(old.get(position))
                    && names.stream().anyMatch(old::contains);
        });
    }

    static boolean isRelinked(Notes.Note old, Notes.Note now) {
        return old.sort() != now.sort() && old.sort().isRelation() && now.sort().isRelation();
    }

    /** The new position of each constant that has another now. */
    static Map<Long, Long> renumbering(Notes.Note old, Notes.Note now) {
        Map<Long, Long> moved = new HashMap<>();
        if (old.sort() == Notes.Sort.ORDINALS && now.sort() == Notes.Sort.ORDINALS) {
            for (int from = 0; from < old.details().size(); from++) {
                int to = now.details().indexOf(old.details().get(from));
                if (to >= 0 && to != from) {
                    moved.put((long) from, (long) to);
                }
            }
        }
        return moved;
    }

    /** A class's entities may lie in another kind, as when it has gained or lost a superclass. */
    private List<StoredKind> otherKindsOf(ClassModel type) {
        List<StoredKind> found = new ArrayList<>();
        KindModel kind = type.kind();
        for (String name : type.names()) {
            if (!kinds.containsKey(name) && stored.containsKey(name) && exists.test(Query.kind(name))) {
                found.add(requireNonNull(stored.get(name)));
            }
            for (StoredKind other : stored.values()) {
                String storedAs = other.schema().notes().get(Notes.CLASS + name);
                if (storedAs == null
                        || (other.name().equals(kind.name()) && type.names().contains(storedAs))) {
                    continue;
                }
                Query all = Query.kind(other.name());
                if (!exists.test(
                        storedAs.equals(other.name())
                                ? all
                                : all.where(Filter.eq(KindModel.CLASS_PROPERTY, storedAs)))) {
                    continue;
                }
                if (!type.names().contains(storedAs)) {
                    throw new DatastoreException(
                            "The entities of %s are stored under the name %s. Give the class @FormerName(\"%s\")."
                                    .formatted(type, storedAs, storedAs));
                }
                found.add(other);
            }
        }
        return found;
    }

    private static String describe(Set<String> owners) {
        return owners.isEmpty() ? "unowned" : "owned by " + String.join(" and ", owners);
    }

    private static String describe(Notes.Note relation) {
        return switch (relation.sort()) {
            case PARENT -> "in its own key";
            case CHILDREN -> "in its targets' keys";
            case REFERRERS -> "in a property of its targets";
            default -> "in a property of its own";
        };
    }
}
