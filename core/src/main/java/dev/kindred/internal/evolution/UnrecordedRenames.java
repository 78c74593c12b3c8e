package dev.kindred.internal.evolution;

import static dev.kindred.internal.rules.StoredNames.loosely;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnMapping;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.TableMapping;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds what looks like a rename where no {@link RelationalNames} can prove it: a new class or attribute that resembles
 * one with stored data which the unit no longer maps. A guess is never followed, only refused. The bolder guesses are
 * made only for a kind that has no such names at all, so they end with the boot that records them.
 */
record UnrecordedRenames(
        Map<String, KindModel> kinds,
        List<TableMapping> tables,
        Map<String, AttributeRenames> renames,
        Map<String, StoredKind> stored,
        StoredData data,
        Set<String> refusals) {
    private static final String RECORD_FIRST =
            "start the earlier classes once on this release of Kindred, which records their tables and columns";

    /** Unrelated classes may well agree in fewer attributes. */
    private static final int TELLING_ATTRIBUTES = 3;

    void addRefusals() {
        renames.forEach((name, renamed) -> {
            KindModel kind = requireNonNull(kinds.get(name));
            kind.classes()
                    .forEach(type -> renamed.newValues(type).forEach(value -> checkAttribute(kind, value, renamed)));
        });
        stored.values().stream().filter(UnrecordedRenames::isUnrecorded).forEach(this::checkClasses);
    }

    private static boolean isUnrecorded(StoredKind kind) {
        return kind.schema().notes().containsKey(KindMetadata.IDS)
                && kind.relational().tables().isEmpty();
    }

    private void checkAttribute(KindModel kind, ColumnMapping value, AttributeRenames renamed) {
        StoredKind before = requireNonNull(stored.get(kind.name()));
        String place = renamed.placeOf(value.path());
        if (before.schema().references().containsKey(place)) {
            return;
        }
        Set<String> candidates = new TreeSet<>(attributesOf(before));
        candidates.addAll(before.schema().references().keySet());
        Function<Predicate<String>, List<String>> holding = fits -> candidates.stream()
                .filter(old -> fits.test(old) && renamed.isAbandoned(old) && data.hasValues(kind.name(), old))
                .toList();
        String path = value.path();
        List<String> ids =
                holding.apply(old -> value.isRelation() && loosely(old).equals(loosely(path + "id")));
        List<String> respelled = holding.apply(old -> loosely(old).equals(loosely(path)));
        if (!ids.isEmpty()) {
            refusals.add(HiddenValues.idsForKeys(kind, path, ids.get(0)));
        } else if (!respelled.isEmpty()) {
            refusals.add(
                    "%s.%s is new, and its values seem to be stored as '%s'. Give it @FormerName(\"%s\"), or a name that differs by more than case and underscores."
                            .formatted(kind, path, respelled.get(0), AttributePaths.lastOf(respelled.get(0))));
        } else if (isUnrecorded(before)) {
            String target = renamed.schema().references().get(path);
            List<String> named = holding.apply(old -> !before.isDerived(old) && isNamedAfter(value, old));
            List<String> likely = !named.isEmpty() || target == null
                    ? named
                    : holding.apply(old -> !before.isDerived(old)
                            && target.equals(before.schema().references().get(old)));
            if (!likely.isEmpty()) {
                refusals.add(
                        "%s.%s is new, and its values seem to be stored as '%s'. Give what was renamed a @FormerName, or %s."
                                .formatted(kind, value.collection(), String.join("' or '", likely), RECORD_FIRST));
            }
        }
    }

    /** Whether a value has the column or the table that an old attribute would have had by default. */
    private static boolean isNamedAfter(ColumnMapping value, String old) {
        String column = loosely(value.column());
        String name = loosely(AttributePaths.lastOf(old));
        return column.equals(name)
                || column.equals(name + "id")
                || column.equals(loosely(old).replace(".", ""))
                || loosely(value.table()).endsWith(loosely(old));
    }

    private static Set<String> attributesOf(StoredKind kind) {
        return kind.schema().notes().keySet().stream()
                .filter(name -> !name.startsWith("__") && !name.contains("#") && !RelationalNames.isOnColumn(name))
                .collect(toSet());
    }

    private void checkClasses(StoredKind before) {
        Set<String> gone = new TreeSet<>(before.subclasses().values());
        gone.add(before.name());
        gone.removeIf(name -> tables.stream().anyMatch(type -> type.names().contains(name)));
        for (String old : gone) {
            for (KindModel kind : kinds.values()) {
                for (ClassModel type : kind.classes()) {
                    boolean suspect = old.equals(before.name())
                            ? type.superclass() == null && resembles(type, before) && !data.hasEntities(kind.name())
                            : kind.name().equals(before.name())
                                    && type.superclass() != null
                                    && !before.subclasses().containsValue(type.storedName());
                    if (suspect && data.hasEntities(before.name(), old)) {
                        refusals.add(
                                "%s is new, and its entities seem to be stored as %s. Give it @FormerName(\"%s\"), or %s."
                                        .formatted(type, old, old, RECORD_FIRST));
                    }
                }
            }
        }
    }

    /** Whether a root's table is named after a stored kind, or the two have the same attributes. */
    private boolean resembles(ClassModel root, StoredKind before) {
        StoredKind own = stored.get(root.kind().name());
        if (own != null && !own.relational().tables().isEmpty()) {
            return false;
        }
        String table = loosely(AttributePaths.lastOf(root.table().rows().table()));
        int byOwnName = letters(table, root.name());
        Set<String> attributes = AttributePaths.attributes(root.kind()).keySet();
        return letters(table, before.name()) > byOwnName
                || table.equals(loosely(before.name()))
                || (own == null
                        && byOwnName == 0
                        && attributes.size() >= TELLING_ATTRIBUTES
                        && attributes.equals(attributesOf(before)));
    }

    /** How much of a table's name an entity name explains, in the singular or the plural. */
    private static int letters(String table, String entityName) {
        String name = loosely(entityName);
        return Stream.of(name, name + "s", name + "es", name.replaceFirst("y$", "ies"))
                        .anyMatch(table::endsWith)
                ? name.length()
                : 0;
    }
}
