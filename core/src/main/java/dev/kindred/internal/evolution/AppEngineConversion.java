package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.MapperRules;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.Transaction;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings what App Engine's JDO and JPA plugin or Objectify wrote into the provider's layout, in place.
 *
 * <p>A kind is examined if no mapping has declared it yet, or if the bridge or an import has written to it since. The
 * conversion first tries every entity without writing. It then hands the parents' lists of keys to their targets, and last
 * rewrites each entity, which drops those lists. No step changes what is converted already, so it can be run again.
 */
final class AppEngineConversion {
    private static final int PAGE = 200;
    private static final int NAMED_PROPERTIES = 8;

    private final Datastore datastore;
    private final StoredData data;
    private final Map<String, StoredKind> stored;

    /** By each stored kind to examine, the class of those entities that name none. */
    private final Map<String, ClassModel> examined = new TreeMap<>();

    private final Set<KindModel> converted = new HashSet<>();
    private final Collection<KindModel> kinds;
    private final AppEngineRelations relations;
    private final AppEngineEntities entities;

    AppEngineConversion(StoredData data, Collection<KindModel> kinds, Map<String, StoredKind> stored) {
        this.datastore = data.datastore();
        this.data = data;
        this.stored = stored;
        this.kinds = kinds;
        this.relations = new AppEngineRelations(datastore, kinds);
        this.entities = new AppEngineEntities(relations);
        for (KindModel kind : kinds) {
            // The plugin may have given a subclass a kind of its own, which a move then joins to the root's.
            kind.classes().stream()
                    .filter(type -> isUnexamined(type.storedName()))
                    .forEach(type -> examined.put(type.storedName(), type));
        }
    }

    private boolean isUnexamined(String kind) {
        StoredKind before = stored.get(kind);
        return before != null
                && (before.schema().keyRule() == null
                        || !before.schema()
                                .notes()
                                .getOrDefault(MapperRules.UNEXAMINED, "")
                                .isEmpty());
    }

    /** The plugin names a kind after its table, or after its class and any that enclose it. */
    List<String> refusals() {
        List<String> refusals = new ArrayList<>();
        for (KindModel kind : kinds) {
            ClassModel root = kind.root();
            String className = AttributePaths.lastOf(root.javaType().getName());
            for (StoredKind other : stored.values()) {
                if (other.schema().keyRule() == null
                        && (other.name().equalsIgnoreCase(root.table().rows().table())
                                || other.name().equals(className))
                        && kinds.stream()
                                .flatMap(each -> each.classes().stream())
                                .noneMatch(type -> type.names().contains(other.name()))
                        && data.hasEntities(other.name())
                        && !data.hasEntities(kind.name())) {
                    refusals.add(
                            "The entities of %s seem to be stored as the kind %s, which is named as its table or class is. Give it @FormerName(\"%s\"), or another table."
                                    .formatted(root, other.name(), other.name()));
                }
            }
        }
        return refusals;
    }

    /** An example from each kind that has to be converted, in words. */
    List<String> changes() {
        List<String> changes = new ArrayList<>();
        examined.forEach((kind, base) -> all(kind)
                .map(entity -> differences(entity, base))
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(found -> {
                    changes.add(found);
                    converted.add(base.kind());
                }));
        return changes;
    }

    private @Nullable String differences(Entity entity, ClassModel base) {
        Entity after = convert(entity, base);
        if (after.equals(entity)) {
            return null;
        }
        Set<String> names = new TreeSet<>(entity.properties().keySet());
        names.addAll(after.properties().keySet());
        names.removeIf(
                name -> Objects.equals(entity.get(name), after.get(name)) && entity.has(name) == after.has(name));
        return "%s is in the layout of App Engine's plugin or Objectify (%s)"
                .formatted(entity.key(), names.stream().limit(NAMED_PROPERTIES).collect(Collectors.joining(", ")));
    }

    private Entity convert(Entity entity, ClassModel base) {
        try {
            return entities.convert(entity, base);
        } catch (IllegalArgumentException e) {
            throw unconvertible(entity, e);
        }
    }

