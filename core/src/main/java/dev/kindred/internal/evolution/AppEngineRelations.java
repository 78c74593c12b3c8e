package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.rules.StoredNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds relations where the plugin kept them. From its second storage version on, an entity lists the keys of all its
 * targets. In the first, children only lie under their parent, and each has its position in a list. The provider keeps a
 * one-to-many's links and positions in the targets.
 */
final class AppEngineRelations {
    private static final List<String> POSITION_SUFFIXES = List.of("_INTEGER_IDX", "_IDX", "_ORDER");

    /** A relation that its targets keep, with the properties in which they may have had their positions. */
    private record Incoming(ClassModel holder, Attribute attribute, List<String> oldPositions) {}

    /** A target's place in a relation, of which it has only one. */
    private record Membership(Attribute relation, Key target) {}

    private final Datastore datastore;
    private final Map<Membership, Key> listedBy = new HashMap<>();
    private final Map<KindModel, List<Incoming>> incoming = new HashMap<>();

    AppEngineRelations(Datastore datastore, Collection<KindModel> kinds) {
        this.datastore = datastore;
        Set<Attribute> seen = new HashSet<>();
        kinds.stream().flatMap(kind -> kind.classes().stream()).forEach(holder -> {
            for (Attribute attribute : holder.attributes()) {
                if (attribute.isKeptByTargets() && seen.add(attribute)) {
                    incoming.computeIfAbsent(requireNonNull(attribute.target()).kind(), unused -> new ArrayList<>())
                            .add(new Incoming(holder, attribute, oldPositions(holder, attribute)));
                }
            }
        });
    }

    private static List<String> oldPositions(ClassModel holder, Attribute attribute) {
        Stream<String> stated = new FormerMapping(holder, attribute).orderColumns();
        return Stream.concat(POSITION_SUFFIXES.stream().map(attribute.name()::concat), stated)
                .filter(name -> requireNonNull(attribute.target()).attributes().stream()
                        .noneMatch(own -> name.equals(own.property())))
                .toList();
    }

    /**
     * The property in which the plugin kept a relation, or null. That of a to-one is named after the attribute and the target's
     * id field, which may since have been renamed, unless it has a column.
     */
    static @Nullable String propertyOf(Attribute relation, Entity entity, ClassModel type) {
        if (relation.plural() != null) {
            return entity.has(relation.name()) ? relation.name() : null;
        }
        ClassModel target = requireNonNull(relation.target());
        String prefix = relation.name() + "_";
        for (String name : entity.properties().keySet()) {
            Object held = entity.get(name);
            boolean fits = held instanceof Key key
                    && target.kind().classes().stream()
                            .anyMatch(each -> each.names().contains(key.kind()));
            if ((fits || held == null)
                    && !name.equals(relation.name())
                    && (name.startsWith(prefix)
                            ? fits || name.endsWith("_OID") || target.attribute(name.substring(prefix.length())) != null
                            : isColumnOf(relation, name, type))
                    && type.attributes().stream()
                            .noneMatch(other -> name.equals(other.property())
                                    || (other.name().startsWith(prefix) && name.startsWith(other.name() + "_")))) {
                return name;
            }
        }
        return relation.isKeptByTargets() && entity.has(relation.name()) ? relation.name() : null;
    }

    private static boolean isColumnOf(Attribute relation, String name, ClassModel type) {
        return type.columns().stream()
                .anyMatch(column -> column.path().equals(relation.storedName())
                        && StoredNames.loosely(column.column()).equals(StoredNames.loosely(name)));
    }

    /** The target of a to-one for which an entity has no property, as in the first storage version; or null. */
    @Nullable
    Key impliedTarget(Attribute relation, Entity entity, ClassModel type) {
        if (relation.is(Attribute.Trait.PLACES_TARGETS)) {
            return unclaimedChild(relation, entity, type);
        }
        if (requireNonNull(relation.target()).kind().ownerKind() == null
                && rivalsOf(relation, type).stream().anyMatch(other -> isUnstoredToOne(other, entity, type))) {
            // Two relations that would own one kind are both mapped as references, and this refuses a child of either.
            unclaimedChild(relation, entity, type);
        }
        return throughParent(entity, type).stream()
                .filter(other -> other.attribute.link().equals(new Link.Referrers(relation.storedName())))
                .findFirst()
                .map(other -> entity.key().parent())
                .orElse(null);
    }

    /** A class's other relations to the same kind. The mapping lets only one own it, but the plugin let all. */
    private static List<Attribute> rivalsOf(Attribute relation, ClassModel type) {
        KindModel kind = requireNonNull(relation.target()).kind();
        return type.attributes().stream()
                .filter(other -> !other.equals(relation)
                        && other.target() != null
                        && kind.equals(other.target().kind()))
                .toList();
    }

    private static boolean isUnstoredToOne(Attribute relation, Entity holder, ClassModel type) {
        return relation.plural() == null
                && relation.property() != null
                && !holder.has(relation.storedName())
                && propertyOf(relation, holder, type) == null;
    }

