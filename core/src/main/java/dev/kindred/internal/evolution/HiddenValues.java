package dev.kindred.internal.evolution;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnMapping;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.TableMapping;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the mappings that would pass over stored values which neither the catalog nor a {@link Move} can bring to them. */
record HiddenValues(
        Map<String, KindModel> kinds,
        List<TableMapping> tables,
        Map<String, AttributeRenames> renames,
        Map<String, StoredKind> stored,
        StoredData data,
        Set<String> refusals) {
    void addRefusals() {
        renames.forEach((name, renamed) -> {
            KindModel kind = requireNonNull(kinds.get(name));
            if (!renamed.refusals().isEmpty() && data.hasEntities(name)) {
                refusals.addAll(renamed.refusals());
            }
            checkTargets(kind, renamed);
            renamed.takeovers().forEach(this::checkTakeover);
            renamed.misplaced().forEach(pair -> checkRelinked(pair, renamed));
            kind.classes().forEach(type -> renamed.newValues(type).forEach(value -> checkTable(type, value)));
        });
        tables.forEach(this::checkTable);
    }

    /** A relation would pass over the keys of another kind. */
    private void checkTargets(KindModel kind, AttributeRenames renamed) {
        Map<String, String> references = renamed.afterMoves().schema().references();
        AttributePaths.attributes(kind).forEach((name, attribute) -> {
            ClassModel target = attribute.target();
            String was = target == null ? null : references.get(renamed.placeOf(name));
            if (target != null
                    && was != null
                    && target.kind().classes().stream()
                            .noneMatch(type -> type.names().contains(was))
                    && (renamed.moves(name) || data.hasValues(kind.name(), renamed.placeOf(name)))) {
                refusals.add(
                        "%s.%s is stored as referring to %s, but is mapped to %s. If that is its new name, give it @FormerName(\"%s\"). Otherwise give the attribute another name and column."
                                .formatted(kind, name, was, target, was));
            }
        });
    }

    /** A relation is stored as keys, and its column mapped as a basic attribute is stored as ids. */
    private void checkTakeover(AttributeRenames.Pair pair) {
        KindModel kind = pair.type().kind();
        String now = pair.now().path();
        String old = pair.source().path();
        if (pair.source().content() == ColumnMapping.Content.NONE) {
            if (data.hasEntities(kind.name())) {
                refusals.add(
                        "%s.%s maps the column %s, which is stored as the entity's owner. Map it as an @Unowned relation first, and call Kindred.moveData."
                                .formatted(kind, now, pair.now().column()));
            }
        } else if (data.hasValues(kind.name(), old)) {
            refusals.add(
                    pair.now().isRelation()
                            ? idsForKeys(kind, now, old)
                            : "%s.%s is new, and its ids seem to be stored as the keys in '%s'. With Datastore.rewrite, set '%s' to their ids and remove '%s'."
                                    .formatted(kind, now, old, now, old));
        }
    }

    static String idsForKeys(KindModel kind, String relation, String ids) {
        return "%s.%s is new, and its targets seem to be stored as the ids in '%s'. With Datastore.rewrite, set '%s' to their keys and remove '%s'."
                .formatted(kind, relation, ids, relation, ids);
    }

    /** A move finds the links of a relation that changes its place by the relation's name. */
    private void checkRelinked(AttributeRenames.Pair pair, AttributeRenames renamed) {
        KindModel kind = pair.type().kind();
        if ((pair.now().content() == ColumnMapping.Content.NONE)
                        != (pair.source().content() == ColumnMapping.Content.NONE)
                && !renamed.isDerived(pair.now().path())
                && !(pair.now().path().startsWith("$") && isPlacedByOwner(kind))
                && data.hasEntities(kind.name())) {
            refusals.add(
                    "The relation of %s in the column %s was mapped by '%s', and is now kept in another place. Keep that attribute and its name until you have called Kindred.moveData."
                            .formatted(kind, pair.now().column(), pair.source().path()));
        }
    }

    /** Whether the collection that owns a kind has been mapped before. */
    private boolean isPlacedByOwner(KindModel kind) {
        String owner = kind.ownerKind();
        AttributeRenames renamed = owner == null ? null : renames.get(owner);
        return renamed != null
                && AttributePaths.attributes(requireNonNull(kinds.get(owner))).entrySet().stream()
                        .anyMatch(down -> down.getValue().link() instanceof Link.Children
                                && requireNonNull(down.getValue().target())
                                        .kind()
                                        .equals(kind)
                                && requireNonNull(stored.get(owner)).describes(renamed.placeOf(down.getKey())));
    }

    /** A new attribute has the table of a class that is gone, or the join table that its targets had. */
    private void checkTable(ClassModel type, ColumnMapping value) {
        if (value.table().isEmpty()) {
            return;
        }
        for (StoredKind other : stored.values()) {
            other.relational().tables().forEach((name, rows) -> {
                if (rows.table().equals(value.table())
                        && tables.stream().noneMatch(table -> table.names().contains(name))
                        && data.hasEntities(other.name(), name)) {
                    refusals.add(
                            "%s.%s maps the table %s, whose rows are stored as entities of %s. Give it another table, and copy them into it."
                                    .formatted(type, value.collection(), value.table(), name));
                }
            });
        }
        Attribute relation = AttributePaths.attributes(type.kind()).get(value.collection());
        ClassModel target = relation == null ? null : relation.target();
        StoredKind other = target == null ? null : stored.get(target.kind().name());
        if (other != null) {
            storedIn(value.table(), other)
                    .filter(old -> old.isRelation() && !old.sharesColumn(value))
                    .forEach(old -> refusals.add(
                            "%s.%s maps the table %s, whose rows are stored as %s.%s. Keep that attribute as the mappedBy side until you have called Kindred.moveData."
                                    .formatted(
                                            type, value.collection(), value.table(), other.name(), old.collection())));
        }
    }

    /** A new class has the table of a collection that is gone. */
    private void checkTable(TableMapping type) {
        if (type.isRoot()
                && !type.rows().table().isEmpty()
                && stored.values().stream()
                        .noneMatch(kind -> kind.relational().tables().containsKey(type.storedName()))) {
            for (StoredKind other : stored.values()) {
                storedIn(type.rows().table(), other)
                        .forEach(old -> refusals.add(
                                "%s maps %s, whose rows are stored as %s.%s. Give it another table, and copy them into it."
                                        .formatted(type.name(), type.rows(), other.name(), old.collection())));
            }
        }
    }

    /** The values in a table that some entity holds, and that the unit does not map. */
    private Stream<ColumnMapping> storedIn(String table, StoredKind kind) {
        AttributeRenames renamed = renames.get(kind.name());
        return kind.relational()
                .allColumns()
                .filter(old -> old.table().equals(table) && old.content() != ColumnMapping.Content.NONE)
                .filter(old -> renamed == null || renamed.isAbandoned(old.collection()))
                .filter(old -> data.hasValues(kind.name(), old.path()));
    }
}
