package dev.kindred.internal.evolution;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Datastore;
import dev.kindred.internal.model.TableMapping;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the classes that were renamed without {@code @FormerName}. A class is the stored one that had its rows in SQL:
 * its table, or in a shared table its discriminator. It then takes that one's name as its oldest, just as the annotation
 * would give it. Where several classes or several stored ones fit, or the name is taken, boot refuses, unless there are
 * no entities to hide.
 */
public final class ClassRenames {
    private record StoredClass(String kind, String name, TableMapping.RowSource rows) {}

    private final List<TableMapping> classes;
    private final Map<String, StoredKind> kinds;
    private final StoredData data;
    private final List<StoredClass> stored = new ArrayList<>();
    private final Map<String, String> storedNames = new TreeMap<>();
    private final List<String> refusals = new ArrayList<>();

    ClassRenames(List<TableMapping> classes, Map<String, StoredKind> kinds, StoredData data) {
        this.classes = classes;
        this.kinds = kinds;
        this.data = data;
        kinds.forEach((kind, before) ->
                before.relational().tables().forEach((name, rows) -> stored.add(new StoredClass(kind, name, rows))));
        Map<TableMapping, StoredClass> found = new LinkedHashMap<>();
        classes.forEach(type -> predecessorOf(type).ifPresent(before -> found.put(type, before)));
        // A subclass that has the former root's discriminator has its rows, and the root only its table.
        Map<TableMapping, StoredClass> all = Map.copyOf(found);
        found.entrySet()
                .removeIf(root -> root.getKey().isRoot()
                        && subclassesOf(root.getKey())
                                .anyMatch(type -> root.getValue().equals(all.get(type))));
        found.forEach((type, before) -> follow(type, before, Collections.frequency(found.values(), before) > 1));
    }

    /** By its entity name, the name that each renamed class is stored under. */
    public static Map<String, String> find(Datastore datastore, List<TableMapping> classes) {
        return new ClassRenames(classes, StoredKind.allIn(datastore), new StoredData(datastore)).storedNames;
    }

    /** For classes that have taken the names that {@link #find} gave. */
    List<String> refusals() {
        return storedNames.isEmpty()
                ? refusals
                : List.of(
                        "Another version of the application has just stored %s under other names. Start this one again."
                                .formatted(storedNames.keySet()));
    }

    private Optional<StoredClass> predecessorOf(TableMapping type) {
        boolean declared = type.names().size() > 1;
        if (stored.stream()
                .anyMatch(own -> type.names().contains(own.name)
                        && (own.rows.areSame(type.rows()) || (declared && own.name.equals(type.storedName()))))) {
            return Optional.empty();
        }
        List<StoredClass> fitting = fitting(type, before -> before.rows.shareDiscriminator(type.rows()));
        if (fitting.isEmpty()) {
            fitting = fitting(
                    type,
                    before -> before.rows.areSame(type.rows())
                            && (!type.rows().table().isEmpty() || isAbove(type, before)));
        }
        if (fitting.size() > 1) {
            fitting = fitting.stream().filter(this::hasEntities).toList();
        }
        if (fitting.size() > 1) {
            refusals.add("%s maps %s, whose entities are stored as %s. Say which of them it is with @FormerName."
                    .formatted(
                            type.name(),
                            type.rows(),
                            fitting.stream().map(StoredClass::name).collect(joining(" and as "))));
            return Optional.empty();
        }
        return fitting.stream().findAny();
    }

    /** Leaves out a stored class that lives on in another class of the unit, with its rows or below this root. */
    private List<StoredClass> fitting(TableMapping type, Predicate<StoredClass> fits) {
        return stored.stream()
                .filter(before -> !type.names().contains(before.name) && fits.test(before))
                .filter(before -> holderOf(before.name)
                        .filter(holder -> holder.rows().areSame(before.rows)
                                || holder.root().equals(type.name()))
                        .isEmpty())
                .toList();
    }

    /** A root without a table is known by those of its subclasses. */
    private boolean isAbove(TableMapping root, StoredClass before) {
        return before.name.equals(before.kind)
                && subclassesOf(root)
                        .anyMatch(type -> !type.rows().table().isEmpty()
                                && stored.stream()
                                        .anyMatch(below ->
                                                below.kind.equals(before.kind) && below.rows.areSame(type.rows())));
    }

    private Stream<TableMapping> subclassesOf(TableMapping root) {
        return classes.stream().filter(type -> !type.isRoot() && type.root().equals(root.name()));
    }

    private Optional<TableMapping> holderOf(String name) {
        return classes.stream().filter(type -> type.names().contains(name)).findAny();
    }

    private void follow(TableMapping type, StoredClass before, boolean contested) {
        String obstacle;
        if (contested) {
            obstacle = "So does another class. Give @FormerName(\"%s\") to the one that is to have them."
                    .formatted(before.name);
        } else if (holderOf(before.name).isPresent()) {
            obstacle = "Another class now has that name. Give that class one that was never used, with @Entity(name).";
        } else if (hasEntitiesAs(type.storedName())) {
            obstacle =
                    "Others are stored as %s. To join them, give it @FormerName(\"%s\") and call Kindred.moveData. Otherwise give it an entity name that was never used, or another table."
                            .formatted(type.storedName(), before.name);
        } else if (type.isRoot() && hasKindClass(type.javaType())) {
            obstacle = "Its generated Kind class cannot know that. Give it @FormerName(\"%s\").".formatted(before.name);
        } else {
            storedNames.put(type.name(), before.name);
            return;
        }
        if (hasEntities(before)) {
            refusals.add("%s maps %s, whose entities are stored as %s. %s"
                    .formatted(type.name(), type.rows(), before.name, obstacle));
        }
    }

    private boolean hasEntities(StoredClass before) {
        return data.hasEntities(before.kind, before.name);
    }

    private boolean hasEntitiesAs(String name) {
        return kinds.values().stream()
                .anyMatch(kind -> (kind.name().equals(name) || kind.subclasses().containsValue(name))
                        && data.hasEntities(kind.name(), name));
    }

    /** The annotation processor compiles the name of the kind into such a class. */
    private static boolean hasKindClass(Class<?> type) {
        String prefix = type.getPackageName().isEmpty() ? "" : type.getPackageName() + ".";
        String flat = type.getName().substring(prefix.length()).replace('$', '_');
        return Stream.of(flat + "Kind", "KindOf" + flat).anyMatch(name -> {
            try {
                return Stream.of(Class.forName(prefix + name, false, type.getClassLoader())
                                .getDeclaredFields())
                        .anyMatch(field -> field.getType().getName().equals("dev.kindred.typed.Kind"));
            } catch (ClassNotFoundException notGenerated) {
                return false;
            }
        });
    }
}