    /**
     * The first child that no other relation owns. That another names a child does not settle it: the first storage version
     * stores an unowned relation just as the later ones store an owned one.
     */
    private @Nullable Key unclaimedChild(Attribute relation, Entity holder, ClassModel type) {
        List<Key> children = new ArrayList<>(childrenOf(holder, relation));
        Map<Key, Attribute> doubtful = new HashMap<>();
        List<Attribute> unstored = new ArrayList<>();
        for (Attribute other : children.isEmpty() ? List.<Attribute>of() : rivalsOf(relation, type)) {
            String property = holder.has(other.storedName()) ? other.storedName() : propertyOf(other, holder, type);
            Set<Object> named = new HashSet<>();
            if (property != null) {
                named.addAll(Attribute.elementsOf(holder.get(property)));
            } else if (other.isKeptByTargets()) {
                for (Entity child : datastore.getAll(children).values()) {
                    if (isMarkedAsIn(other, child, type)) {
                        children.remove(child.key());
                    } else if (other.link() instanceof Link.Referrers link && child.get(link.path()) != null) {
                        named.add(child.key());
                    }
                }
            } else if (isUnstoredToOne(other, holder, type)) {
                unstored.add(other);
            }
            FormerMapping former = new FormerMapping(type, other);
            if (former.wasOwned()) {
                children.removeAll(named);
            } else if (!former.wasUnowned()) {
                children.stream().filter(named::contains).forEach(child -> doubtful.put(child, other));
            }
        }
        if (!children.isEmpty() && doubtful.containsKey(children.get(0))) {
            throw new IllegalArgumentException(
                    "'%s' names %s, which may also belong to '%s'. If it does, mark '%1$s' @Unowned, with no cascade of REMOVE. If not, set '%3$s' to null with Datastore.rewrite."
                            .formatted(doubtful.get(children.get(0)), children.get(0), relation));
        }
        if (!children.isEmpty() && !unstored.isEmpty()) {
            throw new IllegalArgumentException(
                    "nothing says whether %s belongs to '%s' or '%s'. Set those properties to a key or null with Datastore.rewrite."
                            .formatted(children.get(0), relation, unstored.get(0)));
        }
        return children.isEmpty() ? null : children.get(0);
    }

    /** Whether a child has its position in a list of the first storage version, or what the conversion has made of that. */
    private static boolean isMarkedAsIn(Attribute relation, Entity child, ClassModel holder) {
        String position = positionProperty(relation);
        return (position != null && child.get(position) != null)
                || oldPositions(holder, relation).stream()
                        .anyMatch(old -> child.get(old) instanceof Long index && index >= 0);
    }

    /** The relations by which an entity's parent may hold it. */
    private List<Incoming> throughParent(Entity entity, ClassModel type) {
        Key parent = entity.key().parent();
        return parent == null
                ? List.of()
                : incoming.getOrDefault(type.kind(), List.of()).stream()
                        .filter(other -> other.holder.kind().name().equals(parent.kind())
                                && type.isA(requireNonNull(other.attribute.target())))
                        .toList();
    }

    /** Gives a child of the first storage version its position and link, unless its parent's list has given them. */
    void placeChild(Entity child, ClassModel type, Entity.Builder converted) {
        List<Incoming> holders = throughParent(child, type);
        for (Incoming holder : holders) {
            boolean member = holders.size() == 1 && type.kind().ownerKind() == null;
            for (String old : holder.oldPositions) {
                if (child.has(old)) {
                    converted.remove(old);
                    String position = positionProperty(holder.attribute);
                    if (child.get(old) instanceof Long index && index >= 0) {
                        member = true;
                        if (position != null && !child.has(position)) {
                            converted.set(position, index);
                        }
                    }
                }
            }
            if (member
                    && holder.attribute.link() instanceof Link.Referrers link
                    && link.path().startsWith("$")
                    && !child.has(link.path())) {
                converted.set(link.path(), child.key().parent());
            }
        }
    }

    private static @Nullable String positionProperty(Attribute relation) {
        Plural plural = relation.plural();
        return plural != null
                        && plural.shape() == Plural.Shape.BAG
                        && plural.orderBy().isEmpty()
                ? Plural.IMPORTED_POSITION
                : plural == null ? null : plural.keyProperty();
    }

    /** By each target that an entity lists, the properties that take the place of that list. */
    Map<Key, Map<String, Object>> linksFrom(Entity holder, ClassModel type) {
        Map<Key, Map<String, Object>> links = new LinkedHashMap<>();
        for (Attribute relation : type.attributes()) {
            String property = relation.isKeptByTargets() ? propertyOf(relation, holder, type) : null;
            if (property != null) {
                addLinks(holder, relation, Attribute.elementsOf(holder.get(property)), links);
            }
        }
        links.values().removeIf(Map::isEmpty);
        return links;
    }