    private Map<Key, Map<String, Object>> linksFrom(Entity entity, ClassModel base) {
        try {
            return relations.linksFrom(entity, AppEngineClasses.classOf(entity, base));
        } catch (IllegalArgumentException e) {
            throw unconvertible(entity, e);
        }
    }

    private static DatastoreException unconvertible(Entity entity, IllegalArgumentException e) {
        return new DatastoreException(
                entity.key() + " is in App Engine's layout, and cannot be converted: " + e.getMessage(), e);
    }

    /** Converts the kinds in which {@link #changes} has found some. */
    void run() {
        Map<String, ClassModel> wanted = new TreeMap<>(examined);
        wanted.values().removeIf(base -> !converted.contains(base.kind()));
        Set<KindModel> linked = new HashSet<>();
        wanted.forEach((kind, base) -> all(kind).forEach(entity -> {
            convert(entity, base);
            linksFrom(entity, base)
                    .keySet()
                    .forEach(target -> kinds.stream()
                            .filter(each -> each.name().equals(target.kind()))
                            .forEach(linked::add));
        }));
        converted.addAll(linked);
        datastore.declare(converted.stream()
                .map(kind -> marked(KindSchema.of(kind.name())).withNote(MapperRules.UNEXAMINED, "true"))
                .toList());
        wanted.forEach((kind, base) -> all(kind).forEach(entity -> write(linksFrom(entity, base))));
        for (String namespace : data.namespaces()) {
            wanted.forEach((kind, base) ->
                    datastore.rewrite(Query.kind(kind).inNamespace(namespace), entity -> convert(entity, base)));
        }
    }

    private void write(Map<Key, Map<String, Object>> links) {
        List<Key> targets = List.copyOf(links.keySet());
        int most = Math.min(PAGE, datastore.settings().mode().groupsPerTransaction());
        for (int from = 0; from < targets.size(); from += most) {
            List<Key> page = targets.subList(from, Math.min(targets.size(), from + most));
            datastore.runInTransaction(
                    transaction -> transaction.putAll(transaction.getAll(page).values().stream()
                            .map(target -> {
                                Entity.Builder linked = target.toBuilder();
                                requireNonNull(links.get(target.key())).forEach(linked::set);
                                return linked.build();
                            })
                            .toList()),
                    Transaction.Option.CROSS_GROUP);
        }
    }

    /** Adds the notes that say what has become of a kind. */
    KindSchema finished(KindModel kind, KindSchema schema) {
        StoredKind before = stored.get(kind.name());
        Map<String, String> notes = before == null ? Map.of() : before.schema().notes();
        KindSchema noted =
                converted.contains(kind) || notes.containsKey(MapperRules.CONVERTED) ? marked(schema) : schema;
        return converted.contains(kind)
                        || (examined.containsKey(kind.name()) && notes.containsKey(MapperRules.UNEXAMINED))
                ? noted.withNote(MapperRules.UNEXAMINED, "")
                : noted;
    }

    private static KindSchema marked(KindSchema schema) {
        return schema.withNote(MapperRules.CONVERTED, "true");
    }

    /** Reads a page at a time, so that no snapshot stays open while others are taken. */
    private Stream<Entity> all(String kind) {
        Iterator<String> namespaces = data.namespaces().iterator();
        return Stream.iterate(List.<Entity>of(), Objects::nonNull, page -> {
                    if (page.size() == PAGE) {
                        Key last = page.get(PAGE - 1).key();
                        return datastore.list(page(kind, last.namespace()).where(Filter.gt(Query.KEY, last)));
                    }
                    return namespaces.hasNext() ? datastore.list(page(kind, namespaces.next())) : null;
                })
                .flatMap(List::stream);
    }

    private static Query page(String kind, String namespace) {
        return Query.kind(kind)
                .inNamespace(namespace)
                .orderBy(Sort.asc(Query.KEY))
                .limit(PAGE);
    }
}
