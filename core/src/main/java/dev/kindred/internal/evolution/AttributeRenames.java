package dev.kindred.internal.evolution;

import static dev.kindred.internal.evolution.AttributePaths.lastOf;
import static dev.kindred.internal.evolution.AttributePaths.parentOf;
import static dev.kindred.internal.evolution.AttributePaths.prefixesOf;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.kindred.datastore.KindSchema;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnMapping;
import dev.kindred.internal.model.KindModel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the attributes of one kind that were renamed without {@code @FormerName}, in three steps.
 *
 * <ol>
 *   <li>Each value is paired with its source: the stored property that had its column. A value whose column is new keeps
 *       the property of its name, unless that is another's source.
 *   <li>Each part of a path that differs from its source's gets a former name, as the annotation would give it. The
 *       catalog can do that only one to one, and only where neither name means anything else.
 *   <li>What still lies elsewhere than its source, as after a swap or a move into an embeddable, is a {@link ValueMove}.
 * </ol>
 */
final class AttributeRenames {
    /** One class's value, and the stored one that SQL would show in it. */
    record Pair(ClassModel type, ColumnMapping now, ColumnMapping source) {}

    private final StoredKind before;
    private final Set<String> derived;
    private final Set<String> used = new TreeSet<>();
    private final List<Pair> pairs = new ArrayList<>();
    private final List<Pair> takeovers = new ArrayList<>();
    private final List<Pair> misplaced = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();
    private KindSchema own;

    AttributeRenames(KindModel kind, KindSchema declared, StoredKind before) {
        this.before = before;
        this.own = declared;
        this.derived = AttributePaths.derived(kind);
        kind.classes().forEach(type -> type.columns().forEach(value -> used.addAll(prefixesOf(value.path()))));
        // The catalog refuses two names of one property itself.
        if (used.stream().map(this::placeOf).distinct().count() == used.size()) {
            kind.classes().forEach(this::findSources);
            addFormerNames();
            pairs.stream().filter(this::isMisplaced).forEach(misplaced::add);
        }
    }

    /** The unit's declarations, with the former names that were found. */
    KindSchema schema() {
        return own;
    }

    /** The values that the catalog cannot lead to their sources. */
    List<Pair> misplaced() {
        return misplaced;
    }

    /** The relations whose columns held plain ids, and the reverse. */
    List<Pair> takeovers() {
        return takeovers;
    }

    /** Whether a path reads values that have been stored for its column. */
    boolean knowsSourceOf(String path) {
        return pairs.stream().anyMatch(pair -> pair.now.path().equals(path) && pair.now.sharesColumn(pair.source));
    }

    /** Whether a value is to move from or to a path. */
    boolean moves(String path) {
        return misplaced.stream()
                .anyMatch(pair ->
                        pair.now.path().equals(path) || pair.source.path().equals(path));
    }

    /** A class's values that no stored column corresponds to. */
    List<ColumnMapping> newValues(ClassModel type) {
        return RelationalNames.declaredBy(type).stream()
                .filter(value -> !isRecomputed(value) && !before.describes(placeOf(value.path())))
                .filter(value ->
                        pairs.stream().noneMatch(pair -> pair.now.path().equals(value.path())))
                .toList();
    }

    /** Whether no attribute of the unit reads a stored property. */
    boolean isAbandoned(String stored) {
        return Stream.concat(used.stream(), own.formerNames().keySet().stream())
                        .map(this::placeOf)
                        .noneMatch(stored::equals)
                && !before.currentNames(own).contains(stored)
                && !moves(stored);
    }

    List<String> refusals() {
        return refusals;
    }

    /** The stored property that a path of the unit's reads. */
    String placeOf(String path) {
        return before.storedPath(path, own);
    }

    private void findSources(ClassModel type) {
        List<ColumnMapping> free = new ArrayList<>();
        for (ClassModel each = type; each != null; each = each.superclass()) {
            free.addAll(before.relational().recordedBy(each));
        }
        List<ColumnMapping> open = new ArrayList<>(type.columns());
        open.removeIf(value -> takeOwn(type, value, free, old -> old.sharesColumn(value) || hasFormerName(value)));
        // What follows from other values can be filled in again, so it has the second choice.
        open.sort(Comparator.comparing(value -> derived.contains(value.path())));
        open.removeIf(value -> takeByColumn(type, value, free));
        open.removeIf(value -> takeOwn(type, value, free, old -> true));
        for (ColumnMapping value : open) {
            free.stream()
                    .filter(old -> old.sharesColumn(value)
                            && old.isRelation() != value.isRelation()
                            && !derived.contains(value.path()))
                    .forEach(old -> takeovers.add(new Pair(type, value, old)));
        }
    }

    /** Whether a {@code @FormerName} that the store has yet to meet says where the value is. It has the last word. */
    private boolean hasFormerName(ColumnMapping value) {
        String place = placeOf(value.path());
        return !place.equals(before.current(parentOf(place) + lastOf(value.path())));
    }

    private boolean takeOwn(
            ClassModel type, ColumnMapping value, List<ColumnMapping> free, Predicate<ColumnMapping> fits) {
        String place = placeOf(value.path());
        Optional<ColumnMapping> source = free.stream()
                .filter(old -> old.path().equals(place) && fits.test(old))
                .findAny();
        source.ifPresent(old -> take(type, value, old, free));
        return source.isPresent();
    }