    private void addLinks(Entity holder, Attribute relation, List<?> listed, Map<Key, Map<String, Object>> links) {
        Plural plural = relation.plural();
        int step = plural != null && plural.shape() == Plural.Shape.MAP ? 2 : 1;
        Map<Key, @Nullable Object> mapKeys = new LinkedHashMap<>();
        Set<Key> repeated = new HashSet<>();
        for (int i = step - 1; i < listed.size(); i += step) {
            if (listed.get(i) instanceof Key target) {
                if (mapKeys.containsKey(target) && plural != null && plural.shape() != Plural.Shape.SET) {
                    repeated.add(target);
                }
                mapKeys.put(target, listed.get(i + 1 - step));
            }
        }
        ClassModel target = requireNonNull(relation.target());
        String link = relation.link() instanceof Link.Referrers referrers ? referrers.path() : null;
        Attribute otherSide = link == null ? null : target.attribute(link);
        if (link != null && (link.contains(".") || (otherSide != null && otherSide.plural() != null))) {
            // The other side of a many-to-many has a list of its own.
            return;
        }
        Map<Key, Entity> existing = datastore.getAll(mapKeys.keySet());
        mapKeys.keySet().retainAll(existing.keySet());
        for (Entity member : existing.values()) {
            if (repeated.contains(member.key())) {
                throw shared(relation, member.key(), "more than once");
            }
            if (link != null) {
                claim(holder.key(), relation, member, link);
            }
        }
        if (link == null) {
            checkChildren(holder, relation, mapKeys.keySet());
        } else if (otherSide == null) {
            // Without a link of their own, these would count as children of the first storage version.
            childrenOf(holder, relation).stream()
                    .filter(child -> !mapKeys.containsKey(child)
                            && datastore
                                    .get(child)
                                    .filter(found -> found.has(link))
                                    .isEmpty())
                    .forEach(child -> links.computeIfAbsent(child, unused -> new HashMap<>())
                            .put(link, null));
        }
        String position = positionProperty(relation);
        long index = 0;
        for (Map.Entry<Key, @Nullable Object> member : mapKeys.entrySet()) {
            Map<String, Object> properties = links.computeIfAbsent(member.getKey(), unused -> new HashMap<>());
            if (link != null
                    && (otherSide == null
                            || propertyOf(otherSide, requireNonNull(existing.get(member.getKey())), target) == null)) {
                properties.put(link, holder.key());
            }
            if (position != null && plural != null) {
                properties.put(
                        position,
                        plural.key() instanceof ValueModel.Basic key
                                ? AppEngineValues.convert(key.codec(), member.getValue())
                                : step == 2 ? member.getValue() : (Object) index++);
            }
        }
    }

    /** A target has one link, so a second holder would take it from the first. */
    private void claim(Key holder, Attribute relation, Entity member, String link) {
        Key rival = listedBy.putIfAbsent(new Membership(relation, member.key()), holder);
        if (rival == null) {
            ClassModel target = requireNonNull(relation.target());
            Attribute otherSide = target.attribute(link);
            String old = otherSide == null ? null : propertyOf(otherSide, member, target);
            // The link from an earlier conversion is outdated if an import has given its holder a list again.
            if (member.get(old == null ? link : old) instanceof Key linked
                    && !linked.equals(holder)
                    && datastore
                            .get(linked)
                            .filter(found -> old != null || !found.has(relation.name()))
                            .isPresent()) {
                rival = linked;
            }
        }
        if (rival != null && !rival.equals(holder)) {
            throw shared(relation, member.key(), "of both this entity and " + rival);
        }
    }

    private static IllegalArgumentException shared(Attribute relation, Key target, String how) {
        return new IllegalArgumentException(
                "%s is in '%s' %s, but the mapping gives it only one place. Map the relation as %s, or remove the extra key."
                        .formatted(target, relation, how, relation.plural() == null ? "@ManyToOne" : "@ManyToMany"));
    }

    /** For the provider, an owned relation holds exactly the children. */
    private void checkChildren(Entity holder, Attribute relation, Set<Key> listed) {
        for (Key target : listed) {
            if (!holder.key().equals(target.parent())) {
                throw notOwned(relation, target);
            }
        }
        for (Key child : childrenOf(holder, relation)) {
            if (!listed.contains(child)) {
                throw new IllegalArgumentException(
                        "%s lies under it but is not in '%s', which as an owned relation would hold it. Delete it, or mark the relation @Unowned."
                                .formatted(child, relation));
            }
        }
    }

    static IllegalArgumentException notOwned(Attribute relation, Key target) {
        return new IllegalArgumentException(
                "'%s' is mapped as owned, but leads to %s, which is not its parent or child. Mark the relation @Unowned."
                        .formatted(relation, target));
    }

    private List<Key> childrenOf(Entity holder, Attribute relation) {
        return datastore
                .list(Query.kind(requireNonNull(relation.target()).kind().name())
                        .under(holder.key())
                        .keysOnly())
                .stream()
                .map(Entity::key)
                .filter(key -> holder.key().equals(key.parent()))
                .toList();
    }
}
