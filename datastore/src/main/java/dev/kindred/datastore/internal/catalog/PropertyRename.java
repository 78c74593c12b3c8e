package dev.kindred.datastore.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.SearchFields;
import dev.kindred.datastore.Sort;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Renames properties in the catalog. Bodies and index entries go by numbers, so nothing else changes, unless both names
 * are in use: then reads merge the two, and their indexes are built anew.
 */
final class PropertyRename {
    private final CatalogEditor editor;
    private final Declarations declarations;
    private final String kindName;

    PropertyRename(CatalogEditor editor, Declarations declarations, String kindName) {
        this.editor = editor;
        this.declarations = declarations;
        this.kindName = kindName;
    }

    /** Takes the properties that a program uses, each after the embedded entity that holds it. */
    void apply(Map<String, List<String>> formerNames) {
        formerNames.forEach((path, former) -> former.forEach(name -> apply(path, name)));
        Map<String, String> used = new HashMap<>();
        for (String path : formerNames.keySet()) {
            String other = used.put(current(path), path);
            if (other != null) {
                throw new IllegalArgumentException(
                        "'%s' and '%s' of %s are two names of one stored property, which was renamed. Store the new property under a name that was never used, in JPA with @Column(name)."
                                .formatted(other, path, kindName));
            }
        }
    }

    private String current(String path) {
        return editor.kind(kindName).renames.current(path);
    }

    private void apply(String path, String former) {
        if (former.isEmpty() || former.contains(".")) {
            throw new IllegalArgumentException(
                    "'%s' cannot be a former name of '%s' of %s. Give only the last part of the name; to move a value into or out of an embedded entity, use Datastore.rewrite."
                            .formatted(former, path, kindName));
        }
        String current = current(path);
        String parent = PropertyAliases.parentOf(current);
        String before = current(parent + former);
        if (!before.equals(current)) {
            rename(before, current);
        } else if (PropertyAliases.lastOf(current).equals(former)
                && !PropertyAliases.lastOf(path).equals(former)) {
            // It takes one of its earlier names again.
            rename(current, parent + PropertyAliases.lastOf(path));
        }
    }

    private void rename(String from, String to) {
        KindInfo kind = editor.edit(kindName);
        UnaryOperator<String> moved = name -> PropertyAliases.moved(name, from, to);
        boolean merges = isInUse(kind, to) && (isInUse(kind, from) || !kind.hasWholeIndex(from));
        kind.renames = kind.renames.plus(from, to);
        kind.features = kind.features.withNames(moved);
        SearchFields search = kind.features.search();
        if (merges
                && search != null
                && search.weights().keySet().stream().anyMatch(name -> PropertyAliases.isWithin(name, to))) {
            declarations.dropIndex(IndexInfo.postingsOf(kindName));
            declarations.addIndex(IndexInfo.postingsOf(kindName));
        }
        for (String note : List.copyOf(kind.notes.keySet())) {
            String text = requireNonNull(kind.notes.remove(note));
            kind.notes.putIfAbsent(moved.apply(note), text);
        }
        for (String name : List.copyOf(kind.collations.keySet())) {
            Collation collation = requireNonNull(kind.collations.remove(name));
            kind.collations.putIfAbsent(moved.apply(name), collation);
        }
        List<IndexInfo> touched = kind.indexes.stream()
                .filter(index -> index.isMaintained() && (covers(index, from) || covers(index, to)))
                .toList();
        for (IndexInfo index : touched) {
            Index renamed = index.definition().withNames(moved);
            if (merges) {
                declarations.dropIndex(index.definition());
            } else {
                kind.indexes.set(kind.indexes.indexOf(index), new IndexInfo(index.id(), renamed, index.state()));
            }
        }
        for (PropertyInfo property : List.copyOf(kind.properties())) {
            if (PropertyAliases.isWithin(property.name(), from)) {
                PropertyInfo target = kind.property(moved.apply(property.name()));
                if (target == null) {
                    kind.put(property.named(moved.apply(property.name())));
                } else {
                    merge(kind, property, target);
                }
            }
        }
        touched.forEach(index ->
                declarations.addIndex(index.definition().withNames(moved).withNames(kind::columnFor)));
    }

    private static boolean isInUse(KindInfo kind, String top) {
        return kind.properties().stream().anyMatch(property -> PropertyAliases.isWithin(property.name(), top))
                || kind.indexes.stream().anyMatch(index -> index.isMaintained() && covers(index, top));
    }

    private static boolean covers(IndexInfo index, String top) {
        return index.definition().columns().stream()
                .anyMatch(column -> PropertyAliases.isWithin(column.property(), top));
    }

    /** The old number stays in the catalog under the old name, since bodies have it. */
    private void merge(KindInfo kind, PropertyInfo old, PropertyInfo target) {
        String reference = target.referencedKind() != null ? target.referencedKind() : old.referencedKind();
        kind.put(target.referringTo(reference)
                .with(
                        target.facts() | (old.facts() & ~(PropertyInfo.RETIRED | PropertyInfo.INDEXED)),
                        target.types() | old.types()));
        kind.put(old.referringTo(null).withDefault(null, false));
        if (kind.populated) {
            declarations.retireOwnIndex(kindName, old.name());
            declarations.retireOwnIndex(kindName, target.name());
            if (old.hasOwnEntries() || target.hasOwnEntries()) {
                declarations.addIndex(Index.of(kindName, Sort.asc(kind.columnFor(target.name()))));
            }
        }
    }
}