    private boolean takeByColumn(ClassModel type, ColumnMapping value, List<ColumnMapping> free) {
        List<ColumnMapping> fitting = free.stream()
                .filter(old -> old.sharesColumn(value) && old.isRelation() == value.isRelation())
                .toList();
        fitting = preferring(fitting, old -> before.isDerived(old.path()) == derived.contains(value.path()));
        // The tables of a joined hierarchy may each have a column of one name.
        fitting = preferring(fitting, before.relational().recordedBy(declarerOf(type, value))::contains);
        List<String> paths =
                fitting.stream().map(ColumnMapping::path).distinct().toList();
        if (paths.size() == 1) {
            take(type, value, fitting.get(0), free);
        } else if (paths.size() > 1 && !isRecomputed(value)) {
            refusals.add(
                    "%s.%s maps the column %s, whose values are stored as '%s'. Say which of them it is with @FormerName."
                            .formatted(
                                    declarerOf(type, value),
                                    value.path(),
                                    value.column(),
                                    String.join("' and as '", paths)));
        }
        return paths.size() == 1;
    }

    private static ClassModel declarerOf(ClassModel type, ColumnMapping value) {
        ClassModel superclass = type.superclass();
        return superclass != null && superclass.columns().contains(value) ? declarerOf(superclass, value) : type;
    }

    private static List<ColumnMapping> preferring(List<ColumnMapping> all, Predicate<ColumnMapping> better) {
        return all.stream().anyMatch(better) ? all.stream().filter(better).toList() : all;
    }

    private void take(ClassModel type, ColumnMapping value, ColumnMapping source, List<ColumnMapping> free) {
        free.removeIf(old -> old.path().equals(source.path()));
        // Between a map and another collection only the name is followed; a load says if the elements do not fit.
        boolean comparable = value.inMap() == source.inMap();
        pairs.add(new Pair(type, comparable ? value : whole(value), comparable ? source : whole(source)));
    }

    private static ColumnMapping whole(ColumnMapping value) {
        return new ColumnMapping(
                value.collection(), value.table(), value.column(), value.content(), value.collectionDepth(), false);
    }

    private void addFormerNames() {
        Map<String, Set<String>> sources = new TreeMap<>();
        Map<String, Set<String>> readers = new HashMap<>();
        for (Pair pair : pairs) {
            List<String> now = prefixesOf(pair.now.path());
            List<String> old = prefixesOf(pair.source.path());
            for (int i = 0; now.size() == old.size() && i < now.size(); i++) {
                sources.computeIfAbsent(now.get(i), unused -> new HashSet<>()).add(old.get(i));
                readers.computeIfAbsent(old.get(i), unused -> new HashSet<>()).add(now.get(i));
            }
        }
        // An embeddable sorts before what it holds.
        sources.forEach((path, all) -> {
            String source = all.iterator().next();
            String place = placeOf(path);
            if (all.size() == 1
                    && requireNonNull(readers.get(source)).size() == 1
                    && own.formerNames().containsKey(path)
                    && parentOf(source).equals(parentOf(place))
                    && !before.describes(place)
                    && used.stream().map(this::placeOf).noneMatch(source::equals)) {
                own = AttributePaths.withFormerName(own, path, lastOf(source));
            }
        });
    }

    private boolean isMisplaced(Pair pair) {
        String place = placeOf(pair.now.path());
        return !place.equals(pair.source.path()) && (!derived.contains(pair.now.path()) || before.describes(place));
    }

    boolean isDerived(String path) {
        return derived.contains(path);
    }

    private boolean isRecomputed(ColumnMapping value) {
        return value.content() == ColumnMapping.Content.NONE || derived.contains(value.path());
    }

    /** What makes a move necessary, in words. A relation that is kept elsewhere has no value to move. */
    List<String> changes() {
        return describe(misplaced.stream());
    }

    /** The same for every value that is stored under another path, whether or not the catalog could follow. */
    List<String> differences() {
        return describe(pairs.stream()
                .filter(pair -> !pair.now.path().equals(pair.source.path()) && !derived.contains(pair.now.path())));
    }

    private static List<String> describe(Stream<Pair> pairs) {
        return pairs.filter(pair -> pair.now.content() != ColumnMapping.Content.NONE)
                .map(pair -> "%s.%s maps the column %s, whose values are stored as '%s'"
                        .formatted(
                                declarerOf(pair.type, pair.now),
                                pair.now.path(),
                                pair.now.column(),
                                pair.source.path()))
                .distinct()
                .toList();
    }

    /** The stored kind as it will be described once the misplaced values have moved. */
    StoredKind afterMoves() {
        Map<String, String> places = new HashMap<>();
        for (Pair pair : misplaced) {
            places.put(pair.source.path(), placeOf(pair.now.path()));
            if (pair.now.collectionDepth() > 0 && pair.source.collectionDepth() > 0) {
                places.putIfAbsent(pair.source.collection(), placeOf(pair.now.collection()));
            }
        }
        List.copyOf(places.values()).forEach(place -> places.putIfAbsent(place, ValueMove.displaced(place)));
        return places.isEmpty()
                ? before
                : new StoredKind(before.schema().withNames(name -> places.getOrDefault(name, name)));
    }

    /** How the values of each class's entities move. The catalog must have taken the former names. */
    Map<ClassModel, List<ValueMove>> valueMoves() {
        Map<ClassModel, List<ValueMove>> moves = new HashMap<>();
        misplaced.stream()
                .filter(pair -> pair.now.content() != ColumnMapping.Content.NONE)
                .collect(groupingBy(Pair::type))
                .forEach((type, moving) -> moves.put(type, ValueMove.of(moving, before::describes)));
        return moves;
    }
}
